import { isNote } from '../kinds'
import { boundsOf, boxOf, minus, snap } from './geometry'
import type { Node } from './types'
import { wiresOf } from './wires'

/** About what a window shows at a zoom that is easy to read. */
const ROW_WIDTH = 1320
const ROW_GAP = 64
/** A row may be this much too long, in preference to leaving a stub on the next. */
const SLACK = 1.15
const SCREEN_SHAPE = 1.6

/** Splits a laid-out graph at each node that all wires from its left lead to, and that has its column to itself. */
function stretchesOf(steps: Node[]): Node[][] {
  const leftOf = new Map(steps.map((node) => [node.id, boxOf(node).x]))
  const reach = new Map<string, number>()
  for (const { from, to } of wiresOf(steps))
    reach.set(from, Math.max(reach.get(from) ?? -Infinity, leftOf.get(to) ?? 0))
  const sorted = steps.toSorted((a, b) => boxOf(a).x - boxOf(b).x)
  const stretches: Node[][] = []
  let furthest = -Infinity
  sorted.forEach((node, i) => {
    const { x } = boxOf(node)
    const alone = [sorted[i - 1], sorted[i + 1]].every((other) => !other || boxOf(other).x !== x)
    if (i === 0 || (alone && furthest <= x)) stretches.push([])
    stretches.at(-1)?.push(node)
    furthest = Math.max(furthest, reach.get(node.id) ?? -Infinity)
  })
  return stretches
}

/** Breaks a long graph into rows, as text is, so that it fills a window in place of a thin strip of it. */
export function wrap(graph: Node[]): Node[] {
  const steps = graph.filter((node) => !isNote(node))
  const whole = boundsOf(steps)
  if (!whole) return graph
  const limit = Math.max(ROW_WIDTH, Math.sqrt(whole.width * (whole.height + ROW_GAP) * SCREEN_SHAPE))

  const rows: Node[][] = []
  let left = -Infinity
  for (const stretch of stretchesOf(steps)) {
    const { x, width } = boundsOf(stretch) ?? whole
    if (x + width - left > limit && whole.x + whole.width - left > limit * SLACK) {
      rows.push([])
      left = x
    }
    for (const node of stretch) rows.at(-1)?.push(node)
  }
  if (rows.length < 2) return graph

  const moved = new Map<Node, Node>()
  let top = whole.y
  for (const row of rows) {
    const box = boundsOf(row) ?? whole
    const by = minus(box, { x: whole.x, y: top })
    for (const node of row) moved.set(node, { ...node, position: minus(boxOf(node), by) })
    top = snap(top + box.height + ROW_GAP)
  }
  return graph.map((node) => moved.get(node) ?? node)
}
