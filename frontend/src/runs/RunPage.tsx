import { useCallback, useEffect, useState } from 'react'
import { RunCanvas } from '@/canvas/RunCanvas'
import { BranchBar } from '@/deliver/BranchBar'
import { t } from '@/i18n'
import { navigate } from '@/router'
import { openingPlace } from '@/team/queries'
import { Button, cn, ErrorState, Loading } from '@/ui'
import { RunInspector } from './inspector/RunInspector'
import { StepInspector } from './inspector/StepInspector'
import { useFirstSteps, useRun, useSnapshot } from './queries'
import { RunHeader } from './RunHeader'
import { navigateToStep } from './selection'
import { Timeline } from './timeline/Timeline'

/** Turns true a couple of frames after `ready`, by when the page has been painted. */
function useOncePainted(ready: boolean) {
  const [painted, setPainted] = useState(false)
  useEffect(() => {
    const timer = ready ? setTimeout(() => setPainted(true), 40) : undefined
    return () => clearTimeout(timer)
  }, [ready])
  return painted
}

export function RunPage({ id, step }: { id: string; step?: string }) {
  const { data: run, error, refetch } = useRun(id)
  const document = useSnapshot(id).data?.document
  // A conversation's team needs the room more, and the assistant beside it says how the run stands.
  const yields = !step && document && openingPlace(document)
  // Laying out thousands of nodes would hold the rest of the page back.
  const firstSteps = useFirstSteps(id, true)
  const restShown = useOncePainted(Boolean(run) && !firstSteps.isPending)
  const select = useCallback((path?: string) => navigateToStep(id, path), [id])
  if (error?.code === 'not-found') {
    const toList = <Button onClick={() => navigate({ page: 'runs' })}>{t('Show all runs')}</Button>
    return <ErrorState title={t('There is no such run')} error={t('It may have been deleted.')} action={toList} />
  }
  if (!run) return error ? <ErrorState error={error} onRetry={refetch} /> : <Loading />
  return (
    <div className="flex min-h-0 flex-1 flex-col">
      <RunHeader run={run} />
      <BranchBar run={run} />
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
