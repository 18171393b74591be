import { Handle, Position } from '@xyflow/react'
import { Check } from 'lucide-react'
import { createContext, type ReactNode, use } from 'react'
import { InTrial, offLabel } from '@/steps/StepStatus'
import { Badge, cn } from '@/ui'
import { portOffset } from '../graph/geometry'
import { titleOf } from '../graph/nodes'
import type { Node } from '../graph/types'
import { exitsOf, takesWires } from '../graph/wires'
import { kindOf, portsOf } from '../kinds'

// The heights of the rows here are those that graph/geometry counts on.

/** True when the canvas is zoomed out too far for a card's details to be read. */
export const FarContext = createContext(false)

const borders = {
  plain: 'border-line-strong',
  accent: 'border-accent ring-4 ring-accent/15',
  ok: 'border-ok/60',
  warn: 'border-warn ring-4 ring-warn/15',
  danger: 'border-danger',
  idle: 'border-dashed border-faint/50 bg-canvas shadow-none',
}
export type Outline = keyof typeof borders
const chosen = 'outline-2 outline-offset-2 outline-accent'

interface FrameProps {
  node: Node
  selected: boolean
  outline?: Outline
  title?: string
  /** The colour of an agent's role. */
  color?: string
  /** Shown at the end of the heading. */
  mark?: ReactNode
  /** The port that a run took. */
  taken?: string
  connectable?: boolean
  children?: ReactNode
}

export function KindTile({ kind, color }: { kind: string; color?: string }) {
  const { icon: Icon } = kindOf(kind)
  const tint = color && { background: `${color}26`, color: `color-mix(in srgb, ${color} 70%, var(--color-fg))` }
  return (
    <span className="grid size-6 shrink-0 place-items-center rounded-md bg-fg/[0.07] text-fg" style={tint || undefined}>
      <Icon />
    </span>
  )
}

function Heading({ node, title, color, mark }: FrameProps) {
  return (
    <div className="flex h-[39px] shrink-0 items-center gap-2 pr-3 pl-2.5">
      <KindTile kind={node.kind} color={color} />
      <span className="card-title flex-1 truncate text-[14px] font-semibold">{title || titleOf(node)}</span>
      {node.disabled && <Badge>{offLabel(use(InTrial))}</Badge>}
      {mark}
    </div>
  )
}

function Ports({ node, taken, connectable = false }: FrameProps) {
  const rules = { isConnectable: connectable, isConnectableStart: connectable }
  return (
    <>
      {takesWires(node) && (
        <Handle
          type="target"
          position={Position.Left}
          className="port"
          style={{ top: portOffset(node, '') }}
          {...rules}
        />
      )}
      {exitsOf(node).map((port) => (
        <Handle
          key={port}
          id={port}
          type="source"
          position={Position.Right}
          className={cn('port', port === taken && 'taken')}
          style={{ top: portOffset(node, port) }}
          {...rules}
        />
      ))}
    </>
  )
}

export function CardFrame({ foot, ...props }: FrameProps & { foot: ReactNode }) {
  const { node, selected, outline = 'plain', title, color, taken, children } = props
  const far = use(FarContext)
  const box = cn(
    'flex size-full flex-col rounded-xl border bg-raised shadow-card',
    borders[outline],
    selected && chosen,
    node.disabled && 'switched-off',
  )
  return (
    <>
      {far ? (
        <div className={cn(box, 'justify-center border-4 px-4')} style={{ borderLeftColor: color }}>
          <span className="card-title truncate text-[28px] leading-10 font-medium">{title || titleOf(node)}</span>
        </div>
      ) : (
        <div className={box}>
          <Heading {...props} />
          {children}
          {portsOf(node).map((port) => (
            <div
              key={port}
              className={cn(
                'flex h-6 shrink-0 items-center justify-end gap-1 px-3.5 text-xs font-medium text-muted',
                port === taken && 'text-ok',
              )}
            >
              {port === taken && <Check className="size-3" />}
              <span className="truncate">{port}</span>
            </div>
          ))}
          <div className="flex flex-1 items-center justify-between gap-2 border-t px-3 text-2xs whitespace-nowrap text-faint">
            {foot}
          </div>
        </div>
      )}
      <Ports {...props} />
    </>
  )
}

/** A loop's frame. Its body's nodes are drawn over it. */
export function LoopFrame({ hint, ...props }: FrameProps & { hint?: ReactNode }) {
  const { selected, outline = 'plain', children } = props
  return (
    <>
      <div
        className={cn(
          'flex size-full flex-col rounded-xl border',
          borders[outline],
          'bg-fg/[0.025]',
          selected && chosen,
          props.node.disabled && 'switched-off',
        )}
      >
        <div className="h-[71px] shrink-0 rounded-t-[11px] border-b bg-raised">
          <Heading {...props} />
          <div className="flex h-6 items-center gap-2 px-3 text-xs text-muted">{children}</div>
        </div>
        {hint}
      </div>
      <Ports {...props} />
    </>
  )
}

export function NoteFrame({ node, selected, empty }: { node: Node; selected: boolean; empty?: string }) {
  return (
    <div
      className={cn(
        'size-full overflow-hidden rounded-xl border border-warn/20 bg-warn-soft p-3 break-words whitespace-pre-wrap',
        selected && chosen,
      )}
    >
      {node.title && <strong className="font-semibold">{node.title} </strong>}
      {node.text ?? <span className="text-muted">{empty}</span>}
    </div>
  )
}
