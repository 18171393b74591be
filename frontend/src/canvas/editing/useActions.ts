import { asButton, asItem, useOffer } from '@/actions'
import { t } from '@/i18n'
import { useView } from '../board/useView'
import { actionsOf } from './actions'
import { useEditor } from './context'
import { useViewActions } from './views'

/** Gives an action as a menu's item, or as an icon button's props. */
export function useActions() {
  const actions = actionsOf(useEditor(), useView())
  type Name = keyof typeof actions
  return { item: (name: Name) => asItem(actions[name]), button: (name: Name) => asButton(actions[name]) }
}

export function useShortcuts(): void {
  const editor = useEditor()
  const view = useView()
  const views = useViewActions()
  useOffer(t('Editor'), () => ({ ...views, ...actionsOf(editor, view) }), editor.store)
}
