/** Parsing more than this at once would hold the page up. */
const mostParsed = 40_000

/** Where a page of Markdown can end: at a blank line outside any code block. With no such place, where it began. */
export function pageEnd(text: string, from: number): number {
  if (text.length - from <= mostParsed) return text.length
  let [end, fence] = [0, '']
  for (const { 1: mark, index } of text.slice(from, from + mostParsed).matchAll(/^ *(`{3,}|~{3,})|\n\r?\n/gm)) {
    if (mark) fence = !fence ? mark : mark.startsWith(fence) ? '' : fence
    else if (!fence) end = index
  }
  return from + end
}
