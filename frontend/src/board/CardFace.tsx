import { Bug, ListChecks, ShieldCheck, Users } from 'lucide-react'
import { Conclusion } from '@/deliver/Conclusion'
import { roleLabel, said, t } from '@/i18n'
import { tokenDetail, tokensOf } from '@/steps/figures'
import { activityOf, verdictOf } from '@/steps/looks'
import { Badge, formatTokens, RelativeTime, RoleDot, StatusBadge } from '@/ui'
import type { Card } from './actions'

/** What a card says beneath its title. */
export function CardFace({ card }: { card: Card }) {
  const { step, assignee, reviewer, attempt, usage } = card
  const tokens = tokensOf(usage)
  const verdict = step && card.kind !== 'defect' && verdictOf(step)
  const stopped = card.state === 'stopped' && step
  return (
    <>
      {card.workflow && <p className="truncate text-xs text-faint">{card.runTitle ?? card.workflow}</p>}
      <div className="flex flex-wrap items-center gap-x-2.5 gap-y-1 text-xs text-muted empty:hidden">
        {assignee && (
          <span className="flex min-w-0 items-center gap-1.5">
            <RoleDot color={card.color} className="size-2" />
            <span className="truncate">{roleLabel(assignee)}</span>
          </span>
        )}
        {reviewer && (
          <span className="flex min-w-0 items-center gap-1">
            <ShieldCheck role="img" aria-label={t('Reviewer')} className="size-3.5" />
            <span className="truncate">{roleLabel(reviewer)}</span>
          </span>
        )}
      </div>
      <div className="flex flex-wrap gap-1 empty:hidden">
        {card.kind === 'team' && <Badge icon={Users}>{t('Team')}</Badge>}
        {card.kind === 'defect' && <Badge icon={Bug}>{t('Defect')}</Badge>}
        {card.kind === 'requirement' && <Badge icon={ListChecks}>{t('Requirement')}</Badge>}
        {card.conclusion && <Conclusion of={card.conclusion} />}
        {card.state === 'working' && step?.status === 'running' && <Badge tone="accent">{activityOf(step)}</Badge>}
        {stopped && <StatusBadge status={step.status} />}
        {verdict && <Badge tone={verdict.tone}>{verdict.text}</Badge>}
        {attempt > 1 && <Badge>{t('Attempt {{attempt}}', { attempt })}</Badge>}
        {step?.reused && <Badge>{t('Reused')}</Badge>}
      </div>
      {stopped && step.error && (
        <p className="line-clamp-2 text-xs wrap-anywhere text-danger">{said(step.error.message)}</p>
      )}
      <p className="flex justify-between gap-2 text-2xs whitespace-nowrap text-faint tabular-nums">
        <RelativeTime time={card.at} className="truncate" />
        {tokens > 0 && <span title={tokenDetail(usage)}>{formatTokens(tokens)}</span>}
      </p>
    </>
  )
}
