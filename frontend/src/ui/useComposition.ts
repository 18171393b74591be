import { type ChangeEvent, type ComponentProps, useState } from 'react'

interface Controlled<E> {
  value?: ComponentProps<'input'>['value']
  onChange?: (event: ChangeEvent<E, E>) => void
}

/**
 * Writing to a field breaks off what an input method is composing there. So until that ends, the field shows what was
 * typed, whatever its owner makes of it, such as by trimming it or by storing it a moment later.
 */
export function useComposition<E extends HTMLInputElement | HTMLTextAreaElement>({ value, onChange }: Controlled<E>) {
  const [composed, setComposed] = useState<string>()
  return {
    value: value === undefined ? undefined : (composed ?? value),
    onChange(event: ChangeEvent<E, E>) {
      setComposed((event.nativeEvent as InputEvent).isComposing ? event.target.value : undefined)
      onChange?.(event)
    },
    onCompositionEnd: () => setComposed(undefined),
  }
}
