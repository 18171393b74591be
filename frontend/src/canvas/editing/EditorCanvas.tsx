import type { EdgeChangeset, NodeChangeset, OnConnectEnd, OnNodeDrag, SnapGrid } from '@xyflow/react'
import { MousePointerClick } from 'lucide-react'
import { memo, type MouseEvent as ReactMouseEvent, useEffect, useMemo, useState } from 'react'
import { usePreferences } from '@/api'
import { t } from '@/i18n'
import { Button, EmptyState, IconButton, toast } from '@/ui'
import { Board } from '../board/Board'
import { Elements, type FlowEdge, type FlowNode } from '../board/elements'
import { useView, type View } from '../board/useView'
import { moveNodes } from '../graph/arrange'
import { GRID, landingLoop, nodeAt, originOf, overlaps, plus, sizeOf } from '../graph/geometry'
import { indexOf, isLoop, isTrigger, loopsAround } from '../graph/nodes'
import type { Point } from '../graph/types'
import { connect, refusal, wiresOf } from '../graph/wires'
import { kindOf } from '../kinds'
import { useActions } from './useActions'
import { naturalSpot } from './adding'
import { add } from './choices'
import { useCast, useDocument, useEditor, useEditorState } from './context'
import type { Editor } from './editor'
import { CastContext, nodeTypes } from './EditorNodes'
import { edgeTypes, LooseWire, wireAt } from './EditorWires'

const grid: SnapGrid = [GRID, GRID]
const selectMore = ['Shift', 'Control', 'Meta']

function clientOf(event: MouseEvent | TouchEvent | ReactMouseEvent): Point {
  const { clientX = 0, clientY = 0 } = ('changedTouches' in event ? event.changedTouches[0] : event) ?? {}
  return { x: clientX, y: clientY }
}

/** Turns what React Flow reports into edits. A drag is shown through `showMoving`, and is one edit when it ends. */
function gestures(editor: Editor, view: View, showMoving: (moving?: Map<string, Point>) => void) {
  const parentOf = (id: string) => indexOf(editor.nodes).get(id)?.parent
  const onCanvas = (id: string, position: Point) => plus(originOf(editor.nodes, parentOf(id)), position)
  let drag: { lead: string } | undefined

  const onNodeDrag: OnNodeDrag<FlowNode> = (event, lead, all) => {
    const box = { ...onCanvas(lead.id, lead.position), ...sizeOf(lead.data.node) }
    const landing = landingLoop(
      editor.nodes,
      lead.id,
      box,
      view.pointOf(clientOf(event)),
      new Set(all.map(({ id }) => id)),
    )
    if (landing !== editor.state.landing) editor.set({ landing })
  }

  /** Those that lie beside the node under the pointer go where it goes, and the rest stay in their own loops. */
  const move = (moved: { id: string; position: Point }[], lead?: string) => {
    const goesAlong = (id: string) =>
      lead !== undefined && parentOf(id) === parentOf(lead) && !isTrigger(editor.node(id)!)
    const moves = moved.map(({ id, position }) => ({
      id,
      to: onCanvas(id, position),
      loop: goesAlong(id) ? editor.state.landing : parentOf(id),
    }))
    const wires = wiresOf(editor.nodes).length
    editor.editNodes((nodes) => moveNodes(nodes, moves), lead === undefined ? 'nudge' : undefined)
    if (wiresOf(editor.nodes).length < wires) {
      toast(t('Wires cannot cross a loop’s wall, so they were removed.'), {
        label: t('Undo'),
        onSelect: () => editor.undo(),
      })
    }
  }

  const onConnectEnd: OnConnectEnd = (event, { fromHandle, toHandle }) => {
    const client = clientOf(event)
    if (!fromHandle || !overlaps(view.frame(), { ...client, width: 0, height: 0 })) return
    const at = view.pointOf(client)
    const wire = wireAt(editor.nodes, fromHandle, toHandle, at)
    const reason = wire && refusal(editor.nodes, wire)
    const { nodeId, id, type } = fromHandle
    if (reason) toast.error(reason)
    else if (wire) editor.editNodes((nodes) => connect(nodes, wire))
    else if (toHandle?.nodeId !== nodeId && nodeAt(editor.nodes, at)?.id !== nodeId) {
      const spot = type === 'source' ? { at, after: { from: nodeId, port: id ?? '' } } : { at, before: nodeId }
      editor.set({ adding: { client, spot } })
    }
  }

  return {
    onConnectEnd,
    onNodeDrag,
    onNodeDragStart: ((_, { id }) => (drag = { lead: id })) satisfies OnNodeDrag<FlowNode>,
    onNodeDragStop: ((event, lead, all) => {
      onNodeDrag(event, lead, all)
      move(all, drag?.lead)
      drag = undefined
      showMoving(undefined)
      editor.set({ landing: undefined })
    }) satisfies OnNodeDrag<FlowNode>,

    onNodesChange(changes: NodeChangeset<FlowNode>) {
      const moved = changes.getByType('position').flatMap(({ id, position }) => (position ? { id, position } : []))
      if (drag && moved.length > 0) showMoving(new Map(moved.map(({ id, position }) => [id, position])))
      else if (moved.length > 0) move(moved)

      const picks = changes.getByType('select')
      if (picks.length === 0) return
      const selected = new Set(editor.state.selected)
      for (const pick of picks) selected[pick.selected ? 'add' : 'delete'](pick.id)
      editor.set({ selected })
    },
    onEdgesChange(changes: EdgeChangeset<FlowEdge>) {
      const picks = changes.getByType('select')
      if (picks.length > 0) editor.set({ selectedWire: picks.find((pick) => pick.selected)?.id })
    },
    /** A box is for nodes, so its wires are let go; and a loop stands for its body. */
    onSelectionEnd() {
      const { selected } = editor.state
      editor.select(...[...selected].filter((id) => !loopsAround(editor.nodes, id).some((loop) => selected.has(loop))))
    },
    onNodeClick(event: ReactMouseEvent, { id }: FlowNode) {
      const port =
        event.target instanceof HTMLElement && event.target.matches('.port.source') ? event.target : undefined
      if (port)
        editor.set({
          adding: { client: clientOf(event), spot: { after: { from: id, port: port.dataset.handleid ?? '' } } },
        })
      else if (!editor.state.panel) editor.set({ panel: true, reveal: { id } })
    },
    onDoubleClick(event: ReactMouseEvent) {
      if (
        !(event.target instanceof Element) ||
        !event.target.closest('.react-flow__pane') ||
        event.target.closest('button')
      )
        return
      const client = clientOf(event)
      const at = view.pointOf(client)
      const under = nodeAt(editor.nodes, at)
      if (!under || isLoop(under)) editor.set({ adding: { client, spot: { at } } })
    },
  }
}

export const EditorCanvas = memo(function EditorCanvas() {
  const editor = useEditor()
  const view = useView()
  const document = useDocument((document) => document)
  const selected = useEditorState((state) => state.selected)
  const selectedWire = useEditorState((state) => state.selectedWire)
  const [elements] = useState(() => new Elements())
  const [moving, setMoving] = useState<Map<string, Point>>()
  const handlers = useMemo(() => gestures(editor, view, setMoving), [editor, view])
  const { nodes } = document

  const roles = useCast()
  const defaultModel = usePreferences().data?.defaultModel
  const cast = useMemo(() => ({ roles, defaultModel }), [roles, defaultModel])

  const reveal = useEditorState((state) => state.reveal)
  useEffect(() => {
    if (!reveal) return
    if (reveal.id) view.show(editor.nodes, reveal.id)
    else view.fit(editor.nodes)
    editor.set({ reveal: undefined })
  }, [editor, view, reveal])

  const extras = useMemo(() => ({ tools: <TidyButton />, children: <Welcome /> }), [])
  return (
    <CastContext value={cast}>
      <Board
        keepsView
        document={document}
        nodes={useMemo(() => elements.nodes(nodes, selected, moving), [elements, nodes, selected, moving])}
        edges={useMemo(() => elements.edges(nodes, selectedWire), [elements, nodes, selectedWire])}
        nodeTypes={nodeTypes}
        edgeTypes={edgeTypes}
        connectionLineComponent={LooseWire}
        connectOnClick={false}
        connectionDragThreshold={4}
        selectNodesOnDrag={false}
        multiSelectionKeyCode={selectMore}
        snapToGrid
        snapGrid={grid}
        {...handlers}
        {...extras}
      />
    </CastContext>
  )
})

function TidyButton() {
  return <IconButton size="sm" {...useActions().button('tidy')} />
}

function Welcome() {
  const editor = useEditor()
  const view = useView()
  if (useDocument(({ nodes }) => nodes.length > 0)) return null
  const seed = { kind: 'agent' }
  const start = (
    <Button
      variant="primary"
      icon={kindOf('agent').icon}
      className="pointer-events-auto"
      onClick={() => add(editor, seed, naturalSpot([], seed, undefined, view.inSight()))}
    >
      {t('Add an agent')}
    </Button>
  )
  return (
    <div className="pointer-events-none absolute inset-0 z-10 flex">
      <EmptyState icon={MousePointerClick} title={t('Draw your team')} action={start}>
        {t('Drag nodes and roles in from the left, or double-click here. Then wire each to the next by its ports.')}
      </EmptyState>
    </div>
  )
}
