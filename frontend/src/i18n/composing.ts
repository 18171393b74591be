/**
 * While an input method composes, Enter picks a candidate and Escape drops one, so no handler may hear those keys.
 * WebKit sends the key that ends a composition after `compositionend`, marked only by the code 229.
 */
export function leaveKeysToInputMethod(): void {
  const guard = (event: KeyboardEvent) => {
    if (event.isComposing || event.keyCode === 229) event.stopImmediatePropagation()
  }
  // The first listener on the window's way down comes before React's, Radix's and CodeMirror's.
  addEventListener('keydown', guard, { capture: true })
}
