import { type ConnectionLineComponentProps, EdgeLabelRenderer, type EdgeProps, type HandleBounds } from '@xyflow/react'
import { Plus, Trash2 } from 'lucide-react'
import { memo, useState } from 'react'
import { createPortal } from 'react-dom'
import { t, useLanguage } from '@/i18n'
import { IconButton } from '@/ui'
import type { FlowEdge, FlowNode } from '../board/elements'
import { useView } from '../board/useView'
import { wirePath } from '../board/wirePath'
import { nodeAt, originOf, portOffset } from '../graph/geometry'
import { loopsAround } from '../graph/nodes'
import type { Node, Point } from '../graph/types'
import { cutWires, exitsOf, refusal, type Wire, wireId } from '../graph/wires'
import { useEditor, useEditorState } from './context'

const floating = (x: number, y: number) => ({ transform: `translate(${x}px, ${y}px)`, zIndex: 2000 })

function EditorWire(props: EdgeProps<FlowEdge>) {
  const { id, data: wire, selected } = props
  const editor = useEditor()
  useLanguage()
  const [hovered, setHovered] = useState(false)
  const { path, x, y } = wirePath(props)
  const lit = selected || hovered
  const landing = useEditorState(({ landingWire }) => landingWire !== undefined && wireId(landingWire) === id)
  const look = landing ? 'landing' : lit ? 'chosen' : undefined
  return (
    <g onPointerEnter={({ buttons }) => setHovered(buttons === 0)} onPointerLeave={() => setHovered(false)}>
      <path className="wire" data-look={look} d={path} />
      <path d={path} fill="none" stroke="transparent" strokeWidth={20} />
      {lit && wire && (
        <EdgeLabelRenderer>
          <div
            style={floating(x, y)}
            className="nopan pointer-events-auto absolute flex -translate-1/2 flex-col rounded-md border bg-raised shadow-card"
            onClick={(event) => event.stopPropagation()}
          >
            <IconButton
              size="sm"
              className="size-6"
              icon={Plus}
              label={t('Insert a node')}
              onClick={({ clientX, clientY }) =>
                editor.set({ adding: { client: { x: clientX, y: clientY }, spot: { after: wire, before: wire.to } } })
              }
            />
            <IconButton
              size="sm"
              className="size-6"
              icon={Trash2}
              label={t('Remove the wire')}
              onClick={() => editor.editNodes((nodes) => cutWires(nodes, (other) => wireId(other) === id))}
            />
          </div>
        </EdgeLabelRenderer>
      )}
    </g>
  )
}

export const edgeTypes = { wire: memo(EditorWire) }

/** The wire that letting go at a point would make: anywhere on a card will do. `near` is a port that it snapped to. */
export function wireAt(nodes: Node[], start: HandleBounds, near: HandleBounds | null, point: Point): Wire | undefined {
  const ends = near && near.type !== start.type ? near : undefined
  const under = ends ? undefined : nodeAt(nodes, point)
  const other = ends?.nodeId ?? under?.id
  if (other === undefined || other === start.nodeId || (!ends && loopsAround(nodes, start.nodeId).includes(other)))
    return undefined
  if (start.type === 'source') return { from: start.nodeId, port: start.id ?? '', to: other }
  const distance = (node: Node, port: string) => Math.abs(originOf(nodes, other).y + portOffset(node, port) - point.y)
  const nearest = under && exitsOf(under).sort((a, b) => distance(under, a) - distance(under, b))[0]
  return { from: other, port: ends?.id ?? nearest ?? '', to: start.nodeId }
}

/** The wire being dragged. Over a node that it cannot reach, it says why. */
export function LooseWire({ fromHandle, toHandle, fromX, fromY, toX, toY }: ConnectionLineComponentProps<FlowNode>) {
  const { nodes } = useEditor()
  const view = useView()
  const wire = wireAt(nodes, fromHandle, toHandle, { x: toX, y: toY })
  const reason = wire && refusal(nodes, wire)
  const forwards = { sourceX: fromX, sourceY: fromY, targetX: toX, targetY: toY }
  const backwards = { sourceX: toX, sourceY: toY, targetX: fromX, targetY: fromY }
  return (
    <>
      <path
        className="wire"
        data-look={reason ? 'refused' : wire ? 'chosen' : 'active'}
        d={wirePath(fromHandle.type === 'source' ? forwards : backwards).path}
      />
      {reason && <Reason text={reason} at={view.clientOf({ x: toX, y: toY })} />}
    </>
  )
}

const REASON = { width: 256, gap: 16, height: 96 }

/** It is drawn over the page, so that it can be read at any zoom and at the canvas's edge. */
function Reason({ text, at }: { text: string; at: Point }) {
  const { width, gap, height } = REASON
  const [left, top] = [Math.min(at.x + gap, innerWidth - width - gap), Math.min(at.y + gap, innerHeight - height)]
  return createPortal(
    <p
      role="alert"
      style={{ left, top, width }}
      className="pointer-events-none fixed z-50 rounded-md bg-fg px-2 py-1 text-xs text-surface"
    >
      {text}
    </p>,
    document.body,
  )
}
