import { CircleCheck, CircleX, Hand, History, LoaderCircle, type LucideIcon, Pin } from 'lucide-react'
import type { ReactNode } from 'react'
import { type service, useTail } from '@/api'
import { said, t, useLanguage } from '@/i18n'
import { activityOf } from '@/steps/looks'
import { cn } from '@/ui'
import type { Outline } from '../board/Card'
import { plainPreview } from '../watching/preview'
import { useTrials } from './state'
import { whyStale } from './words'

export function useTrialOutline(id: string): Outline | undefined {
  const status = useTrials(({ cards }) => cards.get(id)?.status)
  return status === 'running' ? 'accent' : status === 'waiting' ? 'warn' : undefined
}

/** A card's last line: what its node is doing in a trial, or else its output, or else the children. */
export function TrialFoot({ id, brief, children }: { id: string; brief?: boolean; children?: ReactNode }) {
  const card = useTrials(({ cards }) => cards.get(id))
  const output = useTrials(({ outputs }) => outputs.get(id))
  if (card) return <Progress card={card} brief={brief} />
  return output ? <Outcome output={output} brief={brief} /> : children
}

interface LineProps {
  icon: LucideIcon
  color: string
  word?: string
  title?: string
  text?: string
}

function Line({ icon: Icon, color, word, title, text }: LineProps) {
  return (
    <span className="flex min-w-0 items-center gap-1.5 text-2xs whitespace-nowrap" title={title}>
      <span className={cn('flex shrink-0 items-center gap-1 font-medium', color)}>
        <Icon className="size-3" />
        {word}
      </span>
      {text && <span className="truncate text-muted">{text}</span>}
    </span>
  )
}

function Progress({ card, brief }: { card: service.Card; brief?: boolean }) {
  useLanguage()
  const run = useTrials(({ latest }) => latest?.id)
  const tail = useTail(run, card.path)?.slice(-28)
  if (card.status === 'waiting') return <Line icon={Hand} color="text-warn" word={t('Waiting for you')} />
  const rounds = card.children ? `${card.settled ?? 0}/${card.children}` : undefined
  const text = brief ? rounds : tail && `…${tail}`
  return <Line icon={LoaderCircle} color="text-accent-text *:animate-spin" word={activityOf(card)} text={text} />
}

function Outcome({ output, brief }: { output: service.NodeOutput; brief?: boolean }) {
  useLanguage()
  const { error, pinned, stale, port, preview } = output
  if (error) {
    const message = said(error.message)
    return <Line icon={CircleX} color="text-danger" word={t('Failed')} title={message} text={brief ? '' : message} />
  }
  const text = brief ? '' : port ? `→ ${port}` : plainPreview(preview)
  if (stale) {
    const word = pinned ? t('Pinned, stale') : t('Stale')
    return <Line icon={pinned ? Pin : History} color="text-warn" word={word} title={whyStale(stale)} text={text} />
  }
  if (pinned) return <Line icon={Pin} color="text-accent-text" word={t('Pinned')} text={text} />
  return <Line icon={CircleCheck} color="text-ok" title={t('Its last output')} text={text} />
}
