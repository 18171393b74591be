import { callsModels, isLoop, isNote, kindOf, portsOf } from '../kinds'
import { cached, indexOf, isGated, loopsAround } from './nodes'
import type { Node, Point } from './types'

// Sizes follow from the document alone and are never measured. So a card is the same size while it is
// edited and while it runs, and nodes out of sight need not be drawn at all.

export type Size = { width: number; height: number }
export type Box = Point & Size

export const GRID = 8
export const CARD_WIDTH = 240
export const GAP = { x: 56, y: 24 }
/** The heights of a card's rows. */
export const ROW = { head: 40, line: 24, text: 40, foot: 24 }
/** The space that a loop keeps around its body; that on the right is room to drop the next node in. */
export const INSET = { left: 24, top: 88, right: 48, bottom: 24 }

const PLAIN_HEIGHT = ROW.head + ROW.text + ROW.foot
const NOTE = { columns: 32, lineHeight: 20, padding: 24, minLines: 3, maxLines: 40 }

export const snap = (value: number) => Math.round(value / GRID) * GRID + 0
export const snapped = ({ x, y }: Point): Point => ({ x: snap(x), y: snap(y) })
export const plus = (a: Point, b: Point): Point => ({ x: a.x + b.x, y: a.y + b.y })
export const minus = (a: Point, b: Point): Point => ({ x: a.x - b.x, y: a.y - b.y })

function noteHeight(text: string): number {
  const columns = (line: string) => line.length + (line.match(/[\u1100-\uffff]/g)?.length ?? 0)
  const lines = text.split('\n').reduce((sum, line) => sum + Math.max(1, Math.ceil(columns(line) / NOTE.columns)), 0)
  return snap(Math.min(Math.max(lines, NOTE.minLines), NOTE.maxLines) * NOTE.lineHeight + NOTE.padding)
}

export const sizeOf = cached((node: Node): Size => {
  if (isNote(node)) return { width: CARD_WIDTH, height: noteHeight([node.title, node.text].join(' ').trimStart()) }
  if (isLoop(node)) {
    const body = boundsOf(node.body ?? []) ?? { x: INSET.left, y: INSET.top, width: CARD_WIDTH, height: PLAIN_HEIGHT }
    return { width: body.x + body.width + INSET.right, height: body.y + body.height + INSET.bottom }
  }
  const lines = portsOf(node).length + [callsModels(node), kindOf(node.kind).Row, isGated(node)].filter(Boolean).length
  return { width: CARD_WIDTH, height: PLAIN_HEIGHT + lines * ROW.line }
})

/** How far below a node's top a wire leaves by that port; with the empty one, also where wires arrive. */
export function portOffset(node: Node, port: string): number {
  const row = portsOf(node).indexOf(port)
  return row < 0 ? ROW.head / 2 : ROW.head + ROW.text + (row + 0.5) * ROW.line
}

/** A node's box within its own graph. */
export function boxOf(node: Node): Box {
  const { width, height } = sizeOf(node)
  return { x: node.position?.x ?? 0, y: node.position?.y ?? 0, width, height }
}

export function unionOf(boxes: Box[]): Box {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity]
  for (const { x, y, width, height } of boxes) {
    left = Math.min(left, x)
    top = Math.min(top, y)
    right = Math.max(right, x + width)
    bottom = Math.max(bottom, y + height)
  }
  return { x: left, y: top, width: right - left, height: bottom - top }
}

export const boundsOf = (graph: Node[]) => (graph.length > 0 ? unionOf(graph.map(boxOf)) : undefined)

/** Where on the canvas a node's corner is; for a loop, that is the point its body's positions count from. */
export function originOf(nodes: Node[], id: string | undefined): Point {
  const entry = id === undefined ? undefined : indexOf(nodes).get(id)
  return entry ? plus(originOf(nodes, entry.parent), boxOf(entry.node)) : { x: 0, y: 0 }
}

export const canvasBoxOf = (nodes: Node[], node: Node): Box => ({ ...originOf(nodes, node.id), ...sizeOf(node) })

export function overlaps(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height
}

/** The innermost node under a point of the canvas, among those that `accept` lets through. */
export function nodeAt(nodes: Node[], point: Point, accept: (node: Node) => boolean = () => true): Node | undefined {
  const hit = nodes.findLast((node) => accept(node) && overlaps(boxOf(node), { ...point, width: 0, height: 0 }))
  return hit && (nodeAt(hit.body ?? [], minus(point, boxOf(hit)), accept) ?? hit)
}

/**
 * The loop that a dragged node would land in: the one under the pointer. But the node stays in its own loop for as
 * long as it touches it, since dragging it to the wall is how a loop is made larger.
 */
export function landingLoop(nodes: Node[], id: string, box: Box, pointer: Point, dragged: ReadonlySet<string>) {
  const under = nodeAt(nodes, pointer, (node) => isLoop(node) && !dragged.has(node.id))?.id
  const around = loopsAround(nodes, id)
  const own = indexOf(nodes).get(around[0] ?? '')?.node
  const headingOut = under === undefined || around.includes(under)
  return own && headingOut && overlaps(box, canvasBoxOf(nodes, own)) ? own.id : under
}
