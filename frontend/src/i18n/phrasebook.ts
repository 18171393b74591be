/**
 * Translates a message of Go's by finding the format that made it. In a translation, argument 1 is written as
 *
 *     {1}    as it is: a name, a path, a user's or a model's text
 *     {1*}   a message of its own, if it is one
 *     {1!}   a message of its own, or else this is not the format
 *     {1,}   a piece, such as "a list", if it is one, and otherwise a list of keywords
 *     {1#}   a piece or a figure, or else this is not the format
 */
export type Phrasebook = (message: string) => string
export type Entries = [format: string, translation: string][]

interface Phrase {
  /** What stands before, between and after the verbs. */
  literals: string[]
  verbs: string[]
  modes: string[]
  translation: string
  /** Whether a full stop at the message's end belongs to the format or to its last argument. */
  ownsStop: boolean
  weight: number
}

const gap = /\{(\d)([*!,#]?)\}/g
const quotation = /"[^"]*"|“[^”]*”/g
const shapes: Record<string, RegExp> = { '%d': /^-?\d+$/, '%q': /^"([^"\\]|\\.)*"$/ }
/** Text that is full of separators has very many readings. What is not read within this much work stays as it is. */
const mostTries = 2000

function phraseOf([format, translation]: Entries[number]): Phrase {
  // A format such as "; did you mean %s?" is appended to another message, whose last argument must not swallow it.
  if (/^[;, ]/.test(format)) {
    const shifted = translation.replace(gap, (_, n: string, mode: string) => `{${Number(n) + 1}${mode}}`)
    return { ...phraseOf([`%s${format}`, `{1!}${shifted}`]), weight: 1000 + format.length }
  }
  const literals = format.split(/%[sqd]/)
  const modes: string[] = []
  for (const [, n, mode = ''] of translation.matchAll(gap)) modes[Number(n) - 1] = mode
  const ownsStop = format.endsWith('.') || (format.endsWith('%s') && translation.endsWith('}'))
  const verbs = format.match(/%[sqd]/g) ?? []
  return { literals, verbs, modes, translation, ownsStop, weight: literals.join('').length }
}

const phrasesOf = (entries: Entries) =>
  entries
    .filter(([, translation]) => translation)
    .map(phraseOf)
    .sort((a, b) => b.weight - a.weight)

/** Go capitalises a phrase that stands alone. */
const opens = (text: string, literal: string) =>
  !literal ||
  ((text[0] === literal[0] || text[0] === literal[0]?.toUpperCase()) && text.startsWith(literal.slice(1), 1))

/** Whether a text runs on from one message into the next. */
const spansMessages = (text: string) => /[.:] /.test(text.replace(quotation, ''))

/** The space that sets a keyword apart is not wanted beside a Chinese piece. */
function filled({ translation }: Phrase, found: string[]): string {
  return translation.replace(
    /( ?)\{(\d)([*!,#]?)\}( ?)/g,
    (_, before: string, n: string, mode: string, after: string) => {
      const text = found[Number(n) - 1] ?? ''
      const space = (edge: string | undefined, space: string) => (mode === ',' && (edge ?? '') > '\u3000' ? '' : space)
      return space(text[0], before) + text + space(text.at(-1), after)
    },
  )
}

export function phrasebookOf(messageEntries: Entries, pieceEntries: Entries): Phrasebook {
  const messages = phrasesOf(messageEntries)
  const pieces = phrasesOf(pieceEntries)
  const known = new Map<string, string | undefined>()
  let tries = 0

  function argument(text: string, mode = ''): string | undefined {
    if (mode === '*' || mode === '!') return message(text) ?? (mode === '*' ? text : undefined)
    if (!mode || !/[a-z]|, /i.test(text)) return text
    const list = () => text.replaceAll(', ', '、').replace(' or ', ' 或 ').replace(' and ', ' 和 ')
    return firstOf(pieces, text) ?? (mode === ',' ? list() : undefined)
  }

  /** The arguments from the nth on, translated, of a text that starts where the nth does. */
  function argumentsOf(phrase: Phrase, text: string, n: number, narrowly: boolean): string[] | undefined {
    const verb = phrase.verbs[n]
    if (!verb) return text ? undefined : []
    const next = phrase.literals[n + 1] ?? ''
    let end = n + 1 < phrase.verbs.length ? text.indexOf(next) : text.endsWith(next) ? text.length - next.length : -1
    for (; end >= 0; end = end < text.length && ++tries < mostTries ? text.indexOf(next, end + 1) : -1) {
      const found = text.slice(0, end)
      if (narrowly && next.length > 1 && spansMessages(found)) return
      const rest =
        shapes[verb]?.test(found) !== false && argumentsOf(phrase, text.slice(end + next.length), n + 1, narrowly)
      const first = rest ? argument(found, phrase.modes[n]) : undefined
      if (rest && first !== undefined) return [first, ...rest]
    }
  }

  /** A reading in which no argument swallows the start of another message comes first. */
  function firstOf(phrases: Phrase[], text: string): string | undefined {
    if (tries >= mostTries) return
    tries += 1 + text.length / 100
    return read(phrases, text, true) ?? read(phrases, text, false)
  }

  function read(phrases: Phrase[], text: string, narrowly: boolean): string | undefined {
    for (const phrase of phrases) {
      const opening = phrase.literals[0] ?? ''
      if (!opens(text, opening)) continue
      const stop = !phrase.ownsStop && text.endsWith('.')
      const body = stop ? text.slice(0, -1) : text
      if (!phrase.literals.every((literal, n) => n === 0 || body.includes(literal))) continue
      const found = argumentsOf(phrase, body.slice(opening.length), 0, narrowly)
      if (found) return filled(phrase, found) + (stop ? '。' : '')
    }
  }

  /** One message, or several in a row. What follows a known one, such as a command's output, is kept. */
  function several(text: string): string | undefined {
    const seam = /(?<=[.?]) |\n+/.exec(text)
    const head = seam && firstOf(messages, text.slice(0, seam.index))
    if (!head) return firstOf(messages, text)
    const rest = text.slice(seam.index + seam[0].length)
    const tail = message(rest)
    if (tail) return head + seam[0].replace(' ', '') + tail
    return firstOf(messages, text) ?? head + seam[0] + rest
  }

  function message(text: string): string | undefined {
    if (!known.has(text)) known.set(text, several(text))
    return known.get(text)
  }

  return (text) => {
    if (known.size > 5000 || tries >= mostTries) known.clear()
    tries = 0
    return message(text) ?? text
  }
}
