import { Layers } from 'lucide-react'
import { memo } from 'react'
import { t, useLanguage } from '@/i18n'
import { Button, EmptyState } from '@/ui'
import { CodeEditor } from '../code/CodeEditor'
import { CodeEditorContext } from '../code/CodeInput'
import { useActions } from '../editing/useActions'
import { useDocument, useEditorState } from '../editing/context'
import { indexOf } from '../graph/nodes'
import { NodeInspector } from './NodeInspector'
import { SubjectContext } from './subject'
import { WorkflowInspector } from './WorkflowInspector'

export const Inspector = memo(function Inspector({ workspace }: { workspace: string }) {
  useLanguage()
  const selected = useEditorState((state) => state.selected)
  const [id = ''] = selected
  const node = useDocument(({ nodes }) => indexOf(nodes).get(id)?.node)
  return (
    <aside aria-label={t('Inspector')} className="flex w-[340px] shrink-0 flex-col border-l bg-surface">
      <CodeEditorContext value={CodeEditor}>
        {selected.size > 1 ? (
          <Several count={selected.size} />
        ) : node ? (
          <SubjectContext key={id} value={node}>
            <NodeInspector />
          </SubjectContext>
        ) : (
          <WorkflowInspector workspace={workspace} />
        )}
      </CodeEditorContext>
    </aside>
  )
})

function Several({ count }: { count: number }) {
  const { button } = useActions()
  const actions = [button('duplicate'), button('remove')].map(({ label, ...rest }) => (
    <Button key={label} {...rest}>
      {label}
    </Button>
  ))
  return (
    <EmptyState icon={Layers} title={t('{{nodes}} nodes selected', { nodes: count })} action={actions}>
      {t('Drag one to move them all.')}
    </EmptyState>
  )
}
