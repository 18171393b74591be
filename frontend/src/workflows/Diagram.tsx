import type { Node } from '@/canvas/graph/types'
import { kindOf } from '@/canvas/kinds'
import { roleLabel, t } from '@/i18n'
import { cn } from '@/ui'
import { hasAgents, shapeOf, type Spot } from './shape'

const width = 368
const row = { height: 42, pitch: 62 }

const slotOf = ({ abreast }: Spot) => Math.min(232, (width - 8) / abreast)
const middleOf = (spot: Spot) => width / 2 + spot.across * slotOf(spot)

/** A wire that skips rows goes round them, by the nearer edge. */
function pathOf(from: Spot, to: Spot): string {
  const [x1, x2] = [middleOf(from), middleOf(to)]
  const [y1, y2] = [from.depth * row.pitch + row.height, to.depth * row.pitch]
  const gap = row.pitch - row.height
  const bend = (x: number, y: number, toX: number) => `C${x} ${y + gap * 0.8} ${toX} ${y + gap * 0.2} ${toX} ${y + gap}`
  if (to.depth === from.depth + 1) return `M${x1} ${y1} ${bend(x1, y1, x2)}`
  const side = from.across > 0 ? width - 2 : 2
  return `M${x1} ${y1} ${bend(x1, y1, side)} V${y2 - gap} ${bend(side, y2 - gap, x2)}`
}

/** A placeholder has no value until a run. */
const titleOf = ({ title = '', kind }: Node) => title.replace(/[:：]? ?\{\{.*?\}\}/g, '') || kindOf(kind).label()

function castOf({ role, review, kind }: Node): string {
  if (!role) return kindOf(kind).label()
  if (!review?.role) return roleLabel(role)
  return t('{{role}}, reviewed by {{reviewer}}', { role: roleLabel(role), reviewer: roleLabel(review.role) })
}

/** A template's steps from top to bottom, each with its title and who does it. */
export function Diagram({ nodes }: { nodes: Node[] }) {
  const { spots, wires, depths } = shapeOf(nodes)
  return (
    <div className="relative m-auto shrink-0" style={{ width, height: (depths - 1) * row.pitch + row.height }}>
      <svg aria-hidden className="absolute size-full fill-none stroke-faint/60">
        {wires.map(([from, to]) => (
          <path key={`${from.node.id} ${to.node.id}`} d={pathOf(from, to)} />
        ))}
      </svg>
      <ol>
        {spots.map((spot) => {
          const { node } = spot
          const Icon = kindOf(node.kind).icon
          const box = slotOf(spot) - 8
          return (
            <li
              key={node.id}
              title={titleOf(node)}
              style={{ left: middleOf(spot) - box / 2, top: spot.depth * row.pitch, width: box, height: row.height }}
              className={cn(
                'absolute flex items-center gap-2 rounded-lg border bg-raised px-2 shadow-card',
                hasAgents(node) && 'border-accent/50',
              )}
            >
              <Icon className={hasAgents(node) ? 'text-accent-text' : 'text-faint'} />
              <span className="min-w-0 *:block *:truncate">
                <span className="text-xs font-medium">{titleOf(node)}</span>
                <span className="text-2xs text-faint">{castOf(node)}</span>
              </span>
            </li>
          )
        })}
      </ol>
    </div>
  )
}
