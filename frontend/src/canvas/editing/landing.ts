import { wirePath } from '../board/wirePath'
import { canvasBoxOf, CARD_WIDTH, overlaps, portOffset, unionOf } from '../graph/geometry'
import { indexOf } from '../graph/nodes'
import type { Node, Point } from '../graph/types'
import { exitsOf, takesWires, type Wire, wiresOf } from '../graph/wires'

/** Tried in turn, so that the nearest wire wins. */
const REACHES = [12, 28, 48]
/** How far a wire strays from the box between its ends, with the longest reach. */
const MARGIN = CARD_WIDTH / 2

let pen: CanvasRenderingContext2D | null | undefined

/** The wire of a graph that a node held at a point would be put on. One that has wires of its own is only moved. */
export function landingWire(nodes: Node[], node: Node, loop: string | undefined, point: Point): Wire | undefined {
  const [index, wires] = [indexOf(nodes), wiresOf(nodes)]
  if (!takesWires(node) || exitsOf(node).length === 0) return undefined
  if (wires.some(({ from, to }) => from === node.id || to === node.id)) return undefined
  const around = { x: point.x - MARGIN, y: point.y - MARGIN, width: 2 * MARGIN, height: 2 * MARGIN }
  const near = wires.flatMap((wire) => {
    const [source, target] = [index.get(wire.from), index.get(wire.to)]
    if (!source || !target || source.parent !== loop) return []
    const [from, to] = [canvasBoxOf(nodes, source.node), canvasBoxOf(nodes, target.node)]
    if (!overlaps(around, unionOf([from, to]))) return []
    const { path } = wirePath({
      sourceX: from.x + from.width,
      sourceY: from.y + portOffset(source.node, wire.port),
      targetX: to.x,
      targetY: to.y + portOffset(target.node, ''),
    })
    return [{ wire, path: new Path2D(path) }]
  })
  pen ??= document.createElement('canvas').getContext('2d')
  for (const reach of REACHES) {
    if (pen) pen.lineWidth = 2 * reach
    const hit = near.find(({ path }) => pen?.isPointInStroke(path, point.x, point.y))
    if (hit) return hit.wire
  }
  return undefined
}
