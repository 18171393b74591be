import { Workflow } from 'lucide-react'
import { useWorkflows, type workflow } from '@/api'
import { t } from '@/i18n'
import { navigate } from '@/router'
import { Combobox, Field, TextButton } from '@/ui'
import { CodeInput } from '../code/CodeInput'
import { useEditor } from '../editing/context'
import { Main } from '../inspector/layout'
import { useErrorAt, useNode, useScope } from '../inspector/subject'
import { looseValue, textOf, useDraft } from '../inspector/useDraft'
import { type Kind, textOr } from './kind'

export const workflowKind: Kind = {
  name: 'workflow',
  icon: Workflow,
  group: 'work',
  label: () => t('Sub-workflow'),
  hint: () => t('Runs another workflow, and gives its result.'),
  words: 'call',
  summary: (node) => textOr(node.workflow, t('No workflow chosen')),
  Fields,
  opens: 'workflow',
}

function Fields() {
  const { id } = useEditor()
  const [node, set] = useNode()
  const errorAt = useErrorAt()
  const others = useWorkflows().data?.filter((other) => other.id !== id) ?? []
  const callee = others.find(({ name }) => name === node.workflow)
  const declared = callee?.inputs ?? []
  const strays = Object.keys(node.with ?? {}).filter((key) => !declared.some(({ name }) => name === key))
  const open = callee && (
    <TextButton onClick={() => navigate({ page: 'workflows', name: callee.name })}>{t('Open it')}</TextButton>
  )
  return (
    <Main>
      <Field label={t('Workflow')} error={errorAt('workflow', 'with')} action={open}>
        <Combobox
          placeholder={t('Choose a workflow')}
          options={others.map(({ name, description }) => ({ value: name, label: name, hint: description }))}
          value={node.workflow ?? ''}
          onChange={(workflow) => set({ workflow })}
        />
      </Field>
      {declared.map((input) => (
        <Argument key={input.name} input={input} />
      ))}
      {strays.map((name) => (
        <Argument
          key={name}
          input={{ name, description: t('That workflow has no such input. Empty this to remove it.') }}
        />
      ))}
    </Main>
  )
}

function Argument({ input: { name, type = 'string', description, default: usual } }: { input: workflow.Input }) {
  const [node, set] = useNode()
  const [text, setDraft] = useDraft(node.with?.[name], textOf)
  const change = (text: string) => {
    const value = type === 'string' ? text || undefined : looseValue(text)
    const given = Object.entries({ ...node.with, [name]: value }).filter(([, value]) => value !== undefined)
    setDraft(text, value)
    set({ with: given.length > 0 ? Object.fromEntries(given) : undefined })
  }
  return (
    <Field label={name} hint={description}>
      <CodeInput
        label={name}
        language="text"
        lines={[1, 8]}
        placeholder={usual === undefined ? t('Required') : textOf(usual)}
        scope={useScope()}
        value={text}
        onChange={change}
      />
    </Field>
  )
}
