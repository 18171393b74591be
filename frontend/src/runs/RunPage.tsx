import { memo, use, useCallback, useEffect, useState } from 'react'
import type { service } from '@/api'
import { openingPlace } from '@/canvas/watching/paths'
import { BranchBar } from '@/deliver/BranchBar'
import { t, useLanguage } from '@/i18n'
import { navigate } from '@/router'
import { FirstPageShown, useFirstSteps, useRun, useSnapshot } from '@/steps/queries'
import { InTrial } from '@/steps/StepStatus'
import { navigateToStep } from '@/steps/titles'
import { Button, cn, ErrorState, Loading } from '@/ui'
import { later } from '@/ui/later'
import { RunInspector } from './inspector/RunInspector'
import { StepInspector } from './inspector/StepInspector'
import { RunHeader } from './RunHeader'
import { Timeline } from './timeline/Timeline'

const RunCanvas = later(async () => (await import('@/canvas/RunCanvas')).RunCanvas)

/** Turns true once the frame that follows `ready` has been painted. */
function useOncePainted(ready: boolean) {
  const [painted, setPainted] = useState(false)
  useEffect(() => {
    if (!ready) return
    const frame = requestAnimationFrame(() => setTimeout(() => setPainted(true)))
    return () => cancelAnimationFrame(frame)
  }, [ready])
  return painted
}

export function RunPage({ id, step }: { id: string; step?: string }) {
  const { data: run, error, refetch } = useRun(id)
  const { isPending } = useFirstSteps(id, true)
  const painted = useOncePainted(Boolean(run) && !isPending)
  if (error?.code === 'not-found') {
    const toList = <Button onClick={() => navigate({ page: 'runs' })}>{t('Show all runs')}</Button>
    return <ErrorState title={t('There is no such run')} error={t('It may have been deleted.')} action={toList} />
  }
  if (!run || isPending) return error ? <ErrorState error={error} onRetry={refetch} /> : <Loading />
  return (
    <FirstPageShown value={painted}>
      <InTrial value={run.via === 'trial'}>
        <Run run={run} step={step} />
      </InTrial>
    </FirstPageShown>
  )
}

/** Selecting a step changes nothing here. */
const Top = memo(function Top({ run }: { run: service.RunDetail }) {
  useLanguage()
  return (
    <>
      <RunHeader run={run} />
      <BranchBar run={run} />
    </>
  )
})

function Run({ run, step }: { run: service.RunDetail; step?: string }) {
  const { id } = run
  // Laying out thousands of nodes takes a while, in which Go can be reading their steps.
  const restShown = useOncePainted(use(FirstPageShown))
  const document = useSnapshot(id).data?.document
  // A conversation's team needs the room more, and the assistant beside it says how the run stands.
  const yields = !step && document && openingPlace(document)
  const select = useCallback((path?: string) => navigateToStep(id, path), [id])
  return (
    <div className="flex min-h-0 flex-1 flex-col">
      <Top run={run} />
      <div className="@container flex min-h-0 flex-1">
        <div className="flex min-w-0 flex-1 flex-col">
          <div className="relative flex min-h-0 flex-1 flex-col bg-canvas">
            {restShown && <RunCanvas run={id} selected={step} onSelect={select} />}
          </div>
          <Timeline run={run} selected={step} />
        </div>
        <div className={cn('contents', yields && '@max-[1000px]:hidden')}>
          {step ? <StepInspector key={step} run={run} path={step} /> : <RunInspector run={run} />}
        </div>
      </div>
    </div>
  )
}
