import { placeNodes, putOnWire } from '../graph/arrange'
import { type Box, canvasBoxOf, CARD_WIDTH, GAP, nodeAt, originOf, portOffset, ROW } from '../graph/geometry'
import { freeId, graphOf, indexOf } from '../graph/nodes'
import type { Node, Point } from '../graph/types'
import { connect, exitsOf, openExit, takesWires } from '../graph/wires'
import { isLoop, isTrigger, kindOf } from '../kinds'
import type { Spot } from './editor'

/** A node yet to be given an id. */
export type Seed = Omit<Node, 'id'>

function cornerBeside(nodes: Node[], { after, before }: Spot): Point {
  const neighbour = indexOf(nodes).get(after?.from ?? before ?? '')?.node
  if (!neighbour) return { x: 0, y: 0 }
  const { x, y, width } = canvasBoxOf(nodes, neighbour)
  if (!after) return { x: x - CARD_WIDTH - GAP.x, y }
  const isFirst = exitsOf(neighbour)[0] === after.port
  return { x: x + width + GAP.x, y: isFirst ? y : y + portOffset(neighbour, after.port) - ROW.head / 2 }
}

/** Adds a node, wired as the spot says. It goes into its neighbour's graph, or else into the loop under the point. */
export function addNode(nodes: Node[], seed: Seed, spot: Spot): { nodes: Node[]; id: string } {
  const index = indexOf(nodes)
  const id = freeId(index, seed.role ?? kindOf(seed.kind).idStem ?? seed.kind)
  const node = { id, ...seed }
  const { at, after, before } = spot
  const neighbour = index.get(after?.from ?? before ?? '')
  const loop = isTrigger(node) ? undefined : neighbour ? neighbour.parent : at && nodeAt(nodes, at, isLoop)?.id
  const corner = at
    ? { x: at.x - CARD_WIDTH * (!after === !before ? 0.5 : after ? 0 : 1), y: at.y - ROW.head / 2 }
    : cornerBeside(nodes, spot)

  if (after && before) return { id, nodes: putOnWire(nodes, node, { ...after, to: before }, at && corner) }
  let next = placeNodes(nodes, [node], loop, corner)
  const [exit] = exitsOf(node)
  if (after && takesWires(node)) next = connect(next, { ...after, to: id })
  if (before && exit !== undefined && loop === neighbour?.parent)
    next = connect(next, { from: id, port: exit, to: before })
  return { nodes: next, id }
}

/** Where a node goes when no place is pointed at: into a selected empty loop, after a selected node, or mid-view. */
export function naturalSpot(nodes: Node[], seed: Seed, selected: Node | undefined, sight: Box): Spot {
  if (selected && takesWires({ id: '', ...seed })) {
    if (isLoop(selected) && graphOf(nodes, selected.id).length === 0) {
      const { x, y } = originOf(nodes, selected.id)
      return { at: { x: x + 1, y: y + 1 } }
    }
    const port = openExit(nodes, selected)
    if (port !== undefined) return { after: { from: selected.id, port } }
  }
  const at = {
    x: sight.x + (nodes.length > 0 ? sight.width / 2 : CARD_WIDTH / 2 + GAP.x),
    y: sight.y + sight.height * 0.4,
  }
  // A loop that happens to lie there was not meant.
  const loop = nodes.find((node) => isLoop(node) && nodeAt([node], at))
  if (!loop) return { at }
  const { y, height } = canvasBoxOf(nodes, loop)
  return { at: { x: at.x, y: y + height + 2 * GAP.y } }
}
