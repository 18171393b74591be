import { Runs, type service, type timeline, useRoles } from '@/api'
import { plural, roleLabel, t } from '@/i18n'
import { isLive, useOverview } from '@/steps/queries'
import { navigateToStep } from '@/steps/titles'
import { cn, linkStyle, Notice, RoleDot, Section } from '@/ui'
import { useStepTitle } from '../useStepTitle'

export function Progress({ run }: { run: service.RunSummary }) {
  const { data: roles, error } = useOverview(run, 'progress', Runs.Progress)
  if (error) return <Notice tone="warn">{error.message}</Notice>
  if (!roles?.length) return null
  return (
    <Section title={t('Progress by role')}>
      <ul aria-label={t('Progress by role')} className="flex flex-col gap-3">
        {roles.map((role) => (
          <Role key={role.role} run={run} role={role} />
        ))}
      </ul>
    </Section>
  )
}

function Role({ run, role }: { run: service.RunSummary; role: timeline.RoleProgress }) {
  const { done, running, waiting, stopped, ahead, sentBack, reviews } = role
  const titleOf = useStepTitle(run.id)
  // A team's members take roles from the library that its workflow never names.
  const inLibrary = useRoles().data?.find(({ name }) => name === role.role)
  const total = done + running + waiting + stopped + ahead
  const parts = { 'bg-ok': done, 'bg-accent/35': running, 'bg-warn': waiting, 'bg-danger': stopped }
  const notes = [
    running > role.atWork.length && t('{{count}} under way', { count: running }),
    waiting && t('{{count}} waiting', { count: waiting }),
    stopped && t('{{count}} failed or stopped', { count: stopped }),
    ahead && !isLive(run.status) && t('{{count}} not reached', { count: ahead }),
    sentBack && plural(sentBack, 'Sent back once', 'Sent back {{count}} times'),
    reviews && total && plural(reviews, '{{count}} review', '{{count}} reviews'),
  ].filter(Boolean)
  const doing = (step: timeline.StepAtWork) => {
    const title = titleOf(step)
    if (step.phase === 'reviewing') return t('Reviewing “{{title}}”', { title })
    return step.phase === 'checking'
      ? t('Checks are running on “{{title}}”', { title })
      : t('Working on “{{title}}”', { title })
  }
  return (
    <li className="flex flex-col gap-1">
      <div className="flex items-center gap-1.5">
        <RoleDot color={role.color ?? inLibrary?.color} />
        <span className="flex-1 truncate">{roleLabel(role.role) || t('No role')}</span>
        <span className="text-xs text-muted tabular-nums">
          {total > 0
            ? t('{{done}} of {{total}} done', { done: done.toLocaleString(), total: total.toLocaleString() })
            : plural(reviews, '{{count}} review', '{{count}} reviews')}
        </span>
      </div>
      {total > 0 && (
        <div className="flex h-1 overflow-hidden rounded-full bg-line">
          {Object.entries(parts).map(([colour, count]) => (
            <span key={colour} className={colour} style={{ width: `${(100 * count) / total}%` }} />
          ))}
        </div>
      )}
      {notes.length > 0 && <p className="text-xs text-faint">{notes.join(' · ')}</p>}
      {role.atWork.map((step) => (
        <button
          key={step.path}
          type="button"
          className={cn(linkStyle, 'max-w-full self-start truncate text-xs')}
          onClick={() => navigateToStep(run.id, step.path)}
        >
          {doing(step)}
        </button>
      ))}
    </li>
  )
}
