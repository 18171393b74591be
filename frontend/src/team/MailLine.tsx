import { Mail } from 'lucide-react'
import { t } from '@/i18n'
import { LongText } from '@/ui'
import { itself } from './queries'

/** A transcript's row that delivered mail, without the envelope that the model saw. */
export function MailLine({ text }: { text: string }) {
  const [, from = '', body = text] = /^<mail from="([^"]*)">\n(.*)\n<\/mail>$/s.exec(text) ?? []
  return <Letter from={from} text={body} />
}

/** A team's news to its captain, without the tags that the model saw. */
export const plainNews = (text: string) =>
  text
    .replace(/^<(?:report|failed) task="([^"]*)" by="([^"]*)">$/gm, '$1 ($2):')
    .replace(/\n<\/(?:report|failed)>$/gm, '')

export function Letter({ from, text }: { from: string; text: string }) {
  const sender = from === 'user' ? t('Mail from you') : t('Mail from {{from}}', { from })
  return (
    <div className="rounded-lg bg-accent-soft px-3 py-2">
      <p className="flex items-center gap-1.5 text-xs font-medium text-accent-text">
        <Mail className="size-3.5" />
        {from === itself ? t('News from the team') : sender}
      </p>
      <LongText text={from === itself ? plainNews(text) : text} page={700} />
    </div>
  )
}
