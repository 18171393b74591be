import { Users } from 'lucide-react'
import { t } from '@/i18n'
import { href } from '@/router'
import { tokensOf } from '@/steps/figures'
import { useRun } from '@/steps/queries'
import { ledTeam, useTeam } from '@/team/queries'
import { Badge, cn, formatCost, formatTokens, linkStyle, RoleDot, StatusBadge } from '@/ui'

/** The team that a conversation captains, live, from any of its runs. */
export function TeamBar({ run }: { run: string }) {
  const { status, continuedAs } = useRun(run).data ?? {}
  const team = useTeam(run, ledTeam).data
  if (continuedAs) return <TeamBar run={continuedAs} />
  const { members = [], tasks = [], usage, costUsd } = team ?? {}
  const wanted = tasks.filter((task) => task.status !== 'cancelled' && !task.followUp)
  const done = wanted.filter((task) => task.status === 'done').length
  const spent = [usage?.calls && formatTokens(tokensOf(usage)), costUsd && formatCost(costUsd)]
  return (
    <section aria-label={t('Its team')} className="flex shrink-0 flex-col gap-1 border-t px-4 py-2 text-xs">
      <div className="flex h-5 items-center gap-2">
        <Users className="size-3.5 text-faint" />
        {status === 'succeeded' ? <Badge>{t('At rest')}</Badge> : status && <StatusBadge status={status} />}
        <span className="min-w-0 flex-1 truncate text-muted tabular-nums">
          {wanted.length > 0 && t('Tasks done: {{done}} of {{total}}', { done, total: wanted.length })}
        </span>
        <a href={href({ page: 'runs', id: run })} className={cn(linkStyle, 'shrink-0')}>
          {t('Open team')}
        </a>
      </div>
      <div className="flex items-baseline gap-2">
        <ul aria-label={t('Members')} className="flex min-h-5 flex-1 flex-wrap items-center gap-x-3">
          {members.slice(1).map(({ name, color, status }) => (
            <li key={name} className="flex h-5 max-w-40 items-center gap-1">
              {status === 'running' ? <StatusBadge iconOnly status="running" /> : <RoleDot color={color} />}
              <span className="truncate">{name}</span>
            </li>
          ))}
        </ul>
        <span className="self-end leading-5 text-faint tabular-nums">{spent.filter(Boolean).join(' · ')}</span>
      </div>
    </section>
  )
}
