import type { Node } from '@/canvas/graph/types'
import { kindOf } from '@/canvas/kinds'
import { cn } from '@/ui'
import { hasAgents, shapeOf, type Spot } from './shape'

const box = { width: 22, height: 20 }
const pitch = { x: 34, y: 24 }
/** Of a longer template, only the middle shows. */
const mostDepths = 10

/** A template's shape in miniature. */
export function Sketch({ nodes, className }: { nodes: Node[]; className?: string }) {
  const { spots, wires, depths } = shapeOf(nodes)
  const x = ({ depth }: Spot) => (depth - (depths - 1) / 2) * pitch.x
  const y = ({ across }: Spot) => across * pitch.y
  const width = (Math.min(mostDepths, Math.max(6, depths)) + 0.5) * pitch.x
  return (
    <svg
      aria-hidden
      viewBox={`${-width / 2} -36 ${width} 72`}
      className={cn(className, depths > mostDepths && 'mask-x-from-80%')}
    >
      {wires.map(([from, to]) => (
        <path
          key={`${from.node.id} ${to.node.id}`}
          d={`M${x(from) + box.width / 2} ${y(from)} H${x(to) - box.width / 2 - 12} c8 0 4 ${y(to) - y(from)} 12 ${y(to) - y(from)}`}
          className="fill-none stroke-line-strong"
        />
      ))}
      {spots.map((spot) => {
        const Icon = kindOf(spot.node.kind).icon
        const lit = hasAgents(spot.node)
        return (
          <g key={spot.node.id} transform={`translate(${x(spot) - box.width / 2} ${y(spot) - box.height / 2})`}>
            <rect
              {...box}
              rx={5}
              className={lit ? 'fill-accent-soft stroke-accent' : 'fill-raised stroke-line-strong'}
            />
            <Icon x={5} y={4} size={12} className={cn('size-3', lit ? 'text-accent-text' : 'text-faint')} />
          </g>
        )
      })}
    </svg>
  )
}
