import { useMutation } from '@tanstack/react-query'
import { ArrowLeft, CircleDashed, RotateCcw, Undo2 } from 'lucide-react'
import { useState } from 'react'
import { Runs, type service } from '@/api'
import { said, t } from '@/i18n'
import { Changes } from '@/steps/Changes'
import { isLive, useAssurances, useStep } from '@/steps/queries'
import { StepStatus } from '@/steps/StepStatus'
import { navigateToStep } from '@/steps/titles'
import { Button, confirm, EmptyState, ErrorState, IconButton, Loading, Notice, Refusal, Tabs } from '@/ui'
import { ResumeDialog } from '../resume/ResumeDialog'
import { Transcript } from '../transcript/Transcript'
import { useStepTitle } from '../useStepTitle'
import { Panel } from './Panel'
import { Rounds } from './Rounds'
import { StepOverview } from './StepOverview'

export function StepInspector({ run, path }: { run: service.RunDetail; path: string }) {
  const { data: step, error, refetch } = useStep(run.id, path)
  const [again, setAgain] = useState(false)
  const live = isLive(run.status)
  const title = useStepTitle(run.id)(step ?? { path })
  const back = (
    <IconButton size="sm" icon={ArrowLeft} label={t('Back to the run')} onClick={() => navigateToStep(run.id)} />
  )
  return (
    <Panel title={title} before={back} after={step && <StepStatus step={step} />}>
      {step?.status === 'pending' ? (
        <EmptyState icon={CircleDashed} title={live ? t('Not started yet') : t('This step never started')}>
          {said(step.why ?? '') ||
            (live ? t('It starts once the steps that it depends on have ended.') : t('The run ended before its turn.'))}
        </EmptyState>
      ) : step ? (
        <StepTabs run={run} step={step} onChanged={() => refetch()} />
      ) : error ? (
        <ErrorState error={error} onRetry={refetch} />
      ) : (
        <Loading />
      )}
      {step && !live && (
        <div className="shrink-0 border-t px-4 py-2">
          <Button size="sm" icon={RotateCcw} onClick={() => setAgain(true)}>
            {t('Run again from here')}
          </Button>
        </div>
      )}
      {again && <ResumeDialog run={run} from={{ path, title }} onClose={() => setAgain(false)} />}
    </Panel>
  )
}

interface Props {
  run: service.RunDetail
  step: service.StepDetail
  onChanged: () => unknown
}

function StepTabs({ run, step, onChanged }: Props) {
  const speaks = Boolean(step.ranWith)
  const rounds = step.rounds ?? []
  const [tab, setTab] = useState(speaks && step.status === 'running' ? 'transcript' : 'overview')
  const assurance = useAssurances(run, [step.status, rounds.length, step.undone], speaks).data?.find(
    ({ path }) => path === step.path,
  )
  const tabs = [
    { value: 'overview', label: t('Overview') },
    speaks && { value: 'transcript', label: t('Transcript') },
    rounds.length > 0 && { value: 'rounds', label: t('Rounds'), count: rounds.length },
    Boolean(step.before && step.after) && { value: 'changes', label: t('Changes') },
  ].filter((each) => each !== false)
  return (
    <Tabs label={t('About the step')} tabs={tabs} value={tab} onChange={setTab} className="flex-1">
      {tab === 'overview' && <StepOverview run={run} step={step} assurance={assurance} />}
      {tab === 'transcript' && <Transcript run={run.id} step={step} />}
      {tab === 'rounds' && <Rounds run={run.id} rounds={rounds} assurance={assurance} />}
      {tab === 'changes' && <StepChanges run={run} step={step} onChanged={onChanged} />}
    </Tabs>
  )
}

function StepChanges({ run, step: { path, before = '', after = '', undone, mixed }, onChanged }: Props) {
  const undo = useMutation({ mutationFn: () => Runs.Undo(run.id, path), onSuccess: onChanged })
  const ask = async () => {
    const sure = await confirm({
      title: t('Undo this step’s changes?'),
      message: t('The files that it changed go back to how they were before it. Other files are left alone.'),
      action: t('Undo'),
      danger: true,
    })
    if (sure) undo.mutate()
  }
  const refusal = isLive(run.status)
    ? t('Wait for the run to end, or stop it.')
    : run.continuedAs
      ? t('This run has been continued. Undo the step in its continuation.')
      : mixed && t('That could take back changes that are not this step’s.')
  return (
    <div className="flex flex-col gap-3 p-4">
      {mixed && <Notice tone="warn">{t('This may include what others changed while the step was under way.')}</Notice>}
      {undone ? (
        <Notice>{t('These changes have been undone.')}</Notice>
      ) : (
        before !== after && (
          <Button size="sm" icon={Undo2} className="self-start" busy={undo.isPending} disabled={refusal} onClick={ask}>
            {t('Undo this step’s changes')}
          </Button>
        )
      )}
      <Refusal error={undo.error} />
      <Changes run={run.id} before={before} after={after} />
    </div>
  )
}
