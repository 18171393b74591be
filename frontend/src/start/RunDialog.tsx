import { useMutation, useQuery } from '@tanstack/react-query'
import { Play } from 'lucide-react'
import { useEffect, useRef, useState } from 'react'
import { Runs, type service, Workflows } from '@/api'
import { said, t } from '@/i18n'
import { navigate } from '@/router'
import { Dialog, ErrorState, Notice } from '@/ui'
import { Consent, needsConsent, whyBlocked } from './Consent'
import { givenInputs, InputField, inputText } from './InputField'
import { Problems } from './Problems'
import { RepositoryOffer } from './RepositoryOffer'
import { WorkspaceField } from './WorkspaceField'

interface Props {
  workflowId: string
  onClose: () => void
  /** The values to start from, in place of the last run's. */
  inputs?: Record<string, unknown>
}

/** Asks for whatever a run needs, starts it and opens it. With nothing to ask it starts at once. */
export function RunDialog({ workflowId, inputs, onClose }: Props) {
  const { data, error, refetch } = useQuery({
    queryKey: ['workflows', workflowId, 'preflight'],
    queryFn: () => Promise.all([Workflows.Get(workflowId), Runs.Preflight(workflowId)]),
    gcTime: 0,
    meta: { topics: ['providers', 'secrets', 'roles', 'settings'] },
  })

  if (data) return <RunForm workflow={data[0]} preflight={data[1]} earlier={inputs} onClose={onClose} />
  return (
    error && (
      <Dialog title={t('This workflow cannot run')} onClose={onClose}>
        <ErrorState error={error} onRetry={refetch} />
      </Dialog>
    )
  )
}

interface FormProps {
  workflow: service.Workflow
  preflight: service.Preflight
  earlier?: Record<string, unknown>
  onClose: () => void
}

function RunForm({ workflow, preflight, earlier = {}, onClose }: FormProps) {
  const { name, description, isolation, inputs = [] } = workflow.document!
  const problems = preflight.problems ?? []
  const asks = needsConsent(preflight)
  const asksNothing = !problems.length && !inputs.length && !preflight.usesWorkspace && !asks
  const [atOnce] = useState(asksNothing)
  const [typed, setTyped] = useState(() => {
    const first = new Map(Object.entries(preflight.lastInputs ?? {}))
    for (const input of inputs) {
      if (Object.hasOwn(earlier, input.name)) first.set(input.name, inputText(input, earlier[input.name]))
      else if (!first.has(input.name)) first.set(input.name, inputText(input, input.default))
    }
    return first
  })
  const [workspace, setWorkspace] = useState(preflight.workspace)
  const [accept, setAccept] = useState(false)

  const start = useMutation({
    async mutationFn() {
      if (workspace !== preflight.workspace) await Workflows.SetWorkspace(workflow.id, workspace)
      return Runs.Start({ workflow: workflow.id, inputs: givenInputs(inputs, typed), workspace, accept })
    },
    onSuccess(id) {
      onClose()
      navigate({ page: 'runs', id })
    },
  })
  const { mutate, error } = start
  const started = useRef(false)
  useEffect(() => {
    if (atOnce && !started.current) mutate()
    started.current = true
  }, [atOnce, mutate])
  if (atOnce && !error) return null

  const refused = error?.problems ?? []
  const errorOfInput = (name: string) => said(refused.find(({ field }) => field === `inputs.${name}`)?.message)
  const unplaced = refused.filter(
    ({ field, fix }) => fix !== 'repository' && !inputs.some((input) => field === `inputs.${input.name}`),
  )
  const workspaceError = error?.field === 'workspace' && preflight.usesWorkspace ? error.message : undefined
  const blocked = whyBlocked(problems, asks && !accept)

  return (
    <Dialog
      title={t('Run {{name}}', { name })}
      description={description}
      onClose={onClose}
      onSubmit={() => mutate()}
      submit={{ label: t('Run'), icon: Play, busy: start.isPending, disabled: blocked }}
    >
      <Problems problems={problems.length ? problems : unplaced} workflow={name} onLeave={onClose} />
      {error && !refused.length && !workspaceError && <Notice tone="danger">{error.message}</Notice>}
      {asksNothing && !error && <Notice tone="ok">{t('Ready to run.')}</Notice>}
      {inputs.map((input) => (
        <InputField
          key={input.name}
          input={input}
          text={typed.get(input.name) ?? ''}
          error={errorOfInput(input.name)}
          onChange={(text) => setTyped(new Map(typed).set(input.name, text))}
        />
      ))}
      {preflight.usesWorkspace && (
        <WorkspaceField
          folder={workspace}
          error={workspaceError}
          repository={Boolean(isolation)}
          onChange={setWorkspace}
        />
      )}
      {isolation && <RepositoryOffer key={start.failureCount} folder={workspace} onMade={start.reset} />}
      {asks && <Consent preflight={preflight} accepted={accept} onChange={setAccept} />}
    </Dialog>
  )
}
