import { t } from '@/i18n'
import { toast } from '@/ui'
import type { View } from '../board/useView'
import { type Guide, snapBox } from '../graph/aligning'
import { moveNodes, putOnWire } from '../graph/arrange'
import { type Box, canvasBoxOf, landingLoop, minus, originOf, overlaps, plus, unionOf } from '../graph/geometry'
import { indexOf, loopsAround } from '../graph/nodes'
import type { Node, Point } from '../graph/types'
import { wiresOf } from '../graph/wires'
import { isTrigger } from '../kinds'
import type { Editor } from './editor'
import { landingWire } from './landing'

/** How near on the screen a neighbour's edge must be to draw a card to it. */
const SNAP_PX = 7
/** More cards than this could not be redrawn in a frame, so their outlines move until they are dropped. */
const MOST_MOVED = 100

/** Where the dragged nodes are, each within its own graph, and what they have lined up with. */
export interface Moving {
  positions?: Map<string, Point>
  outlines?: { path: string; by: Point }
  guides: Guide[]
}

/** Some nodes on their way. The document stays as it is until they are dropped, which is one edit. */
export class Drag {
  private readonly editor: Editor
  private readonly view: View
  private readonly lead: Node
  private readonly held: Node[]
  private readonly ids: Set<string>
  private readonly box: Box
  private readonly others: Box[]
  private readonly outlines: string | undefined
  private by: Point = { x: 0, y: 0 }

  /** `lead` is the node under the pointer. */
  constructor(editor: Editor, view: View, lead: Node, held: Node[]) {
    const { nodes } = editor
    this.editor = editor
    this.view = view
    this.lead = lead
    this.held = held
    this.ids = new Set(held.map(({ id }) => id))
    const boxes = held.map((node) => canvasBoxOf(nodes, node))
    this.box = unionOf(boxes)
    if (held.length > MOST_MOVED)
      this.outlines = boxes.map(({ x, y, width, height }) => `M${x},${y}h${width}v${height}h${-width}z`).join('')
    const around = loopsAround(nodes, lead.id)
    this.others = [...indexOf(nodes).values()].flatMap(({ node }) =>
      around.includes(node.id) || [node.id, ...loopsAround(nodes, node.id)].some((id) => this.ids.has(id))
        ? []
        : [canvasBoxOf(nodes, node)],
    )
  }

  /** Takes the place that the pointer has pulled the lead to. */
  pull(position: Point, client: Point): Moving {
    const { editor, view, lead, held, box } = this
    const { nodes } = editor
    const sight = view.inSight()
    const wanted = { ...box, ...plus(box, minus(position, lead.position ?? position)) }
    const inSight = this.others.filter((other) => overlaps(sight, other))
    const { to, guides } = snapBox(wanted, inSight, SNAP_PX / view.zoom())
    const by = (this.by = minus(to, box))

    const was = canvasBoxOf(nodes, lead)
    const now = { ...was, ...plus(was, by) }
    const pointer = view.pointOf(client)
    const loop = isTrigger(lead) ? undefined : landingLoop(nodes, lead.id, now, pointer, this.ids)
    const middle = { x: now.x + now.width / 2, y: now.y + Math.min(now.height, 104) / 2 }
    const wireAt = (point: Point) => (held.length === 1 ? landingWire(nodes, lead, loop, point) : undefined)
    editor.aim(loop, wireAt(pointer) ?? wireAt(middle))
    if (this.outlines) return { guides, outlines: { path: this.outlines, by } }
    return { guides, positions: new Map(held.map(({ id, position }) => [id, plus(position ?? by, by)])) }
  }

  /** Those that lie beside the lead go where it goes, and the rest stay in their own loops. */
  drop(): void {
    const { editor, lead } = this
    const { nodes } = editor
    const { landing, landingWire } = editor.state
    editor.aim()
    const parentOf = (id: string) => indexOf(nodes).get(id)?.parent
    const moves = this.held.map((node) => ({
      id: node.id,
      to: plus(originOf(nodes, node.id), this.by),
      loop: parentOf(node.id) === parentOf(lead.id) && !isTrigger(node) ? landing : parentOf(node.id),
    }))
    const [only] = moves
    editor.edit({ nodes: landingWire && only ? putOnWire(nodes, lead, landingWire, only.to) : moveNodes(nodes, moves) })
    if (wiresOf(editor.nodes).length < wiresOf(nodes).length) {
      toast(t('Wires cannot cross a loop’s wall, so they were removed.'), {
        label: t('Undo'),
        onSelect: () => editor.undo(),
      })
    }
  }
}
