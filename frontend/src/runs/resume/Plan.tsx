import { Check, CircleHelp, CircleSlash, Play, StepForward } from 'lucide-react'
import type { service } from '@/api'
import { plural, said, t } from '@/i18n'
import { stepTitle } from '@/steps/titles'

const most = 100

/** What will become of each step, grouped by its fate. */
export function Plan({ steps }: { steps: service.PlannedStep[] }) {
  const groups = [
    { plan: 'reuse', title: t('Reused, at no cost'), Icon: Check, colour: 'text-ok' },
    { plan: 'continue', title: t('Goes on from where it stopped'), Icon: StepForward, colour: 'text-accent-text' },
    { plan: 'run', title: t('Will run'), Icon: Play, colour: 'text-accent-text' },
    { plan: 'depends', title: t('Reused if its input stays the same'), Icon: CircleHelp, colour: 'text-faint' },
    { plan: 'skip', title: t('Skipped'), Icon: CircleSlash, colour: 'text-faint' },
  ]
  return groups.map(({ plan, title, Icon, colour }) => {
    const own = steps.filter((step) => step.plan === plan)
    return (
      own.length > 0 && (
        <section key={plan} className="flex flex-col gap-1.5">
          <h3 className="flex items-center gap-1.5 text-xs font-medium">
            <Icon className={`size-3.5 ${colour}`} />
            {title}
            <span className="text-faint tabular-nums">{own.length.toLocaleString()}</span>
          </h3>
          <ul
            aria-label={title}
            tabIndex={own.length > 4 ? 0 : undefined}
            className="max-h-40 divide-y overflow-y-auto rounded-lg border"
          >
            {own.slice(0, most).map((step) => (
              <li key={step.path} className="flex items-baseline gap-3 px-3 py-1.5">
                <span className="w-36 shrink-0 truncate">{stepTitle(step)}</span>
                <span className="min-w-0 text-xs wrap-anywhere text-muted first-letter:uppercase">
                  {said(step.why)}
                </span>
              </li>
            ))}
            {own.length > most && (
              <li className="px-3 py-1.5 text-muted">
                {plural(own.length - most, 'and {{count}} more', 'and {{count}} more')}
              </li>
            )}
          </ul>
        </section>
      )
    )
  })
}
