import { FolderOpen, X } from 'lucide-react'
import { desktop, usePreferences, type workflow, Workflows } from '@/api'
import { t } from '@/i18n'
import { Button, Field, IconButton, Input, NumberInput, Textarea, toast } from '@/ui'
import { KindTile } from '../board/Card'
import { useDocument, useEditor } from '../editing/context'
import { patched } from '../graph/nodes'
import { Inputs } from './Inputs'
import { WorkflowIsolation } from './Isolation'
import { Hint, Main, Pair, Section } from './layout'
import { LooseProblems } from './LooseProblems'
import { OwnRoles } from './OwnRoles'
import { State } from './State'
import { useErrorAt } from './subject'
import { UndeclaredInputs } from './UndeclaredInputs'

export function WorkflowInspector({ workspace }: { workspace: string }) {
  const editor = useEditor()
  const description = useDocument((document) => document.description ?? '')
  const inputs = useDocument((document) => document.inputs?.length)
  const roles = useDocument((document) => document.roles?.length)
  const isEmpty = useDocument((document) => document.nodes.length === 0)
  return (
    <>
      <div className="flex h-12 shrink-0 items-center gap-2 border-b px-4">
        <KindTile kind="workflow" />
        <h2 className="font-semibold">{t('This workflow')}</h2>
      </div>
      <div className="flex-1 overflow-y-auto">
        <LooseProblems node="" fields={isEmpty ? [] : ['name', 'nodes', 'troupe']} />
        <Main>
          <Field label={t('Description')}>
            <Textarea
              rows={3}
              placeholder={t('What is it for?')}
              value={description}
              onChange={({ target }) => editor.edit({ description: target.value }, 'description')}
            />
          </Field>
          <Workspace folder={workspace} />
          <WorkflowIsolation />
        </Main>
        <Section title={t('Inputs')} fields={['inputs']} count={inputs} open>
          <UndeclaredInputs />
          <Inputs />
        </Section>
        <Section title={t('Its own roles')} fields={['roles']} count={roles}>
          <OwnRoles />
        </Section>
        <Section title={t('Limits')} fields={['limits', 'maxRetries']}>
          <Limits />
        </Section>
        <Section title={t('What it remembers')}>
          <State />
        </Section>
      </div>
    </>
  )
}

function Workspace({ folder }: { folder: string }) {
  const { id } = useEditor()
  const isolated = useDocument((document) => document.isolation)
  const choose = async () => {
    const picked = await desktop.pickFolder(t('The folder that this workflow works in'))
    if (picked) await Workflows.SetWorkspace(id, picked)
  }
  return (
    <div role="group" aria-label={t('Workspace')} className="flex flex-col gap-1.5">
      <span className="text-xs font-medium">{t('Workspace')}</span>
      <div className="flex gap-1">
        <Button
          icon={FolderOpen}
          tooltip={folder}
          className="min-w-0 flex-1 justify-start font-normal"
          onClick={() => choose().catch(toast.error)}
        >
          <span className="truncate">{folder || t('Choose a folder…')}</span>
        </Button>
        {folder && (
          <IconButton
            icon={X}
            label={t('Forget the folder')}
            onClick={() => Workflows.SetWorkspace(id, '').catch(toast.error)}
          />
        )}
      </div>
      <Hint>
        {isolated
          ? t('The git repository that each run’s branch is cut from.')
          : folder
            ? t('Agents and checks work in this folder.')
            : t('Without one, each run gets an empty folder.')}
      </Hint>
    </div>
  )
}

function Limits() {
  const editor = useEditor()
  const limits = useDocument((document) => document.limits) ?? {}
  const maxRetries = useDocument((document) => document.maxRetries)
  const usual: workflow.Limits = usePreferences().data?.budget ?? {}
  const errorAt = useErrorAt()
  const set = (patch: workflow.Limits) => {
    const next = patched(limits, patch)
    editor.edit({ limits: Object.keys(next).length > 0 ? next : undefined }, `limits ${Object.keys(patch).join()}`)
  }
  const numbers = [
    ['tokens', t('Tokens')],
    ['costUsd', t('Cost in US dollars')],
    ['calls', t('Model calls')],
    ['rework', t('Reworks')],
  ] as const
  return (
    <>
      <Pair>
        {numbers.map(([name, label]) => (
          <Field key={name} label={label} error={errorAt(`limits.${name}`)}>
            <NumberInput
              decimal={name === 'costUsd'}
              placeholder={usual[name]?.toLocaleString()}
              value={limits[name]}
              onChange={(value) => set({ [name]: value })}
            />
          </Field>
        ))}
        <Field label={t('Working time')} error={errorAt('limits.time')}>
          <Input
            placeholder={usual.time}
            value={limits.time ?? ''}
            onChange={({ target }) => set({ time: target.value.trim() })}
          />
        </Field>
        <Field label={t('Retries')} error={errorAt('maxRetries')}>
          <NumberInput
            max={2}
            placeholder="2"
            value={maxRetries}
            onChange={(maxRetries) => editor.edit({ maxRetries }, 'maxRetries')}
          />
        </Field>
      </Pair>
      <Hint>{t('For one run. An empty field takes the default from Settings.')}</Hint>
    </>
  )
}
