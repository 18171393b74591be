const fields = 'input, textarea, [contenteditable=true], [role=combobox]'
const parts =
  'nav, header, aside, section[aria-label]:not(aside div *), form[aria-label], [role=region], .react-flow, [data-start]'

let lastUsed: 'keys' | 'pointer' | undefined
export const keysInUse = () => lastUsed === 'keys'

/** True while nothing on the page has the focus, or only the link that led to it. */
export const isFocusFree = () => Boolean(document.activeElement?.matches('body, main, #rail a'))

/** Anything can be focused this way, and becomes no stop for Tab by it. */
function focus(element: HTMLElement) {
  if (element.tabIndex < 0 && !element.hasAttribute('tabindex')) {
    element.tabIndex = -1
    element.addEventListener('focusout', () => document.hasFocus() && element.removeAttribute('tabindex'))
  }
  element.focus({ preventScroll: true, focusVisible: keysInUse() })
}

/** Props for the element where the keyboard starts on a page. */
export const pageStart = {
  'data-start': '',
  ref(element: HTMLElement | null) {
    if (element && lastUsed !== 'pointer' && isFocusFree()) focus(element)
  },
}

const isUsable = (element: HTMLElement) => element.getClientRects().length > 0 && !element.closest('[inert], :disabled')
const within = (root: ParentNode, selector: string) =>
  [...root.querySelectorAll<HTMLElement>(selector)].filter(isUsable)

/** Where the keyboard arrives in a part of the window. */
function entryOf(part: HTMLElement): HTMLElement | undefined {
  if (part.matches('[data-start]')) return part
  const stops = within(part, `a[href], button, summary, [tabindex], ${fields}`).filter(
    (stop) => stop.tabIndex >= 0 || stop.isContentEditable,
  )
  const wanted = part.matches('header') ? undefined : `[data-start], [aria-current], ${fields}`
  return stops.find((stop) => wanted && stop.matches(wanted)) ?? stops[0]
}

/** Goes round the rail, the page's header and panels, the assistant and the notifications. */
export function focusNextPart(way: 1 | -1): void {
  const all = within(document, parts)
  const here = all.findLastIndex((part) => part.contains(document.activeElement))
  const others = [...all.slice(here + 1), ...all.slice(0, Math.max(here, 0))]
  if (way < 0) others.reverse()
  const own = all[here] && entryOf(all[here])
  const next = others.map(entryOf).find((entry) => entry && entry !== own)
  if (!next) return
  focus(next)
  next.scrollIntoView({ block: 'nearest' })
}

/** An element and those around it, from the inside, each with its place in its parent. */
type Trail = { element: HTMLElement; parent: HTMLElement; place: number }[]

function trailOf(element: HTMLElement): Trail {
  const parent = element.parentElement
  return parent ? [{ element, parent, place: [...parent.children].indexOf(element) }, ...trailOf(parent)] : []
}

/** What stands where the focus was: a field drawn in its place, or else the next row, never a button in it. */
function heirOf(trail: Trail): Element | null | undefined {
  const gone = trail.filter(({ element }) => !element.isConnected).reverse()
  const [outermost] = gone
  if (!outermost?.parent.closest('main *, aside, [role=dialog]')) return undefined
  if (outermost.element.matches(parts)) return undefined
  const twin = gone.reduce<Element | undefined>((parent, { place }) => parent?.children[place], outermost.parent)
  if (twin?.matches(fields)) return twin
  const { element, parent, place } = outermost
  if (element.matches('li, tr, article')) return parent.children[place] ?? parent.lastElementChild ?? parent
  return gone.some(({ element }) => element.matches(parts)) ? undefined : parent
}

/** For someone at the keyboard, finds the focus a new place when what had it is gone. */
export function keepFocus(): void {
  let trail: Trail = []
  let onPage: Trail = []
  let timer: ReturnType<typeof setTimeout>
  const mend = () => {
    if (!keysInUse() || document.activeElement !== document.body) return
    const earlier = onPage[0]?.element
    const heirs = [heirOf(trail), earlier, heirOf(onPage), ...within(document, '[data-start], main').reverse()]
    const heir = heirs.find((each) => each instanceof HTMLElement && isUsable(each))
    if (heir instanceof HTMLElement) focus(heir)
  }
  // A dialog or a menu that closes hands the focus on by itself, a moment later.
  const mendSoon = () => {
    clearTimeout(timer)
    timer = setTimeout(mend, 20)
  }
  // No event tells of the removal of what has the focus.
  const removals = new MutationObserver(() => trail[0]?.element.isConnected || mendSoon())
  addEventListener('focusin', ({ target }) => {
    if (!(target instanceof HTMLElement)) return
    trail = trailOf(target)
    if (target.closest('main *')) onPage = trail
    removals.disconnect()
    for (const { parent } of trail) removals.observe(parent, { childList: true })
  })
  addEventListener('focusout', mendSoon)
  addEventListener('keydown', () => (lastUsed = 'keys'), true)
  addEventListener('pointerdown', () => (lastUsed = 'pointer'), true)
}
