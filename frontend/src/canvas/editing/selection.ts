import type { View } from '../board/useView'
import { type Axis, edgeOf } from '../graph/aligning'
import { moveNodes } from '../graph/arrange'
import { type Box, canvasBoxOf, minus, plus, ROW } from '../graph/geometry'
import { indexOf } from '../graph/nodes'
import { nearest, neighbour, outermost } from '../graph/picking'
import type { Node, Point } from '../graph/types'
import { type Wire, wireId, wiresOf } from '../graph/wires'
import type { Editor } from './editor'

export function selectedNode(editor: Editor): Node | undefined {
  const [id, another] = editor.state.selected
  return another ? undefined : editor.node(id)
}

export const selectedNodes = (editor: Editor) => outermost(editor.nodes, editor.state.selected)

export function selectedWire({ nodes, state }: Editor): Wire | undefined {
  return state.selectedWire ? wiresOf(nodes).find((wire) => wireId(wire) === state.selectedWire) : undefined
}

export const middleOf = (box: Box): Point => ({ x: edgeOf(box, 'x', 0.5), y: edgeOf(box, 'y', 0.5) })

/** The point of the window at which a list about the selection opens. */
export function anchorOf(editor: Editor, view: View): Point {
  const node = editor.node(selectedWire(editor)?.from ?? [...editor.state.selected].at(-1))
  const frame = view.frame()
  if (!node) return editor.pointer ?? minus(middleOf(frame), { x: 160, y: 160 })
  const box = canvasBoxOf(editor.nodes, node)
  const { x, y } = view.clientOf(plus(box, { x: box.width, y: ROW.head / 2 }))
  return { x: Math.min(Math.max(x, frame.left), frame.right), y: Math.min(Math.max(y, frame.top), frame.bottom) }
}

/** Moves the selected nodes, each within its own graph. Moves with the same key are undone as one. */
export function reposition(editor: Editor, place: <T extends Box>(boxes: T[]) => T[], key?: string): void {
  const { nodes } = editor
  const boxes = selectedNodes(editor).map((node) => ({ id: node.id, ...canvasBoxOf(nodes, node) }))
  const moves = place(boxes).map(({ id, x, y }) => ({ id, to: { x, y }, loop: indexOf(nodes).get(id)?.parent }))
  editor.edit({ nodes: moveNodes(nodes, moves) }, key)
}

/** Selects the next node in a direction or, with nothing selected, the one in the middle of the view. */
export function step(editor: Editor, view: View, axis: Axis, sign: 1 | -1, extend = false): void {
  const { nodes, state } = editor
  const [from, wire] = [editor.node([...state.selected].at(-1)), selectedWire(editor)]
  const next = from
    ? neighbour(nodes, from, axis, sign)
    : (editor.node(sign > 0 ? wire?.to : wire?.from) ?? nearest(nodes, middleOf(view.inSight())))
  if (!next) return
  editor.pointer = undefined
  editor.select(...(extend ? [...state.selected].filter((id) => id !== next.id) : []), next.id)
  editor.set({ reveal: { id: next.id } })
}

/** Goes through a node's wires, those that leave it first. */
export function nextWire(editor: Editor): void {
  const { selectedWire: current, wiresOfNode } = editor.state
  const id = selectedNode(editor)?.id ?? wiresOfNode ?? selectedWire(editor)?.from
  const all = wiresOf(editor.nodes)
  const own = [...all.filter(({ from }) => from === id), ...all.filter(({ to }) => to === id)].map(wireId)
  const next = own[(own.indexOf(current ?? '') + 1) % own.length]
  if (next) editor.selectWire(next, id)
}
