import { CircleAlert, CircleCheck, ClockAlert, Undo2 } from 'lucide-react'
import type { service, workflow } from '@/api'
import { plural, roleLabel, t } from '@/i18n'
import { Changes } from '@/steps/Changes'
import { Check, type Freshness } from '@/steps/Check'
import { Findings } from '@/steps/Findings'
import { Badge, Fold, Markdown, Section } from '@/ui'
import { Assurance } from './Assurance'
import { RanWith } from './RanWith'

interface Props {
  run: string
  rounds: workflow.Round[]
  assurance?: service.StepAssurance
}

/** Each pass through a step's gate, the latest first. */
export function Rounds({ run, rounds, assurance }: Props) {
  const last = rounds.at(-1)
  const stale = assurance?.assurance === 'stale'
  const freshnessOf = (check: workflow.CheckResult): Freshness => {
    if (stale || check.hash !== last?.checks?.[0]?.hash) return 'stale'
    return assurance?.assurance === 'checks passed' && !assurance.checkedBy ? 'current' : 'unknown'
  }
  const folds = rounds.map((round, index) => (
    <section key={index} aria-label={t('Round {{n}}', { n: index + 1 })} className="border-b px-4 py-3">
      <Fold
        open={rounds.length <= 3 || round === last}
        summary={
          <>
            <span className="font-semibold text-fg">{t('Round {{n}}', { n: index + 1 })}</span>
            <span className="flex-1 text-xs">
              {round.findings?.length > 0 && plural(round.findings.length, '{{count}} finding', '{{count}} findings')}
            </span>
            <Verdict verdict={round.verdict} stale={round === last && stale} />
          </>
        }
      >
        <Round run={run} round={round} freshnessOf={freshnessOf} />
      </Fold>
    </section>
  ))
  return (
    <div>
      {assurance && (
        <div className="border-b p-4">
          <Assurance {...assurance} />
        </div>
      )}
      {folds.reverse()}
    </div>
  )
}

function Verdict({ verdict, stale }: { verdict: string; stale: boolean }) {
  const [label, tone, icon] = stale
    ? ([t('Stale'), 'warn', ClockAlert] as const)
    : verdict === 'pass'
      ? ([t('Passed'), 'ok', CircleCheck] as const)
      : verdict === 'rework'
        ? ([t('Needs rework'), 'warn', Undo2] as const)
        : ([t('No verdict'), 'danger', CircleAlert] as const)
  return (
    <Badge tone={tone} icon={icon}>
      {label}
    </Badge>
  )
}

interface RoundProps {
  run: string
  round: workflow.Round
  freshnessOf: (check: workflow.CheckResult) => Freshness
}

function Round({ run, round: { summary, reviewer, checks, findings, note, before, after }, freshnessOf }: RoundProps) {
  return (
    <div className="flex flex-col gap-4 py-1">
      {(summary || reviewer) && (
        <div className="flex flex-col gap-1">
          {summary && <Markdown text={summary} />}
          {reviewer && (
            <Fold
              summary={
                <span className="truncate text-xs">
                  {t('Reviewed by {{role}} on {{model}}', { role: roleLabel(reviewer.role), model: reviewer.model })}
                </span>
              }
            >
              <RanWith ranWith={reviewer} />
            </Fold>
          )}
        </div>
      )}
      {checks?.length > 0 && (
        <Section title={t('Checks')}>
          {checks.map((check, index) => (
            <Check key={index} check={check} freshness={freshnessOf(check)} open={!check.passed} />
          ))}
        </Section>
      )}
      {findings?.length > 0 && (
        <Section title={t('Findings')}>
          <Findings findings={findings} />
        </Section>
      )}
      {note && (
        <Section title={t('A person’s note')}>
          <p className="wrap-anywhere whitespace-pre-wrap">{note}</p>
        </Section>
      )}
      {before && after && before !== after && (
        <Section title={t('Changes in this round')}>
          <Changes run={run} before={before} after={after} />
        </Section>
      )}
    </div>
  )
}
