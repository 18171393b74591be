import type { Text } from '@codemirror/state'

/** The last line of the list entry that starts on a line. */
export function endOfEntry(text: Text, start: number): number {
  const depth = text.line(start).text.search(/\S/)
  let end = start
  for (let number = start + 1; number <= text.lines; number++) {
    const indent = text.line(number).text.search(/\S/)
    if (indent > depth) end = number
    else if (indent >= 0) break
  }
  return end
}

/** The innermost node whose lines include that one. */
export function nodeAt(text: Text, starts: Record<string, number>, line: number): string | undefined {
  return Object.entries(starts)
    .filter(([, start]) => start > 0 && start <= line)
    .sort(([, a], [, b]) => b - a)
    .find(([, start]) => endOfEntry(text, start) >= line)?.[0]
}

/** The one replacement that turns a text into another, so that the cursor and the scrolling stay where they are. */
export function changeBetween(was: string, now: string) {
  const shorter = Math.min(was.length, now.length)
  let [head, tail] = [0, 0]
  while (head < shorter && was[head] === now[head]) head++
  while (tail < shorter - head && was.at(-1 - tail) === now.at(-1 - tail)) tail++
  return { from: head, to: was.length - tail, insert: now.slice(head, now.length - tail) }
}
