import { CirclePause } from 'lucide-react'
import type { service, workflow } from '@/api'
import { plural, roleLabel, said, t } from '@/i18n'
import { href } from '@/router'
import { cacheHits, tokenDetail, tokensOf } from '@/steps/figures'
import { useAssurances, useGraphSteps } from '@/steps/queries'
import { navigateToStep, roundsOf } from '@/steps/titles'
import {
  Badge,
  Button,
  CopyButton,
  Facts,
  Fold,
  formatCost,
  formatCount,
  formatDateTime,
  linkStyle,
  Notice,
  Section,
} from '@/ui'
import { pageStart } from '@/ui/focus'
import { Continue } from '../resume/Continue'
import { useStepTitle } from '../useStepTitle'
import { assuranceLook, assurances } from './Assurance'
import { Failure } from './Failure'
import { Files } from './Files'
import { Panel } from './Panel'
import { Progress } from './Progress'
import { ValueSection } from './ValueSection'
import { Waiting } from './Waiting'

export function RunInspector({ run }: { run: service.RunDetail }) {
  const { id, status, error } = run
  const inputs = Object.entries(run.inputs ?? {})
  const triggers: Record<string, string> = {
    manual: t('By hand'),
    assistant: t('The assistant'),
    schedule: t('A schedule'),
    webhook: t('A webhook'),
    trial: t('A trial from the editor'),
  }
  const copyable = (text: string, label: string) => (
    <span className="flex items-start gap-1">
      <span className="min-w-0 flex-1 font-mono text-xs leading-5">{text}</span>
      <CopyButton text={text} label={label} className="-my-1" />
    </span>
  )
  return (
    <Panel title={t('This run')}>
      <div {...pageStart} tabIndex={0} className="flex flex-col gap-6 overflow-y-auto p-4 -outline-offset-2">
        {status === 'failed' && error && <RunFailure run={run} failure={error} />}
        {(status === 'interrupted' || status === 'cancelled') && <Unfinished run={run} />}
        <Waiting run={id} />
        {status === 'running' && <p className="text-muted">{t('Select a step to watch it work.')}</p>}
        {(status === 'succeeded' || run.output != null) && (
          <ValueSection isResult title={t('Output')} name={run.workflow} value={run.output} />
        )}
        {run.files?.length > 0 && (
          <Section title={t('Files')}>
            <Files run={id} files={run.files} />
          </Section>
        )}
        <Progress run={run} />
        <Assurances run={run} />
        {inputs.length > 0 && <ValueSection title={t('Inputs')} name="inputs" value={run.inputs} />}
        {run.roles?.length > 0 && <UsageByRole roles={run.roles} />}
        <Section title={t('Details')}>
          <Facts
            facts={[
              [t('Started'), formatDateTime(run.startedAt)],
              [t('Ended'), run.endedAt && formatDateTime(run.endedAt)],
              [t('Started by'), triggers[run.via ?? run.trigger] ?? run.trigger],
              [t('Workspace'), run.workspace && copyable(run.workspace, t('Copy the workspace’s path'))],
              [t('Id'), copyable(id, t('Copy the run’s id'))],
            ]}
          />
        </Section>
      </div>
    </Panel>
  )
}

function RunFailure({ run, failure }: { run: service.RunDetail; failure: workflow.Failure }) {
  const path = run.failedStep
  const cards = useGraphSteps(run.id, path?.split('/').slice(0, -1).join('/') ?? '').data?.cards
  const titleOf = useStepTitle(run.id)
  return (
    <Failure failure={failure} step={path && titleOf(cards?.find((card) => card.path === path) ?? { path })}>
      <Continue run={run} size="sm" />
      {path && (
        <Button size="sm" onClick={() => navigateToStep(run.id, path)}>
          {t('Show the step')}
        </Button>
      )}
    </Failure>
  )
}

function Unfinished({ run }: { run: service.RunDetail }) {
  return (
    <div role="status" className="flex flex-col items-start gap-2 rounded-lg border bg-sunken p-3">
      <h3 className="flex items-center gap-2 font-semibold">
        <CirclePause />
        {run.status === 'cancelled' ? t('This run was stopped') : t('Troupe closed before this run had ended')}
      </h3>
      {run.error && <p className="wrap-anywhere">{said(run.error.message)}</p>}
      <p className="text-muted">{t('What it had finished is kept, and is not paid for again.')}</p>
      <Continue run={run} size="sm" />
    </div>
  )
}

const stepsListed = 50

function Assurances({ run }: { run: service.RunDetail }) {
  const { data: steps, error } = useAssurances(run)
  const titleOf = useStepTitle(run.id)
  if (error) return <Notice tone="warn">{error.message}</Notice>
  if (!steps?.length) return null
  const group = (assurance: string) => {
    const paths = steps.filter((step) => step.assurance === assurance).map(({ path }) => path)
    const { label, meaning, icon, tone } = assuranceLook(assurance)
    const summary = (
      <>
        <Badge tone={tone} icon={icon}>
          {label}
        </Badge>
        <span className="text-xs">{plural(paths.length, '{{count}} step', '{{count}} steps')}</span>
      </>
    )
    return (
      paths.length > 0 && (
        <Fold key={assurance} open={tone === 'warn'} summary={summary}>
          <div className="pl-5">
            <p className="text-muted">{meaning}</p>
            <p className="flex flex-col items-start leading-6">
              {paths.slice(0, stepsListed).map((step) => (
                <a key={step} href={href({ page: 'runs', id: run.id, step })} className={linkStyle}>
                  {[titleOf({ path: step }), roundsOf(step)].filter(Boolean).join(' · ')}
                </a>
              ))}
              {paths.length > stepsListed && '…'}
            </p>
          </div>
        </Fold>
      )
    )
  }
  return <Section title={t('What stands behind the work')}>{assurances.map(group)}</Section>
}

function UsageByRole({ roles }: { roles: service.RoleUsage[] }) {
  return (
    <Section title={t('Usage by role')}>
      <table className="w-full text-right break-keep tabular-nums">
        <thead className="text-xs text-faint">
          <tr className="*:pb-1 *:font-normal *:not-first:pl-3">
            <th className="text-left">{t('Role')}</th>
            <th>{t('Calls')}</th>
            <th>{t('Tokens')}</th>
            <th>{t('Cached')}</th>
            <th>{t('Cost')}</th>
          </tr>
        </thead>
        <tbody>
          {roles.map(({ role, model, usage, costUsd }) => (
            <tr key={`${role} ${model}`} className="border-t align-top *:py-1.5 *:not-first:pl-3">
              <td className="w-full text-left wrap-anywhere">
                {roleLabel(role) || t('No role')}
                <span className="block text-xs text-faint">{model}</span>
              </td>
              <td>{usage.calls.toLocaleString()}</td>
              <td title={tokenDetail(usage)}>{formatCount(tokensOf(usage))}</td>
              <td>{cacheHits(usage)}</td>
              <td>{formatCost(costUsd)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </Section>
  )
}
