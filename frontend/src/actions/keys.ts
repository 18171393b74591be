export const onMac = 'navigator' in globalThis && navigator.userAgent.includes('Mac')

/** `Mod+Shift+Z` gives Z, and `Mod++` gives the plus sign. */
export function partsOf(keys: string) {
  const parts = keys.split(/\+(?!$)/)
  return { key: parts.at(-1)!, mod: parts.includes('Mod'), shift: parts.includes('Shift'), alt: parts.includes('Alt') }
}

type Press = Pick<KeyboardEvent, 'key' | 'code' | 'ctrlKey' | 'metaKey' | 'shiftKey' | 'altKey'>

export function isPress(keys: string, press: Press, mac = onMac): boolean {
  const { key, mod, shift, alt } = partsOf(keys)
  const [modKey, otherKey] = mac ? [press.metaKey, press.ctrlKey] : [press.ctrlKey, press.metaKey]
  if (mod !== modKey || otherKey || alt !== press.altKey) return false
  // Which signs need Shift differs between keyboards.
  if (/^[^a-z\d]$/i.test(key) && !shift) return press.key === key
  if (shift !== press.shiftKey) return false
  if (press.key.toLowerCase() === key.toLowerCase() || (key === 'Space' && press.key === ' ')) return true
  // Shift, Option or a keyboard in another script changes what a key types, so then its place counts.
  if (/^\d$/.test(key)) return press.code === `Digit${key}`
  return press.code === `Key${key.toUpperCase()}` && !/^[ -~]$/.test(press.key)
}

const arrows = { ArrowUp: '↑', ArrowDown: '↓', ArrowLeft: '←', ArrowRight: '→' }
const macCaps = { Enter: '↩', Backspace: '⌫', Delete: '⌦' }
const caps: Record<string, string> = { ...arrows, Escape: 'Esc', ...(onMac && macCaps) }

/** What is printed on each of the keys. */
export function capsOf(keys: string): string[] {
  const { key, mod, shift, alt } = partsOf(keys)
  const held = onMac ? [alt && '⌥', shift && '⇧', mod && '⌘'] : [mod && 'Ctrl', alt && 'Alt', shift && 'Shift']
  return [...held.filter((cap) => cap !== false), caps[key] ?? key]
}

export const keysText = (keys: string) => capsOf(keys).join(onMac ? '' : '+')
