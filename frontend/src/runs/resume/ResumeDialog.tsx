import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query'
import { RotateCcw, StepForward } from 'lucide-react'
import { useState } from 'react'
import { Runs, type service } from '@/api'
import { t } from '@/i18n'
import { navigate } from '@/router'
import { Unconfined, whyBlocked } from '@/start/Consent'
import { Problems } from '@/start/Problems'
import { stepTitle } from '@/steps/titles'
import { Checkbox, Dialog, Loading, Refusal } from '@/ui'
import { Budget } from './Budget'
import { Plan } from './Plan'

interface Props {
  run: service.RunSummary
  /** The step to run again from. Without one, the run is continued. */
  from?: { path: string; title?: string }
  onClose: () => void
}

/** Shows what would be reused and what would run, and then starts the new run and opens it. */
export function ResumeDialog({ run, from, onClose }: Props) {
  const [latest, setLatest] = useState(false)
  const [typed, setTyped] = useState<Record<string, string>>({})
  const [accept, setAccept] = useState(false)
  const request = { run: run.id, from: from?.path, latest }
  const planned = useQuery({
    queryKey: ['plan', request],
    queryFn: () => Runs.PlanResume(request),
    placeholderData: keepPreviousData,
    gcTime: 0,
    meta: { topics: ['workflows', 'roles', 'providers', 'secrets', 'settings'] },
  })
  const resume = useMutation({
    mutationFn() {
      const limits = Object.fromEntries(Object.entries(typed).filter(([, text]) => text.trim()))
      return Runs.Resume({ ...request, limits, accept })
    },
    onSuccess(id) {
      onClose()
      navigate({ page: 'runs', id })
    },
  })
  const plan = planned.data
  const problems = plan?.problems ?? []
  const blocked = whyBlocked(problems, Boolean(plan?.unconfined) && !accept) || !plan || planned.isPlaceholderData

  return (
    <Dialog
      title={
        from ? t('Run again from {{step}}', { step: stepTitle(from) }) : t('Continue {{name}}', { name: run.workflow })
      }
      description={t('A new run takes over, with the same inputs and workspace. This one stays as it is.')}
      onClose={onClose}
      onSubmit={() => resume.mutate()}
      submit={{
        label: from ? t('Run again') : t('Continue'),
        icon: from ? RotateCcw : StepForward,
        busy: resume.isPending,
        disabled: blocked,
      }}
    >
      {(plan?.edited || latest) && run.via !== 'trial' && (
        <Checkbox
          className="rounded-lg bg-accent-soft p-3"
          label={t('Use the edited workflow')}
          hint={t('The workflow or its roles have changed since this run. Unticked, it goes on without those changes.')}
          checked={latest}
          onChange={setLatest}
        />
      )}
      <Problems problems={problems} workflow={run.workflow} onLeave={onClose} />
      {planned.isPending && <Loading />}
      {plan && <Plan steps={plan.steps ?? []} />}
      {plan && <Budget plan={plan} open={run.error?.kind === 'budget'} typed={typed} onChange={setTyped} />}
      {plan?.unconfined && <Unconfined reason={plan.unconfined} accepted={accept} onChange={setAccept} />}
      <Refusal error={planned.error ?? resume.error} />
    </Dialog>
  )
}
