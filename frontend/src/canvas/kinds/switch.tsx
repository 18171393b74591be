import { GitFork } from 'lucide-react'
import { t } from '@/i18n'
import { toast } from '@/ui'
import { useEditor } from '../editing/context'
import { freeId } from '../graph/nodes'
import { removeCase, renameCase } from '../graph/wires'
import { CodeField, Main } from '../inspector/fields'
import { NameInput, Rows } from '../inspector/lists'
import { useErrorAt, useNode } from '../inspector/subject'
import { codeOr, type Kind } from './kind'

export const switchKind: Kind = {
  name: 'switch',
  icon: GitFork,
  group: 'flow',
  label: () => t('Switch'),
  hint: () => t('Goes one of several ways, by a value.'),
  words: 'branch route',
  fresh: { select: 'input', cases: ['first', 'second'] },
  summary: (node) => codeOr(node.select, t('No value yet')),
  scripted: true,
  Fields,
}

function Fields() {
  const editor = useEditor()
  const [{ id, cases = [] }, set] = useNode()
  const rename = (was: string, name: string) => {
    if (name === 'default' || cases.includes(name)) toast.error(t('There is already a port {{name}}.', { name }))
    else editor.editNodes((nodes) => renameCase(nodes, id, was, name))
  }
  return (
    <Main>
      <CodeField
        name="select"
        language="expression"
        label={t('Value')}
        placeholder="input.priority"
        hint={t('JavaScript that gives the case to take.')}
      />
      <Rows
        label={t('Cases')}
        addLabel={t('Add a case')}
        hint={t('Each is a port. Any other value leaves by default.')}
        error={useErrorAt()('cases')}
        items={cases}
        onAdd={() => set({ cases: [...cases, freeId(new Set(cases), 'case')] })}
        onRemove={(index) => editor.editNodes((nodes) => removeCase(nodes, id, cases[index] ?? ''))}
      >
        {(name, index) => (
          <NameInput
            aria-label={t('Case {{number}}', { number: index + 1 })}
            value={name}
            onFocus={({ target }) => target.select()}
            onCommit={(to) => rename(name, to)}
          />
        )}
      </Rows>
    </Main>
  )
}
