import { useState } from 'react'
import type { service } from '@/api'
import { kindOf } from '@/canvas/kinds'
import { t } from '@/i18n'
import { href } from '@/router'
import { cacheHits, Elapsed, tokenDetail, tokensOf } from '@/steps/figures'
import { Output } from '@/steps/Output'
import { standIn } from '@/steps/StepStatus'
import { stepTitle } from '@/steps/titles'
import { WhyItRan } from '@/team/WhyItRan'
import { cn, Facts, formatCost, formatCount, formatDateTime, linkStyle, Notice, Section, Select } from '@/ui'
import { Continue } from '../resume/Continue'
import { ChildRows } from '../timeline/Rows'
import { Assurance } from './Assurance'
import { Failure } from './Failure'
import { Files } from './Files'
import { RanWith } from './RanWith'
import { ValueSection } from './ValueSection'
import { Waiting } from './Waiting'

interface Props {
  run: service.RunDetail
  step: service.StepDetail
  assurance?: service.StepAssurance
}

export function StepOverview({ run, step, assurance }: Props) {
  const { path, status, usage, answer } = step
  const idle = status === 'skipped' || status === 'blocked'
  const answers: Record<string, string> = {
    approve: t('Approved'),
    reject: t('Rejected'),
    retry: t('Asked for another try'),
    reply: t('Replied'),
  }
  const called = usage.calls > 0
  const stood = standIn(step)
  const { shape, opens } = kindOf(step.kind)
  const isCall = opens === 'workflow'
  return (
    <div className="flex flex-col gap-6 p-4">
      {step.error && (
        <Failure failure={step.error} step={stepTitle(step)}>
          <Continue run={run} size="sm" />
        </Failure>
      )}
      <Waiting run={run.id} step={path} />
      {stood ? (
        <Notice>{stood.meaning}</Notice>
      ) : (
        step.reused && (
          <Notice>
            {t('Reused from an earlier run, at no cost.')}{' '}
            {step.keptFrom && (
              <a href={href({ page: 'runs', id: step.keptFrom, step: path })} className={cn(linkStyle, 'underline')}>
                {t('Open the earlier run')}
              </a>
            )}
          </Notice>
        )
      )}
      {step.why && !stood && !step.keptFrom && (
        <Section title={idle ? t('Why it did not run') : t('Why it ran')}>
          <p className="wrap-anywhere first-letter:uppercase">
            <WhyItRan run={run.id} step={step} />
          </p>
        </Section>
      )}
      {step.ranWith && (
        <Section title={t('Ran with')}>
          <RanWith ranWith={step.ranWith} />
        </Section>
      )}
      {assurance && (
        <Section title={t('What stands behind the work')}>
          <Assurance {...assurance} />
        </Section>
      )}
      {answer && (
        <Section title={t('A person’s answer')}>
          <p className="wrap-anywhere whitespace-pre-wrap">
            {[answers[answer.action], answer.note].filter(Boolean).join(': ')}
          </p>
        </Section>
      )}
      {!idle && !step.disabled && !stood && (shape === 'loop' || isCall) && (
        <Inside run={run.id} path={path} isCall={isCall} />
      )}
      {status === 'succeeded' && <ValueSection title={t('Output')} name={stepTitle(step)} value={step.output} />}
      {step.file && (
        <Section title={t('Saved as')}>
          <Files run={run.id} files={[step.file]} />
        </Section>
      )}
      {step.log && (
        <Section title={t('Log')}>
          <Output text={step.log} className="rounded-lg border" />
        </Section>
      )}
      {!idle && step.input !== undefined && <ValueSection title={t('Input')} name="input" value={step.input} />}
      <Section title={t('Details')}>
        <Facts
          facts={[
            [t('Step'), <code className="font-mono text-xs">{path}</code>],
            [t('Branch taken'), step.port],
            [t('Started'), step.startedAt && formatDateTime(step.startedAt)],
            [t('Time'), step.startedAt && !stood && status !== 'interrupted' && <Elapsed of={step} />],
            [t('Model calls'), called && usage.calls.toLocaleString()],
            [t('Tokens'), called && `${formatCount(tokensOf(usage))} (${tokenDetail(usage)})`],
            [t('Cache hits'), called && cacheHits(usage)],
            [t('Cost'), called && formatCost(step.costUsd)],
          ]}
        />
      </Section>
    </div>
  )
}

/** A loop's rounds, or the steps of a called workflow. */
function Inside({ run, path, isCall }: { run: string; path: string; isCall: boolean }) {
  const [status, setStatus] = useState('')
  const options = [
    { value: '', label: t('All') },
    { value: 'failed', label: t('Failed') },
    { value: 'waiting', label: t('Waiting') },
    { value: 'running', label: t('Running') },
  ]

  const filter = (
    <Select
      aria-label={t('Rounds to show')}
      className="h-7 w-28"
      value={status}
      options={options}
      onChange={setStatus}
    />
  )
  return (
    <Section title={isCall ? t('Its steps') : t('Rounds')} action={!isCall && filter}>
      <div data-scrolls className="max-h-72 overflow-y-auto rounded-lg border">
        <ChildRows run={run} path={path} status={status} depth={0} />
      </div>
    </Section>
  )
}
