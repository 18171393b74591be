import { isLoop } from '../kinds'
import { acrossOf, type Axis, edgeOf } from './aligning'
import { type Box, boxOf, canvasBoxOf, minus, overlaps } from './geometry'
import { indexOf, loopsAround } from './nodes'
import type { Node, Point } from './types'
import { wiresOf } from './wires'

/** Those of some nodes that are in no loop among them, since a loop stands for its body. */
export function outermost(nodes: Node[], ids: ReadonlySet<string>): Node[] {
  return [...indexOf(nodes).values()].flatMap(({ node }) =>
    ids.has(node.id) && !loopsAround(nodes, node.id).some((loop) => ids.has(loop)) ? [node] : [],
  )
}

const holds = (outer: Box, inner: Box) =>
  (['x', 'y'] as const).every((axis) => outer[axis] <= inner[axis] && edgeOf(inner, axis, 1) <= edgeOf(outer, axis, 1))

/** The cards that a box touches. A loop counts only if all of it is inside, so that its body can be boxed too. */
export function boxed(graph: Node[], box: Box): string[] {
  return graph.flatMap((node) => {
    const own = boxOf(node)
    if (!overlaps(box, own)) return []
    return !isLoop(node) || holds(box, own) ? [node.id] : boxed(node.body ?? [], { ...box, ...minus(box, own) })
  })
}

function cheapest(nodes: Node[], costOf: (node: Node) => number): Node | undefined {
  let [best, least]: [Node | undefined, number] = [undefined, Infinity]
  for (const { node } of indexOf(nodes).values()) {
    const cost = costOf(node)
    if (cost < least) [best, least] = [node, cost]
  }
  return best
}

export function nearest(nodes: Node[], point: Point): Node | undefined {
  return cheapest(nodes, (node) => {
    const box = canvasBoxOf(nodes, node)
    return Math.hypot(edgeOf(box, 'x', 0.5) - point.x, edgeOf(box, 'y', 0.5) - point.y)
  })
}

/** Being off to the side counts this many times as much as being further on. */
const ASIDE = 3
const UNWIRED = 1e9

/** The next node in a direction. Right and left follow the wires where there are any, even back to the next row. */
export function neighbour(nodes: Node[], from: Node, axis: Axis, sign: 1 | -1): Node | undefined {
  const here = canvasBoxOf(nodes, from)
  const [near, far] = sign > 0 ? (['from', 'to'] as const) : (['to', 'from'] as const)
  const wired = new Set(axis === 'x' ? wiresOf(nodes).flatMap((wire) => (wire[near] === from.id ? wire[far] : [])) : [])
  return cheapest(nodes, (node) => {
    const off = minus(canvasBoxOf(nodes, node), here)
    const distance = Math.abs(off[axis]) + ASIDE * Math.abs(off[acrossOf[axis]])
    if (wired.has(node.id)) return distance
    return off[axis] * sign > 0 ? UNWIRED + distance : Infinity
  })
}
