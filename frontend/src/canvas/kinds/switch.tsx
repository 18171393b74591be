import { GitFork } from 'lucide-react'
import { t } from '@/i18n'
import { toast } from '@/ui'
import { useEditor } from '../editing/context'
import { freeId, mapNodes, patched } from '../graph/nodes'
import type { Node } from '../graph/types'
import { CodeField } from '../inspector/fields'
import { Main } from '../inspector/layout'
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
  ports: ({ cases = [] }) => [...new Set([...cases, 'default'])].filter(Boolean),
}

/** Renames a case or, with no new name, removes it. Its wires follow. */
export function replaceCase(nodes: Node[], id: string, was: string, name?: string): Node[] {
  const replace = (list: string[], prefix = '') =>
    list.flatMap((item) => (item !== prefix + was ? item : name ? prefix + name : []))
  return mapNodes(nodes, (node) => {
    if (node.id === id) return patched(node, { cases: replace(node.cases ?? []) })
    if (!node.dependsOn?.includes(`${id}.${was}`)) return node
    return patched(node, { dependsOn: replace(node.dependsOn, `${id}.`) })
  })
}

function Fields() {
  const editor = useEditor()
  const [{ id, cases = [] }, set] = useNode()
  const rename = (was: string, name: string) => {
    if (name === 'default' || cases.includes(name)) toast.error(t('There is already a port {{name}}.', { name }))
    else editor.editNodes((nodes) => replaceCase(nodes, id, was, name))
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
        onRemove={(index) => editor.editNodes((nodes) => replaceCase(nodes, id, cases[index] ?? ''))}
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
