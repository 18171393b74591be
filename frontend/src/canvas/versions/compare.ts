import { replaceEqualDeep } from '@tanstack/react-query'
import { groupBy } from '@/ui'
import { boxOf, overlaps } from '../graph/geometry'
import { graphOf, indexOf, insertNodes } from '../graph/nodes'
import type { Document, Node } from '../graph/types'
import { type Wire, wireId, wiresOf } from '../graph/wires'
import { isLoop } from '../kinds'

export type Mark = 'added' | 'removed' | 'changed' | 'moved'
export type FieldChange = { path: string; before?: unknown; after?: unknown }
export type NodeChange = { node: Node; mark: Mark; fields: FieldChange[] }
type WireChange = { wire: Wire; mark: 'added' | 'removed' }

export interface Comparison {
  /** Those of the workflow as a whole. */
  fields: FieldChange[]
  nodes: Map<string, NodeChange>
  wires: Map<string, WireChange>
  /** The later graph, with the nodes that it has lost put back. */
  drawn: Node[]
}

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

/** Inputs and roles are told apart by name, not by their place in the list. */
function byName(value: unknown): unknown {
  if (!Array.isArray(value) || !value.every((item) => isRecord(item) && typeof item.name === 'string')) return value
  const named = Object.fromEntries((value as { name: string }[]).map((item) => [item.name, item]))
  return Object.keys(named).length === value.length ? named : value
}

function fieldChanges(before: unknown, after: unknown, path = ''): FieldChange[] {
  if (replaceEqualDeep(before, after) === before) return []
  const [was, now] = [byName(before), byName(after)]
  const inner =
    isRecord(was) && isRecord(now)
      ? Object.keys({ ...was, ...now }).flatMap((key) =>
          fieldChanges(was[key], now[key], path ? `${path}.${key}` : key),
        )
      : []
  return inner.length > 0 || !path ? inner : [{ path, before, after }]
}

const without = (fields: object, ...keys: string[]) =>
  Object.fromEntries(Object.entries(fields).filter(([key]) => !keys.includes(key)))

/** Its place, its wires and its body are compared on their own. */
const fieldsOf = (node: Node, loop?: string) => ({ ...without(node, 'id', 'position', 'dependsOn', 'body'), loop })

function nodeChanges(before: Node[], after: Node[]): Map<string, NodeChange> {
  const [was, now] = [indexOf(before), indexOf(after)]
  const changes = new Map<string, NodeChange>()
  for (const [id, { node, parent }] of now) {
    const earlier = was.get(id)
    const fields = fieldChanges(earlier ? fieldsOf(earlier.node, earlier.parent) : {}, fieldsOf(node, parent))
    const moved = fieldChanges(earlier?.node.position, node.position, 'position').length > 0
    const mark = !earlier ? 'added' : fields.length > 0 ? 'changed' : moved && 'moved'
    if (mark) changes.set(id, { node, mark, fields })
  }
  for (const [id, { node, parent }] of was) {
    if (!now.has(id)) changes.set(id, { node, mark: 'removed', fields: fieldChanges(fieldsOf(node, parent), {}) })
  }
  return changes
}

function wireChanges(before: Node[], after: Node[]): Map<string, WireChange> {
  const only = (these: Node[], others: Node[], mark: WireChange['mark']) => {
    const known = new Set(wiresOf(others).map(wireId))
    return wiresOf(these).flatMap((wire) => (known.has(wireId(wire)) ? [] : [[wireId(wire), { wire, mark }] as const]))
  }
  return new Map([...only(after, before, 'added'), ...only(before, after, 'removed')])
}

const CLEARANCE = 40

/** A removed node goes where it was or, if another stands there now, below that. */
function withRemoved(before: Node[], after: Node[]): Node[] {
  const now = indexOf(after)
  const gone = [...indexOf(before).values()].filter(({ node }) => !now.has(node.id))
  let drawn = after
  for (const [parent, removed] of groupBy(gone, ({ parent }) => parent)) {
    const owner = indexOf(drawn).get(parent ?? '')?.node
    const loop = owner && isLoop(owner) ? parent : undefined
    const taken = graphOf(drawn, loop)
      .map(boxOf)
      .sort((a, b) => a.y - b.y)
    const placed = removed.map(({ node: { body: _, ...node } }): Node => {
      const box = { ...boxOf(node) }
      for (const other of taken) if (overlaps(box, other)) box.y = other.y + other.height + CLEARANCE
      taken.push(box)
      return { ...node, position: { x: box.x, y: box.y } }
    })
    drawn = insertNodes(drawn, loop, placed)
  }
  return drawn
}

/** All nodes of both documents must have positions. */
export function compare(before: Document, after: Document): Comparison {
  return {
    fields: fieldChanges(without(before, 'nodes'), without(after, 'nodes')),
    nodes: nodeChanges(before.nodes, after.nodes),
    wires: wireChanges(before.nodes, after.nodes),
    drawn: withRemoved(before.nodes, after.nodes),
  }
}
