import type { EdgeChangeset, NodeChangeset, OnConnectEnd, OnNodeDrag } from '@xyflow/react'
import type { MouseEvent as ReactMouseEvent, PointerEvent as ReactPointerEvent } from 'react'
import { toast } from '@/ui'
import type { FlowEdge, FlowNode } from '../board/elements'
import type { View } from '../board/useView'
import { nodeAt, overlaps } from '../graph/geometry'
import { boxed } from '../graph/picking'
import type { Point } from '../graph/types'
import { connect, cutWires, refusal, wireId } from '../graph/wires'
import { isLoop } from '../kinds'
import { Drag, type Moving } from './dragging'
import type { Editor } from './editor'
import { wireAt } from './EditorWires'

function clientOf(event: MouseEvent | TouchEvent | ReactMouseEvent): Point {
  const { clientX = 0, clientY = 0 } = ('changedTouches' in event ? event.changedTouches[0] : event) ?? {}
  return { x: clientX, y: clientY }
}

/** What React Flow draws, as against the buttons that float over it. */
const onDrawing = ({ target }: ReactMouseEvent) =>
  target instanceof Element && target.closest('.react-flow__pane') !== null && !target.closest('button')

/** A node pressed inside a selected loop does not move by itself: the loop takes it along. */
const leadOf = (pressed: FlowNode, all: FlowNode[]) => all.find(({ id }) => id === pressed.id) ?? all[0] ?? pressed

/** Turns what React Flow reports into edits. A drag is shown through `showMoving`. */
export function gestures(editor: Editor, view: View, showMoving: (moving?: Moving) => void) {
  let drag: Drag | undefined
  /** What was selected when Shift was pressed for a box. */
  let kept: string[] = []
  let endBox: (() => void) | undefined
  /** The wire whose end is being dragged elsewhere. */
  let lifted: string | undefined

  const onConnectEnd: OnConnectEnd = (event, { fromHandle, toHandle }) => {
    const client = clientOf(event)
    if (!fromHandle || !overlaps(view.frame(), { ...client, width: 0, height: 0 })) return
    const at = view.pointOf(client)
    const wire = wireAt(editor.nodes, fromHandle, toHandle, at)
    const reason = wire && refusal(editor.nodes, wire)
    const { nodeId, id, type } = fromHandle
    if (reason) toast.error(reason)
    else if (wire && wireId(wire) === lifted) return
    else if (wire)
      editor.editNodes((nodes) =>
        connect(
          cutWires(nodes, (old) => wireId(old) === lifted),
          wire,
        ),
      )
    else if (!lifted && toHandle?.nodeId !== nodeId && nodeAt(editor.nodes, at)?.id !== nodeId) {
      const spot = type === 'source' ? { at, after: { from: nodeId, port: id ?? '' } } : { at, before: nodeId }
      editor.set({ adding: { client, spot } })
    }
  }

  const onSelectionEnd = () => {
    endBox?.()
    endBox = undefined
  }

  return {
    onConnectEnd,
    // Without it no end can be picked up. It knows only ports, so onConnectEnd makes the edit.
    onReconnect() {},
    onReconnectStart: (_: unknown, { id }: FlowEdge) => void (lifted = id),
    onReconnectEnd: () => void (lifted = undefined),
    // Any larger, and the two ends would cover the middle of a short wire.
    reconnectRadius: 8,
    onNodeDragStart: ((_, pressed, all) => {
      const held = all.map(({ data }) => data.node)
      drag = new Drag(editor, view, leadOf(pressed, all).data.node, held)
    }) satisfies OnNodeDrag<FlowNode>,
    onNodeDrag: ((event, pressed, all) =>
      showMoving(drag?.pull(leadOf(pressed, all).position, clientOf(event)))) satisfies OnNodeDrag<FlowNode>,
    onNodeDragStop() {
      drag?.drop()
      drag = undefined
      showMoving(undefined)
    },

    onNodesChange(changes: NodeChangeset<FlowNode>) {
      const picks = changes.getByType('select')
      if (picks.length === 0 || endBox) return
      const selected = new Set(editor.state.selected)
      for (const pick of picks) selected[pick.selected ? 'add' : 'delete'](pick.id)
      editor.set({ selected })
    },
    onEdgesChange(changes: EdgeChangeset<FlowEdge>) {
      const picks = changes.getByType('select')
      if (picks.length > 0 && !endBox)
        editor.set({ selectedWire: picks.find((pick) => pick.selected)?.id, wiresOfNode: undefined })
    },

    onPointerDownCapture(event: ReactPointerEvent) {
      onSelectionEnd()
      kept = event.shiftKey ? [...editor.state.selected] : []
      if (onDrawing(event)) view.focus(false)
    },
    onSelectionStart() {
      endBox = view.followBox((box) => {
        const ids = new Set([...kept, ...boxed(editor.nodes, box)])
        const { selected } = editor.state
        if (ids.size !== selected.size || [...ids].some((id) => !selected.has(id))) editor.select(...ids)
      })
    },
    onSelectionEnd,

    onPointerMove: (event: ReactPointerEvent) => void (editor.pointer = clientOf(event)),
    onPointerLeave: () => void (editor.pointer = editor.state.menu),

    onNodeClick(event: ReactMouseEvent, { id }: FlowNode) {
      const { target } = event
      if (target instanceof HTMLElement && target.matches('.port.source')) {
        const after = { from: id, port: target.dataset.handleid ?? '' }
        editor.set({ adding: { client: clientOf(event), spot: { after } } })
      } else if (!editor.state.panel) editor.set({ panel: true, reveal: { id } })
    },
    onDoubleClick(event: ReactMouseEvent) {
      if (!onDrawing(event)) return
      const client = clientOf(event)
      const at = view.pointOf(client)
      const under = nodeAt(editor.nodes, at)
      if (!under || isLoop(under)) editor.set({ adding: { client, spot: { at } } })
    },
    onContextMenu(event: ReactMouseEvent) {
      if (!onDrawing(event) || !(event.target instanceof Element)) return
      event.preventDefault()
      const idOf = (selector: string) => (event.target as Element).closest(selector)?.getAttribute('data-id')
      const [node, wire] = [idOf('.react-flow__node'), idOf('.react-flow__edge')]
      if (wire) editor.selectWire(wire)
      else if (!node) editor.select()
      else if (!editor.state.selected.has(node)) editor.select(node)
      editor.set({ menu: (editor.pointer = clientOf(event)) })
    },
  }
}
