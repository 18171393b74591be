import type { service } from '@/api'
import { t } from '@/i18n'
import { statusLook, type Tone } from '@/ui'
import { standIn } from './StepStatus'

type Card = service.Card
type Judged = Pick<Card, 'status' | 'verdict' | 'rounds' | 'overridden' | 'error'>
export type Label = { text: string; tone: Tone }

export const neverRan = (card?: Card) => card?.status === 'skipped' || card?.status === 'blocked'

/** The status in a word; for an agent at work, what it is at. */
export function activityOf(card?: Card, runEnded = false, inTrial = false): string {
  if (runEnded && (!card || card.status === 'pending')) return t('Not reached')
  if (card?.status !== 'running' || !card.phase) return (standIn(card, inTrial) ?? statusLook(card?.status)).label
  if (card.phase === 'checking') return t('Checking')
  if (card.phase === 'reviewing') return t('In review')
  return card.verdict === 'rework' ? t('Reworking') : t('Working')
}

/** After the last round that is allowed, work that did not pass goes to a person or fails, and not back. */
const wentBack = ({ verdict, status, overridden, error }: Judged) =>
  verdict === 'rework' && status !== 'waiting' && !overridden && error?.kind !== 'gate'

export function verdictOf(card: Judged, assurance?: string): Label | undefined {
  const { verdict, rounds: round = 0, overridden } = card
  if (overridden) return { text: t('accepted, round {{round}}', { round }), tone: 'warn' }
  if (assurance === 'stale') return { text: t('files changed since'), tone: 'warn' }
  if (verdict === 'pass') return { text: t('passed, round {{round}}', { round }), tone: 'ok' }
  if (wentBack(card)) return { text: t('sent back, round {{round}}', { round }), tone: 'warn' }
  if (verdict === 'rework') return { text: t('not passed, round {{round}}', { round }), tone: 'warn' }
  if (verdict === 'error') return { text: t('no verdict, round {{round}}', { round }), tone: 'danger' }
}

export const timesSentBack = (card: Card) => Math.max(0, (card.rounds ?? 0) - (wentBack(card) ? 0 : 1))

export function assuranceOf(assurance: string): Label {
  const known: Record<string, Label> = {
    'checks passed': { text: t('checks passed'), tone: 'ok' },
    'reviewed only': { text: t('reviewed only'), tone: 'neutral' },
    overridden: { text: t('overridden'), tone: 'warn' },
    stale: { text: t('stale'), tone: 'warn' },
  }
  return known[assurance] ?? { text: t('unchecked'), tone: 'neutral' }
}
