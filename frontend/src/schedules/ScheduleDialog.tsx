import { useMutation, useQuery } from '@tanstack/react-query'
import { useState } from 'react'
import { Runs, Schedules, type service, useWorkflows, type workflow, Workflows } from '@/api'
import { said, t } from '@/i18n'
import { Consent, needsConsent, whyBlocked } from '@/start/Consent'
import { InputField, inputText } from '@/start/InputField'
import { Problems } from '@/start/Problems'
import { WorkspaceField } from '@/start/WorkspaceField'
import { Combobox, Dialog, errorAt, ErrorState, Field, Notice, NumberInput } from '@/ui'
import type { Schedule } from './queries'
import { ConductFields, Preview, TimingFields } from './TimingFields'
import { useRule } from './useRule'

/** Without a node it is the workflow's schedule, which is added if it has none. */
export interface Subject {
  workflowId: string
  node?: string
  /** Set when it was opened to be switched on, and not just edited. */
  switchOn?: boolean
}

export function NewScheduleDialog({ onClose }: { onClose: () => void }) {
  const [workflowId, setWorkflowId] = useState('')
  const options = (useWorkflows().data ?? []).map(({ id, name }) => ({ value: id, label: name }))
  if (workflowId) return <ScheduleDialog workflowId={workflowId} switchOn onClose={onClose} />
  return (
    <Dialog size="sm" title={t('New schedule')} onClose={onClose}>
      <Field label={t('Workflow')} hint={options.length === 0 && t('Make a workflow first, under Workflows.')}>
        <Combobox value="" placeholder={t('Choose what to run')} options={options} onChange={setWorkflowId} />
      </Field>
    </Dialog>
  )
}

export function ScheduleDialog({ workflowId, node, switchOn, onClose }: Subject & { onClose: () => void }) {
  const { data, error, refetch } = useQuery({
    queryKey: ['workflows', workflowId, 'scheduling'],
    queryFn: () => Promise.all([Workflows.Get(workflowId), Runs.Preflight(workflowId), Schedules.List(workflowId)]),
    gcTime: 0,
    meta: { topics: ['providers', 'secrets', 'roles', 'settings'] },
  })
  if (data) {
    const [stored, preflight, list] = data
    const existing = list.find((each) => (node ? each.node === node : !each.webhook && !each.removed))
    return <Form {...{ stored, preflight, existing, switchOn, onClose }} />
  }
  return (
    error && (
      <Dialog title={t('Schedule')} onClose={onClose}>
        <ErrorState error={error} onRetry={refetch} />
      </Dialog>
    )
  )
}

interface FormProps {
  stored: service.Workflow
  preflight: service.Preflight
  existing?: Schedule
  switchOn?: boolean
  onClose: () => void
}

function Form({ stored, preflight, existing, switchOn, onClose }: FormProps) {
  const { name, inputs = [] } = stored.document!
  const webhook = existing?.webhook ?? false
  const [wasOn] = useState(existing?.enabled ?? false)
  const publishes = Boolean(switchOn) && !wasOn
  const rule = useRule(existing?.rule ?? {}, !webhook)
  const [typed, setTyped] = useState(new Map(Object.entries(existing?.inputs ?? {})))
  const [workspace, setWorkspace] = useState(existing?.workspace ?? preflight.workspace)
  const [daily, setDaily] = useState<workflow.Limits>(existing?.daily ?? {})
  const usualDaily = useQuery({ queryKey: ['default daily'], queryFn: Schedules.DefaultDaily }).data
  const [accept, setAccept] = useState(false)
  const usual = (input: workflow.Input) => inputText(input, input.default)

  const save = useMutation({
    async mutationFn() {
      // An input left at its default follows that, should it change.
      const given = [...typed].filter(([name, text]) => !inputs.some((one) => one.name === name && usual(one) === text))
      await Schedules.Save({
        workflow: stored.id,
        node: existing?.node ?? '',
        rule: webhook ? {} : await rule.read(),
        inputs: Object.fromEntries(given),
        workspace,
        daily,
        enabled: wasOn || publishes,
        accept,
      })
    },
    onSuccess: onClose,
  })
  const { error } = save
  const problems = publishes ? preflight.problems : []
  const asks = publishes && needsConsent(preflight)
  const refused = error?.problems ?? []
  const unplaced = refused.filter(({ field }) => !inputs.some((input) => field === `inputs.${input.name}`))
  const showsWorkspace = preflight.usesWorkspace || Boolean(existing?.workspace) || error?.field === 'workspace'
  const blocked = whyBlocked(problems, asks && !accept)
  const editRule: typeof rule.set = (change) => {
    rule.set(change)
    save.reset()
  }
  const limit = (field: 'costUsd' | 'tokens', label: string, hint: string) => (
    <Field label={label} hint={hint} error={errorAt(error, field)}>
      <NumberInput
        decimal={field === 'costUsd'}
        placeholder={usualDaily?.[field]?.toLocaleString('en')}
        value={daily[field]}
        onChange={(value) => setDaily({ ...daily, [field]: value })}
      />
    </Field>
  )

  return (
    <Dialog
      size={webhook ? 'md' : 'lg'}
      title={webhook ? t('Webhook of {{name}}', { name }) : t('Schedule {{name}}', { name })}
      description={publishes && t('It will run the workflow as it is now. Later edits wait until you update it.')}
      onClose={onClose}
      onSubmit={() => save.mutate()}
      submit={{ label: publishes ? t('Switch on') : t('Save'), busy: save.isPending, disabled: blocked }}
      footer={
        asks && !accept && <p className="flex-1 text-muted">{t('It needs your consent, at the end of this form.')}</p>
      }
    >
      <Problems problems={problems.length ? problems : unplaced} workflow={name} onLeave={onClose} />
      {error && !refused.length && !errorAt(error, 'cron', 'at', 'zone', 'workspace', 'costUsd', 'tokens') && (
        <Notice tone="danger">{error.message}</Notice>
      )}
      {!webhook && (
        <>
          <div className="grid grid-cols-[1fr_14rem] gap-4">
            <div className="flex min-w-0 flex-col gap-4">
              <TimingFields draft={rule.draft} set={editRule} error={rule.preview.error ?? error} />
            </div>
            <Preview preview={rule.preview.data} />
          </div>
          <ConductFields draft={rule.draft} set={editRule} />
        </>
      )}
      {webhook && inputs.length > 0 && (
        <p className="text-muted">
          {t('A request’s JSON gives the inputs. These stand in for any that it leaves out.')}
        </p>
      )}
      {inputs.map((input) => (
        <InputField
          key={input.name}
          input={webhook ? { ...input, default: input.default ?? null } : input}
          text={typed.get(input.name) ?? usual(input)}
          error={said(refused.find(({ field }) => field === `inputs.${input.name}`)?.message)}
          onChange={(text) => setTyped(new Map(typed).set(input.name, text))}
        />
      ))}
      {showsWorkspace && (
        <WorkspaceField
          folder={workspace}
          hint={t('The folder that its runs work in.')}
          error={errorAt(error, 'workspace')}
          onChange={setWorkspace}
        />
      )}
      <div className="grid grid-cols-2 gap-3">
        {limit('costUsd', t('US dollars a day'), t('Over the calls whose price is known.'))}
        {limit('tokens', t('Tokens a day'), t('Past either, it starts no more runs that day.'))}
      </div>
      {asks && <Consent preflight={preflight} accepted={accept} onChange={setAccept} />}
    </Dialog>
  )
}
