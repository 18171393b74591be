import { isNote, kindOf } from '../kinds'
import { indexOf, textsIn } from './nodes'
import type { Document, Node } from './types'

const reading =
  /(?<![\p{L}\p{N}_.$])(inputs?)(?:\??\.([\p{L}_][\p{L}\p{N}_]*)(?![\p{L}\p{N}_(])|\[["']([^"']+)["']\])/gu

/**
 * The names that nodes seem to read from the run's inputs, and that the workflow does not ask for.
 * It is a hint and no rule, since a webhook may bring any input.
 */
export function undeclaredInputs({ nodes, inputs }: Pick<Document, 'nodes' | 'inputs'>): Map<string, Node[]> {
  const found = new Map<string, Node[]>()
  if (nodes.some(({ webhook }) => webhook)) return found
  const index = indexOf(nodes)
  const declared = new Set(inputs?.map(({ name }) => name))
  const givesInputs = (id: string) => {
    const { kind = '', text } = index.get(id)?.node ?? {}
    return kindOf(kind).startsRuns && !text
  }
  for (const { node, parent } of index.values()) {
    if (isNote(node)) continue
    const { body: _, until, ...fields } = node
    const inputIsInputs = !parent && !kindOf(node.kind).feedsBack && !until && (node.dependsOn ?? []).every(givesInputs)
    const names = [...textsIn([fields, until]).join('\n').matchAll(reading)].flatMap(([, from, dotted, quoted]) =>
      from === 'inputs' || inputIsInputs ? (dotted ?? quoted ?? []) : [],
    )
    for (const name of new Set(names)) {
      if (!declared.has(name))
        found
          .set(name, found.get(name) ?? [])
          .get(name)
          ?.push(node)
    }
  }
  return found
}
