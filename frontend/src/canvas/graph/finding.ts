import { matches } from '@/ui/matches'
import { cached, indexOf, textsIn, titleOf } from './nodes'
import type { Node } from './types'

/** All that is written in a node itself. */
const textsOf = cached(({ body: _body, dependsOn: _wires, id: _id, title: _title, ...fields }: Node) => textsIn(fields))

type Hit = { node: Node; rank: number; excerpt?: string }

/** How many characters an excerpt shows before the word found. */
const LEAD = 20

/** The nodes that hold every word of a search, those with them in their names first, each with the text that matched. */
export function findNodes(nodes: Node[], search: string): Hit[] {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean)
  const found = [...indexOf(nodes).values()].flatMap(({ node }): Hit[] => {
    const names = [titleOf(node), node.id]
    if (names.some((name) => name.toLowerCase() === words.join(' '))) return [{ node, rank: 0 }]
    if (matches(search, ...names)) return [{ node, rank: 1 }]
    if (!matches(search, ...names, ...textsOf(node))) return []
    // The card's kind and role are plain to see, so the longest text tells the most.
    const texts = textsOf(node).toSorted((a, b) => b.length - a.length)
    const text = texts.find((text) => words.some((word) => matches(word, text))) ?? ''
    const word = words.find((word) => matches(word, text)) ?? ''
    const start = Math.max(0, text.toLowerCase().indexOf(word) - LEAD)
    return [{ node, rank: 2, excerpt: (start > 0 ? '…' : '') + text.slice(start, start + 100) }]
  })
  return found.sort((a, b) => a.rank - b.rank)
}
