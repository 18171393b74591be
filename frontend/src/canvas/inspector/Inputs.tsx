import type { workflow } from '@/api'
import { t } from '@/i18n'
import { Checkbox, Field, Input, Select, toast } from '@/ui'
import { CodeEditor } from '../code/CodeEditor'
import { useDocument, useEditor } from '../editing/context'
import { freeId, patched } from '../graph/nodes'
import { NameInput, Rows } from './lists'
import { useErrorAt } from './subject'
import { looseValue, textOf, useDraft } from './useDraft'

const blankDefaults: Record<string, unknown> = { string: '', number: 0, boolean: false, json: null }

export function Inputs() {
  const editor = useEditor()
  const inputs = useDocument((document) => document.inputs) ?? []
  return (
    <Rows
      label={t('Asked for when a run starts')}
      addLabel={t('Add an input')}
      hint={t('Nodes read one as {{example}}.', { example: `{{ inputs.${inputs[0]?.name ?? 'topic'} }}` })}
      error={useErrorAt()('inputs')}
      items={inputs}
      onAdd={() =>
        editor.edit({ inputs: [...inputs, { name: freeId(new Set(inputs.map(({ name }) => name)), 'topic') }] })
      }
      onRemove={(index) => editor.edit({ inputs: inputs.toSpliced(index, 1) })}
    >
      {(input, index) => (
        <InputRow
          input={input}
          onChange={(patch) =>
            editor.edit(
              { inputs: inputs.with(index, patched(input, patch, 'default')) },
              `input ${index} ${Object.keys(patch).join()}`,
            )
          }
        />
      )}
    </Rows>
  )
}

function InputRow({ input, onChange }: { input: workflow.Input; onChange: (patch: Partial<workflow.Input>) => void }) {
  const editor = useEditor()
  const { type = 'string' } = input
  const optional = input.default !== undefined
  const [text, setDraft] = useDraft(input.default, textOf)
  const read = (text: string, type: string) => (type === 'string' ? text : (looseValue(text) ?? blankDefaults[type]))
  const types = [
    { value: 'string', label: t('Text') },
    { value: 'number', label: t('Number') },
    { value: 'boolean', label: t('Yes or no') },
    { value: 'json', label: 'JSON' },
  ]
  return (
    <div className="flex flex-col gap-2 rounded-lg border p-2">
      <div className="grid grid-cols-[3fr_2fr] gap-2">
        <NameInput
          aria-label={t('Name')}
          className="font-mono text-xs"
          value={input.name}
          onFocus={({ target }) => target.select()}
          onCommit={(name) => editor.renameInput(input.name, name).catch(toast.error)}
        />
        <Select
          aria-label={t('Type')}
          options={types}
          value={type}
          onChange={(type) =>
            onChange({ type: type === 'string' ? undefined : type, default: optional ? read(text, type) : undefined })
          }
        />
      </div>
      <Input
        aria-label={t('Description of {{name}}', { name: input.name })}
        placeholder={t('Description')}
        value={input.description ?? ''}
        onChange={({ target }) => onChange({ description: target.value })}
      />
      <Checkbox
        label={t('Required')}
        checked={!optional}
        onChange={(required) => onChange({ default: required ? undefined : blankDefaults[type] })}
      />
      {optional && (
        <Field label={t('Default')}>
          {type === 'boolean' ? (
            <Select
              options={[
                { value: 'true', label: t('Yes') },
                { value: 'false', label: t('No') },
              ]}
              value={text}
              onChange={(text) => onChange({ default: text === 'true' })}
            />
          ) : (
            <CodeEditor
              label={t('Default')}
              language={type === 'json' ? 'json' : 'text'}
              lines={[1, 6]}
              value={text}
              onChange={(text) => {
                setDraft(text, read(text, type))
                onChange({ default: read(text, type) })
              }}
            />
          )}
        </Field>
      )}
    </div>
  )
}
