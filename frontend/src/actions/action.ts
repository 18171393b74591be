import { Keyboard, type LucideIcon } from 'lucide-react'
import { type MenuItem, toast } from '@/ui'
import { keysText } from './keys'

export type MenuName = 'file' | 'edit' | 'view' | 'go' | 'run' | 'help'

/** Something a person can do. Its keys, the palette, the window's menus and the shortcut sheet all come from this. */
export interface Action {
  label: string
  icon: LucideIcon
  /** Such as `Mod+Shift+Z`, `Alt+ArrowUp` or `?`. The first is the one shown. Mod is Ctrl, or ⌘ on a Mac. */
  keys?: string[]
  /** Its keys work while typing, too. */
  inFields?: boolean
  /** Asked at each press. When it says no, the key is left to the browser or to another listener. */
  takesKey?: (event: KeyboardEvent) => boolean
  /** The window's menu that lists it. */
  menu?: MenuName
  /** In its menu, a line parts it from the action before. */
  startsGroup?: boolean
  /** A string is the reason. */
  disabled?: boolean | string
  /** For a switch, or one of several choices. */
  checked?: boolean
  /** More words that find it in the palette. */
  keywords?: string
  /** Left out of the palette. */
  keysOnly?: boolean
  /** It gets the event when a key calls it. */
  run: (event?: KeyboardEvent) => unknown
}

export type Table = Record<string, Action>

/** Keys that a control takes by itself, to be listed in the sheet. */
export const listed = (label: string, ...keys: string[]): Action => ({
  label,
  keys,
  icon: Keyboard,
  keysOnly: true,
  takesKey: () => false,
  run() {},
})

export async function perform({ run }: Pick<Action, 'run'>, event?: KeyboardEvent): Promise<void> {
  try {
    await run(event)
  } catch (error) {
    toast.error(error)
  }
}

const shortcutOf = ({ keys }: Action) => keys?.[0] && keysText(keys[0])

export function asItem(action: Action) {
  const { label, icon, disabled } = action
  return {
    label,
    icon,
    disabled,
    shortcut: shortcutOf(action),
    onSelect: () => void perform(action),
  } satisfies MenuItem
}

/** The props of an `IconButton`. */
export function asButton(action: Action) {
  const { label, icon, disabled, shortcut, onSelect } = asItem(action)
  return { label, icon, disabled, tooltip: shortcut ? `${label} (${shortcut})` : label, onClick: onSelect }
}
