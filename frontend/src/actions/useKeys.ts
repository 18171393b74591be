import { useEffect } from 'react'
import { toast } from '@/ui'
import { perform } from './action'
import { isPress } from './keys'
import { offered } from './offers'

export const isField = (element: Element | null) =>
  Boolean(element?.closest('input, textarea, [contenteditable], [role=combobox]'))

const popups = '[role=dialog], [role=alertdialog], [role=menu], [role=listbox]'

/** What opens over a page has the keyboard to itself, also once a click beside it has left nothing with the focus. */
export const isInPopup = (element: Element | null) =>
  Boolean(
    element === document.body ? document.querySelector(`[data-state=open]:is(${popups})`) : element?.closest(popups),
  )

function listen(event: KeyboardEvent) {
  const { target } = event
  if (!(target instanceof Element) || event.isComposing || isInPopup(target)) return
  if (document.querySelector('.react-flow__node.dragging')) return
  const copyingText = isPress('Mod+C', event) || isPress('Mod+X', event)
  if (copyingText && getSelection()?.isCollapsed === false) return
  const typing = isField(target)
  const action = offered().findLast(
    ({ keys, inFields, takesKey }) =>
      keys?.some((keys) => isPress(keys, event)) && (inFields || !typing) && (takesKey?.(event) ?? true),
  )
  if (!action) return
  event.preventDefault()
  event.stopPropagation()
  // Those that work everywhere open or switch something, which a held key must not do over and over.
  if (event.repeat && action.inFields) return
  if (!action.disabled) void perform(action, event)
  else if (typeof action.disabled === 'string' && !event.repeat) toast.error(new Error(action.disabled))
}

export function useKeys(): void {
  useEffect(() => {
    addEventListener('keydown', listen, true)
    return () => removeEventListener('keydown', listen, true)
  }, [])
}
