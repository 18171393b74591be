import { CircleCheck, CircleX, ClockAlert, History } from 'lucide-react'
import type { workflow } from '@/api'
import { plural, t } from '@/i18n'
import { Badge, Fold, formatDuration } from '@/ui'
import { Output } from './Output'

/** Whether a result still speaks of the workspace. Only one known to do so is shown as passed. */
export type Freshness = 'current' | 'stale' | 'unknown'

function Outcome({ check, freshness }: { check: workflow.CheckResult; freshness: Freshness }) {
  if (!check.passed) {
    return (
      <Badge tone="danger" icon={CircleX}>
        {check.timedOut ? t('Timed out') : t('Failed')}
      </Badge>
    )
  }
  if (freshness === 'current') {
    return (
      <Badge tone="ok" icon={CircleCheck}>
        {t('Passed')}
      </Badge>
    )
  }
  return freshness === 'stale' ? (
    <Badge tone="warn" icon={ClockAlert}>
      {t('Stale')}
    </Badge>
  ) : (
    <Badge icon={History}>{t('Held at the time')}</Badge>
  )
}

interface Props {
  check: workflow.CheckResult
  freshness?: Freshness
  /** When it was run, if that needs saying. */
  label?: string
  open?: boolean
}

/** Troupe's own record of running a command. */
export function Check({ check, freshness = 'unknown', label, open }: Props) {
  const facts = [
    label,
    !check.timedOut && t('exit code {{code}}', { code: check.exitCode }),
    (check.tests || check.failedTests || check.minTests) &&
      plural(check.tests, '{{count}} test passed', '{{count}} tests passed'),
    check.failedTests && t('{{count}} failed', { count: check.failedTests }),
    (check.minTests ?? 0) > check.tests && t('{{count}} needed', { count: check.minTests ?? 0 }),
    formatDuration(check.durationMs),
  ]
  return (
    <Fold
      boxed
      open={open}
      summary={
        <>
          <span className="min-w-0 flex-1 py-1.5">
            <code className="line-clamp-3 font-mono text-xs leading-5 wrap-anywhere">{check.run}</code>
            <span className="block text-xs text-muted">{facts.filter(Boolean).join(' · ')}</span>
          </span>
          <Outcome check={check} freshness={freshness} />
        </>
      }
    >
      <Output follow text={check.output || t('It printed nothing.')} />
    </Fold>
  )
}
