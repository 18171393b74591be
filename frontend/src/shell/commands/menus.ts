import type { MenuName } from '@/actions/action'
import { onMac, partsOf } from '@/actions/keys'
import { type Offered, offered } from '@/actions/offers'
import { isField, isInPopup } from '@/actions/useKeys'
import type { menubar } from '@/api'
import { t } from '@/i18n'
import { textActions } from './text'

export type Listed = Omit<Offered, 'icon'>

/** Undo, copy and the like go to the text that has the focus, or else to the page. */
function editing(actions: Listed[]): Listed[] {
  const inText = isField(document.activeElement)
  const textSelected = getSelection()?.isCollapsed === false
  return Object.entries(textActions()).map(([name, text]): Listed => {
    const listed = { ...text, id: name, name, title: '', menu: 'edit' } as const
    if (inText || (name === 'copy' && textSelected)) return listed
    const own = actions.findLast((action) => action.name === name)
    return own ? { ...listed, disabled: own.disabled, run: own.run } : { ...listed, disabled: true }
  })
}

/** What the menus hold now. */
export function listed(): Listed[] {
  const covered = isInPopup(document.activeElement)
  const actions = offered().map((action) =>
    covered && action.name !== 'quit' ? { ...action, disabled: true } : action,
  )
  const text = textActions()
  const isQuit = ({ name }: Listed) => name === 'quit'
  // A Mac's own Edit menu serves text, and must keep these keys.
  const first = onMac
    ? actions.filter(({ name }) => name in text).map((action) => ({ ...action, keys: undefined }))
    : editing(actions)
  return [...first, ...actions.filter((action) => !(action.name in text) && !isQuit(action)), ...actions.filter(isQuit)]
}

function keyNames(keys: string) {
  const { key, mod, alt, shift } = partsOf(keys)
  return [mod && 'Mod', alt && 'Alt', shift && 'Shift', key].filter((name) => name !== false)
}

export function menusOf(actions: Listed[]): menubar.Menu[] {
  const headings: Record<MenuName, string> = {
    file: t('File'),
    edit: onMac ? t('Canvas') : t('Edit'),
    view: t('View'),
    go: t('Go'),
    run: t('Run'),
    help: t('Help'),
  }
  const menus = Object.entries(headings).map(([name, label]) => ({
    label,
    items: actions
      .filter(({ menu }) => menu === name)
      .map(({ id, label, title, keys, disabled, checked, startsGroup }, place, all) => ({
        id,
        label,
        checked,
        keys: keys?.[0] ? keyNames(keys[0]) : undefined,
        disabled: Boolean(disabled),
        startsGroup: place > 0 && (startsGroup || title !== all[place - 1]?.title),
      })),
  }))
  return menus.filter(({ items }) => items.length > 0)
}
