/**
 * Reads a number as people type it, in an input method's full-width forms too.
 * A comma groups thousands where it can, and is otherwise the decimal point.
 */
export function readNumber(typed: string): number | undefined {
  const text = typed.normalize('NFKC').replace('。', '.').replace(/[\s_]/g, '')
  if (text === '') return undefined
  return Number(/^[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(text) ? text.replaceAll(',', '') : text.replace(',', '.'))
}

export function showNumber(value: number | null | undefined): string {
  return value != null && value >= 10_000
    ? value.toLocaleString('en', { maximumFractionDigits: 6 })
    : String(value ?? '')
}
