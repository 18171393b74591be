import { useEffect } from 'react'
import { type MenuItem, toast } from '@/ui'
import { useView } from '../board/useView'
import { type Action, actionsOf } from './actions'
import { useEditor } from './context'

const perform = async (action: Action) => action.run()
const onMac = navigator.userAgent.includes('Mac')

/** Gives an action as a menu's item, or as an icon button's props. */
export function useActions() {
  const actions = actionsOf(useEditor(), useView())
  const item = (name: keyof typeof actions) => {
    const action: Action = actions[name]
    const shortcut = action.keys?.[0]?.replace('Mod+', onMac ? '⌘' : 'Ctrl+')
    return {
      label: action.label,
      icon: action.icon,
      shortcut,
      onSelect: () => void perform(action).catch(toast.error),
    } satisfies MenuItem
  }
  const button = (name: keyof typeof actions) => {
    const { label, icon, shortcut, onSelect } = item(name)
    return { label, icon, tooltip: shortcut ? `${label} (${shortcut})` : label, onClick: onSelect }
  }
  return { item, button }
}

export function useShortcuts(): void {
  const editor = useEditor()
  const view = useView()
  useEffect(() => {
    const listen = (event: KeyboardEvent) => {
      const { target, key, ctrlKey, metaKey, shiftKey, altKey } = event
      if (!(target instanceof Element) || event.isComposing || altKey) return
      if (document.querySelector('.react-flow__node.dragging')) return
      if (target.closest('[role=dialog], [role=alertdialog], [role=menu], [role=listbox]')) return
      const pressed = `${ctrlKey || metaKey ? 'mod+' : ''}${shiftKey ? 'shift+' : ''}${key.toLowerCase()}`
      const action = Object.values<Action>(actionsOf(editor, view)).find(({ keys }) =>
        keys?.some((keys) => keys.toLowerCase() === pressed),
      )
      const typing = target.closest('input, textarea, [contenteditable], [role=combobox]')
      const copyingText = pressed === 'mod+c' && getSelection()?.isCollapsed === false
      if (!action || (typing && !action.inFields) || copyingText) return
      event.preventDefault()
      event.stopPropagation()
      perform(action).catch(toast.error)
    }
    addEventListener('keydown', listen, true)
    return () => removeEventListener('keydown', listen, true)
  }, [editor, view])
}
