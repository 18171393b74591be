import { memo } from 'react'
import type { service } from '@/api'
import { t, useLanguage } from '@/i18n'
import { MailLine } from '@/team/MailLine'
import { Fold, LongText, Markdown, Notice } from '@/ui'

function Aside({ label, text, open }: { label: string; text: string; open?: boolean }) {
  return (
    <Fold open={open} summary={<span className="truncate text-xs">{label}</span>}>
      <LongText text={text} className="ml-1.5 border-l pl-3 text-muted" />
    </Fold>
  )
}

/** What a model said. While it has only thought so far, the thinking shows. */
export function Reply({ text, reasoning, live }: { text?: string; reasoning?: string; live?: boolean }) {
  return (
    <div className="flex flex-col gap-1">
      {reasoning && <Aside label={t('Reasoning')} text={reasoning} open={live && !text} />}
      {text && <Markdown text={text} />}
    </div>
  )
}

/** A stored line that is no tool call. */
export const Turn = memo(function Turn({ line }: { line: service.Line }) {
  useLanguage()
  const { author, text = '', reasoning } = line.message
  switch (line.kind) {
    case 'system':
      return <Aside label={t('System prompt, on {{model}}', { model: line.model ?? '' })} text={text} />
    case 'summary':
      return <Aside label={t('Summary of the conversation so far')} text={text} />
    case 'notice':
    case 'stop':
      return (
        <Notice tone={line.kind === 'stop' ? 'warn' : 'neutral'}>
          <p className="first-letter:uppercase">{text}</p>
        </Notice>
      )
  }
  if (line.mail) return <MailLine text={text} />
  if (author !== 'assistant') {
    return (
      <div className="rounded-lg bg-sunken px-3 py-2 dark:bg-raised">
        <p className="text-xs font-medium text-faint">{line.prompt ? t('Prompt') : t('From Troupe')}</p>
        <LongText text={text} page={700} />
      </div>
    )
  }
  return (
    <>
      <Reply text={text} reasoning={reasoning} />
      {line.unused && <Notice tone="warn">{t('This reply was empty or cut off, so it was not used.')}</Notice>}
    </>
  )
})
