import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query'
import { FlaskConical } from 'lucide-react'
import { useState } from 'react'
import { type service, Trials, Workflows } from '@/api'
import { plural, said, t } from '@/i18n'
import { Consent, needsConsent, whyBlocked } from '@/start/Consent'
import { givenInputs, InputField, inputText } from '@/start/InputField'
import { Problems } from '@/start/Problems'
import { RepositoryOffer } from '@/start/RepositoryOffer'
import { WorkspaceField } from '@/start/WorkspaceField'
import { tokensOf } from '@/steps/figures'
import { Badge, Dialog, ErrorState, formatCost, formatCount, Notice } from '@/ui'
import { KindTile } from '../board/Card'
import { useEditor } from '../editing/context'
import { titleOf } from '../graph/nodes'
import { showStarted } from './actions'
import type { Mode } from './state'
import { howOften, trialTitle, whyPlanned } from './words'

const works = ({ fate }: service.TrialStep) => fate === 'run' || fate === 'maybe'

/** Says what a trial will run and what it will take as it is, and asks for whatever it needs. */
export function PlanDialog({ node, mode, onClose }: { node: string; mode: Mode; onClose: () => void }) {
  const editor = useEditor()
  const { name, inputs = [], isolation } = editor.document
  const [typed, setTyped] = useState<ReadonlyMap<string, string>>()
  const [folder, setFolder] = useState<string>()
  const [accept, setAccept] = useState(false)
  const request = { workflow: editor.id, node, mode, inputs: typed && givenInputs(inputs, typed) }
  const { data: plan, ...query } = useQuery({
    queryKey: ['pins', 'plan', request],
    queryFn: () => Trials.Plan(request),
    placeholderData: keepPreviousData,
    gcTime: 0,
    meta: { topics: ['workflows', 'providers', 'secrets', 'roles', 'settings'] },
  })
  const moved = folder !== undefined && folder !== plan?.preflight.workspace
  // What can be kept depends on the folder, so another one is planned for before anything starts.
  const move = useMutation({
    mutationFn: (to: string) => Workflows.SetWorkspace(editor.id, to),
    onSuccess: () => query.refetch().then(() => setFolder(undefined)),
  })
  const start = useMutation({
    mutationFn: () => Trials.Start({ ...request, accept }),
    onSuccess: (run) => showStarted(editor, run),
  })
  const title = trialTitle(mode, titleOf(editor.node(node) ?? { id: node, kind: '' }))
  if (!plan) {
    return (
      query.error && (
        <Dialog title={title} onClose={onClose}>
          <ErrorState error={query.error} onRetry={query.refetch} />
        </Dialog>
      )
    )
  }

  const { preflight, steps, inputProblems } = plan
  const last = new Map(Object.entries(preflight.lastInputs))
  const texts =
    typed ?? new Map(inputs.map((each) => [each.name, last.get(each.name) ?? inputText(each, each.default)]))
  const refused = start.error?.problems?.filter(
    ({ field, fix }) => !field?.startsWith('inputs.') && fix !== 'repository',
  )
  const asks = needsConsent(preflight)
  const blocked = !moved && whyBlocked(preflight.problems, asks && !accept)
  const busy = start.isPending || move.isPending
  const paid = steps.filter((step) => works(step) && step.pays).length
  return (
    <Dialog
      title={title}
      description={t('A trial really runs these nodes. It leaves the workflow’s state as it is.')}
      onClose={onClose}
      onSubmit={() => (moved ? move.mutate(folder) : start.mutate())}
      submit={{
        label: moved ? t('Use this folder') : t('Start the trial'),
        icon: FlaskConical,
        autoFocus: inputProblems.length === 0,
        busy,
        disabled: blocked,
      }}
      footer={
        <p className="flex-1 text-muted">
          {steps.some((step) => works(step) && step.pays && step.repeats)
            ? t('A loop calls a model in every round.')
            : paid > 0
              ? plural(paid, '{{count}} node calls a model.', '{{count}} nodes call a model.')
              : t('No model is called.')}
        </p>
      }
    >
      <Problems
        problems={preflight.problems.length ? preflight.problems : (refused ?? [])}
        workflow={name}
        onLeave={onClose}
      />
      {start.error && !start.error.problems?.length && <Notice tone="danger">{start.error.message}</Notice>}
      <Steps heading={t('Will run')} steps={steps.filter(works)} />
      <Steps heading={t('Will not run')} steps={steps.filter((step) => !works(step))} />
      {inputs.map((input) => (
        <InputField
          key={input.name}
          input={input}
          text={texts.get(input.name) ?? ''}
          error={
            start.error ? said(inputProblems.find(({ field }) => field === `inputs.${input.name}`)?.message) : undefined
          }
          onChange={(text) => setTyped(new Map(texts).set(input.name, text))}
        />
      ))}
      {preflight.usesWorkspace && (
        <WorkspaceField
          folder={folder ?? preflight.workspace}
          error={move.error?.message}
          repository={Boolean(isolation)}
          hint={isolation ? undefined : t('A trial works in the real folder. The workflow remembers it.')}
          without={t('A folder that its trials share')}
          onChange={setFolder}
        />
      )}
      {isolation && <RepositoryOffer key={start.failureCount} folder={preflight.workspace} onMade={start.reset} />}
      {asks && <Consent preflight={preflight} accepted={accept} onChange={setAccept} />}
    </Dialog>
  )
}

function Steps({ heading, steps }: { heading: string; steps: service.TrialStep[] }) {
  const editor = useEditor()
  if (steps.length === 0) return null
  return (
    <section className="flex flex-col gap-1.5">
      <h3 className="text-xs font-medium">{heading}</h3>
      <ul
        aria-label={heading}
        tabIndex={steps.length > 5 ? 0 : undefined}
        className="max-h-64 divide-y overflow-y-auto rounded-lg border"
      >
        {steps.map((step) => {
          const node = editor.node(step.node) ?? { id: step.node, kind: '' }
          return (
            <li key={step.node} className="flex items-center gap-2.5 px-2.5 py-1.5">
              <KindTile kind={node.kind} />
              <div className="min-w-0 flex-1">
                <p className="truncate font-medium">{titleOf(node)}</p>
                <p className={step.stale && !works(step) ? 'text-xs text-warn' : 'text-xs text-muted'}>
                  {whyPlanned(step)}
                </p>
                {works(step) && step.repeats && <p className="text-xs text-warn">{howOften(step)}</p>}
              </div>
              {works(step) && <Effects step={step} />}
            </li>
          )
        })}
      </ul>
    </section>
  )
}

function Effects({ step: { pays, writes, sends, usage, costUsd } }: { step: service.TrialStep }) {
  const price = costUsd
    ? t('{{cost}} last time', { cost: formatCost(costUsd) })
    : t('{{tokens}} tokens last time', { tokens: formatCount(tokensOf(usage)) })
  return (
    <>
      {writes && <Badge tone="warn">{t('Changes files')}</Badge>}
      {sends && <Badge tone="warn">{t('Uses the network')}</Badge>}
      {pays && <Badge tone="accent">{usage.calls > 0 ? price : t('Calls a model')}</Badge>}
    </>
  )
}
