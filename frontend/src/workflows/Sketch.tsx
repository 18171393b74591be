import type { workflow } from '@/api'
import { hasAgents, shapeOf, type Spot } from './shape'

const box = { width: 26, height: 14 }
const pitch = { x: 38, y: 22 }

/** A template's shape in miniature. */
export function Sketch({ nodes, className }: { nodes: workflow.Node[]; className?: string }) {
  const { spots, wires, depths } = shapeOf(nodes)
  const x = ({ depth }: Spot) => (depth - (depths - 1) / 2) * pitch.x
  const y = ({ across }: Spot) => across * pitch.y
  const width = Math.max(6, depths + 0.5) * pitch.x
  return (
    <svg aria-hidden viewBox={`${-width / 2} -36 ${width} 72`} className={className}>
      {wires.map(([from, to]) => (
        <path
          key={`${from.node.id} ${to.node.id}`}
          d={`M${x(from) + box.width / 2} ${y(from)} H${x(to) - box.width / 2 - 12} c8 0 4 ${y(to) - y(from)} 12 ${y(to) - y(from)}`}
          className="fill-none stroke-line-strong"
        />
      ))}
      {spots.map((spot) => (
        <rect
          key={spot.node.id}
          {...box}
          x={x(spot) - box.width / 2}
          y={y(spot) - box.height / 2}
          rx={4}
          className={hasAgents(spot.node) ? 'fill-accent-soft stroke-accent' : 'fill-raised stroke-line-strong'}
        />
      ))}
    </svg>
  )
}
