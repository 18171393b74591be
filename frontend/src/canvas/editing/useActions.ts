import { asButton, asItem, useOffer } from '@/actions'
import { t } from '@/i18n'
import { useView } from '../board/useView'
import { actionsOf } from './actions'
import { useEditor, useEditorState } from './context'
import { selectedNode } from './selection'
import { useViewActions } from './views'

/** Gives an action as a menu's item, or as an icon button's props. */
export function useActions() {
  const actions = actionsOf(useEditor(), useView())
  type Name = keyof typeof actions
  return { item: (name: Name) => asItem(actions[name]), button: (name: Name) => asButton(actions[name]) }
}

/** The selected node, for buttons that act on it. They are not drawn again as its other fields are typed in. */
export function useActedOn() {
  const editor = useEditor()
  useEditorState(() => {
    const node = selectedNode(editor)
    return node && [node.id, node.kind, node.disabled, node.start].join()
  })
  return selectedNode(editor)
}

export function useShortcuts(): void {
  const editor = useEditor()
  const view = useView()
  const views = useViewActions()
  useOffer(t('Editor'), () => ({ ...views, ...actionsOf(editor, view) }), editor.store)
}
