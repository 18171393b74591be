import { type Box, boundsOf, boxOf, GAP, INSET, minus, originOf, overlaps, plus, sizeOf, snapped } from './geometry'
import { layOut } from './layout'
import { graphOf, indexOf, insertNodes, mapGraphs, mapNodes, mapSame, patched } from './nodes'
import { splice } from './splicing'
import type { Node, Point } from './types'
import { cutWires, liftNodes, type Wire } from './wires'
import { wrap } from './wrap'

const shifted = (node: Node, by: Point): Node => ({ ...node, position: plus(boxOf(node), by) })

/** Fits a loop's frame to the top left of its body, which stays where it is on the canvas. */
function hug(loop: Node): Node {
  const bounds = boundsOf(loop.body ?? [])
  if (!loop.body || !bounds) return loop
  const by = minus({ x: INSET.left, y: INSET.top }, bounds)
  if (Math.abs(by.x) < 0.5 && Math.abs(by.y) < 0.5) return loop
  const body = loop.body.map((node) => shifted(node, by))
  return patched(loop, { body, position: loop.position && minus(loop.position, by) })
}

/** Lays out the nodes that have no position, below those that have one. */
function placeLoose(graph: Node[], isTop: boolean): Node[] {
  const loose = graph.filter((node) => !node.position)
  if (loose.length === 0) return graph
  const places = layOut(loose)
  const inLine = loose.map((node): Node => ({ ...node, position: places.get(node.id) }))
  const laid = isTop ? wrap(inLine) : inLine
  const taken = boundsOf(graph.filter((node) => node.position))
  const corner = taken ? snapped({ x: taken.x, y: taken.y + taken.height + 2 * GAP.y }) : { x: 0, y: 0 }
  const by = minus(corner, boundsOf(laid) ?? corner)
  let next = 0
  return graph.map((node) => (node.position ? node : shifted(laid[next++] ?? node, by)))
}

/** Moves aside what a node has grown into, and all that lies beyond it, so that their order is kept. */
function pushAside(graph: Node[], id: string, was: Box): Node[] {
  const grown = graph.find((node) => node.id === id)
  if (!grown) return graph
  const sides = [
    { axis: 'x', size: 'width', sign: 1 },
    { axis: 'y', size: 'height', sign: 1 },
    { axis: 'x', size: 'width', sign: -1 },
    { axis: 'y', size: 'height', sign: -1 },
  ] as const
  const now = boxOf(grown)
  return sides.reduce((nodes, { axis, size, sign }) => {
    const gapFrom = (box: Box, other: Box) =>
      sign > 0 ? other[axis] - box[axis] - box[size] : box[axis] - other[axis] - other[size]
    const beyond = (node: Node) => node.id !== id && gapFrom(was, boxOf(node)) >= 0
    const hit = nodes.filter((node) => beyond(node) && overlaps(now, boxOf(node)))
    if (hit.length === 0) return nodes
    const distance = hit.reduce((most, node) => Math.max(most, GAP[axis] - gapFrom(now, boxOf(node))), 0)
    return nodes.map((node) => (beyond(node) ? shifted(node, { x: 0, y: 0, [axis]: sign * distance }) : node))
  }, graph)
}

/**
 * Gives every node a position and fits every loop to its body. Given the nodes as they were before an edit, it also
 * makes room for those that the edit made larger.
 */
export function arrange(nodes: Node[], before: Node[] = []): Node[] {
  const earlier = indexOf(before)
  return mapGraphs(nodes, (graph, loop) => {
    const placed = placeLoose(mapSame(graph, hug), loop === undefined)
    return graph.reduce((result, node, i) => {
      const was = earlier.get(node.id)
      if (!was || was.node === node || was.parent !== loop || !node.position) return result
      const [size, old] = [sizeOf(placed[i] ?? node), sizeOf(was.node)]
      if (size.width <= old.width && size.height <= old.height) return result
      return pushAside(result, node.id, { ...node.position, ...old })
    }, placed)
  })
}

/** Lays everything out afresh. */
export function tidy(nodes: Node[]): Node[] {
  return arrange(mapNodes(nodes, (node) => patched(node, { position: undefined })))
}

/** Lays some nodes out afresh, from the corner where they are or the first clear place beyond it. */
export function tidySome(nodes: Node[], ids: ReadonlySet<string>): Node[] {
  return mapGraphs(nodes, (graph) => {
    const [some, others] = [graph.filter(({ id }) => ids.has(id)), graph.filter(({ id }) => !ids.has(id))]
    const laid = tidy(some)
    const [was, now] = [boundsOf(some), boundsOf(laid)]
    if (!was || !now) return graph
    const by = minus(clearSpot(others, { ...now, x: was.x, y: was.y }), now)
    const moved = new Map(laid.map((node) => [node.id, shifted(node, by)]))
    return graph.map((node) => moved.get(node.id) ?? node)
  })
}

/** The wanted place if it is clear, and otherwise the first clear one to the right of or below what is in the way. */
function clearSpot(graph: Node[], wanted: Box): Point {
  const boxes = graph.map(boxOf)
  let box = wanted
  const inTheWay = () => boxes.find((other) => overlaps(box, other))
  for (let other = inTheWay(); other; other = inTheWay()) {
    const rightwards = (box.x - other.x) / other.width > Math.max(0.25, (box.y - other.y) / other.height)
    box = rightwards ? { ...box, x: other.x + other.width + GAP.x } : { ...box, y: other.y + other.height + GAP.y }
  }
  return { x: box.x, y: box.y }
}

/** Adds nodes to a loop's body or the top graph, in the shape that they have, as near to a point as there is room. */
export function placeNodes(nodes: Node[], added: Node[], loop: string | undefined, at: Point): Node[] {
  const [graph, bounds] = [graphOf(nodes, loop), boundsOf(added)]
  if (!bounds) return nodes
  const first = loop !== undefined && graph.length === 0
  const wanted = first ? { x: INSET.left, y: INSET.top } : snapped(minus(at, originOf(nodes, loop)))
  const by = minus(clearSpot(graph, { ...bounds, ...wanted }), bounds)
  const placed = added.map((node) => shifted(node, by))
  return insertNodes(nodes, loop, placed)
}

/**
 * Puts a node, new or without wires, on a wire: at a corner on the canvas, or level with the wire's end. Where the
 * ends are too close for it, all from the far end on moves right.
 */
export function putOnWire(nodes: Node[], node: Node, wire: Wire, at?: Point): Node[] {
  const others = liftNodes(nodes, new Set([node.id]))
  const [source, target] = [indexOf(others).get(wire.from), indexOf(others).get(wire.to)]
  if (!source || !target) return nodes
  const { parent } = source
  const [from, to, origin] = [boxOf(source.node), boxOf(target.node), originOf(others, parent)]
  const [least, room] = [from.x + from.width + GAP.x, sizeOf(node).width + GAP.x]
  const forwards = to.x >= from.x + from.width
  const wanted = at ? minus(at, origin) : { x: least, y: forwards ? to.y : from.y }
  const x = forwards ? Math.max(least, Math.min(wanted.x, to.x - room)) : wanted.x
  const by = { x: forwards ? Math.max(0, x + room - to.x) : 0, y: 0 }
  const spread = mapGraphs(others, (graph, loop) =>
    loop === parent && by.x > 0 ? graph.map((each) => (boxOf(each).x >= to.x ? shifted(each, by) : each)) : graph,
  )
  return splice(placeNodes(spread, [node], parent, plus(origin, { x, y: wanted.y })), wire, node)
}

/** A node's new corner on the canvas, and the loop that it is in there. */
export type Move = { id: string; to: Point; loop: string | undefined }

/** Moves nodes, also into and out of loops. Wires that would then cross a wall are cut. */
export function moveNodes(nodes: Node[], moves: Move[]): Node[] {
  const index = indexOf(nodes)
  const crossing = moves.filter(({ id, loop }) => index.get(id)?.parent !== loop)
  const crossed = new Set(crossing.map(({ id }) => id))
  const within = new Map(moves.map(({ id, to, loop }) => [id, minus(to, originOf(nodes, loop))]))
  let next = mapNodes(liftNodes(nodes, crossed), (node) =>
    within.has(node.id) ? { ...node, position: within.get(node.id) } : node,
  )
  if (crossing.length === 0) return next
  const [first] = crossing
  for (const move of crossing) {
    const node = index.get(move.id)?.node
    if (!node || !first) continue
    // The rest follow the first, wherever it found room, so that a group keeps its shape.
    const lead = move === first ? first.to : originOf(next, first.id)
    next = placeNodes(next, [node], move.loop, plus(lead, minus(move.to, first.to)))
  }
  const after = indexOf(next)
  return cutWires(
    next,
    ({ from, to }) => (crossed.has(from) || crossed.has(to)) && after.get(from)?.parent !== after.get(to)?.parent,
  )
}
