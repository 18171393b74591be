import { groupBy } from '@/ui'
import { isNote } from '../kinds'
import { GAP, portOffset, sizeOf, snap } from './geometry'
import type { Node, Point } from './types'
import { type Wire, wiresOf } from './wires'

// A layered layout in one pass from left to right. The general libraries take seconds on a few hundred nodes with
// long wires, and overflow the stack on long chains; this one grows in step with the graph.

/** A wire over more columns than this gets no lane of its own, which is what bounds the work. */
const LONGEST_LANE = 6
/** Cards give way to lanes, so that a wire that skips a column runs straight and not behind a card. */
const LANE_WEIGHT = 1000

/** A column that starts this close to the top of the card before it is moved to that top. */
const NEARLY_LEVEL = 32

/** Room in a column for a card or a passing wire. `want` is the best place for its top. */
type Slot = { want: number; height: number; weight: number; node?: Node }

const mean = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / (values.length || 1)

/** Each node's column: one past the last of its dependencies. */
function rank(graph: Node[], wires: Wire[]): Map<string, number> {
  const leaving = groupBy(wires, (wire) => wire.from)
  const open = new Map([...groupBy(wires, (wire) => wire.to)].map(([id, arriving]) => [id, arriving.length]))
  const columns = new Map(graph.map(({ id }) => [id, 0]))
  const ready = graph.flatMap(({ id }) => (open.has(id) ? [] : [id]))
  for (const id of ready) {
    for (const { to } of leaving.get(id) ?? []) {
      columns.set(to, Math.max(columns.get(to) ?? 0, (columns.get(id) ?? 0) + 1))
      open.set(to, (open.get(to) ?? 0) - 1)
      if (open.get(to) === 0) ready.push(to)
    }
  }
  return columns
}

/** Stacks slots in their order, each run of touching ones centred on where its members want to be. */
function stack(slots: Slot[]): [Slot, number][] {
  const runs: { top: number; height: number; weight: number; count: number }[] = []
  for (const slot of slots) {
    let run = { top: slot.want, height: slot.height, weight: slot.weight, count: 1 }
    for (let above = runs.at(-1); above && above.top + above.height > run.top; above = runs.at(-1)) {
      runs.pop()
      const weight = above.weight + run.weight
      const top = (above.top * above.weight + (run.top - above.height) * run.weight) / weight
      run = { top, weight, height: above.height + run.height, count: above.count + run.count }
    }
    runs.push(run)
  }
  let next = 0
  return runs.flatMap(({ top, count }) => {
    let bottom = top
    return slots
      .slice(next, (next += count))
      .map((slot): [Slot, number] => [slot, (bottom += slot.height) - slot.height])
  })
}

/** Places the nodes of one graph, with its notes in a row above. */
export function layOut(graph: Node[]): Map<string, Point> {
  const steps = graph.filter((node) => !isNote(node))
  const byId = new Map(steps.map((node) => [node.id, node]))
  const wires = wiresOf(steps).filter((wire) => byId.has(wire.to))
  const ranks = rank(steps, wires)
  const columnOf = (id: string) => ranks.get(id) ?? 0
  const columns = [...groupBy(steps, ({ id }) => columnOf(id))].sort(([a], [b]) => a - b)
  const arriving = groupBy(wires, (wire) => wire.to)
  const passed = ({ from, to }: Wire) => {
    const span = columnOf(to) - columnOf(from)
    return Array.from({ length: span > LONGEST_LANE ? 0 : span - 1 }, (_, i) => columnOf(from) + i + 1)
  }
  const lanes = groupBy(
    wires.flatMap((wire) => passed(wire).map((column) => ({ wire, column }))),
    (lane) => lane.column,
  )

  const places = new Map<string, Point>()
  const exitHeight = ({ from, port }: Wire) => {
    const source = byId.get(from)
    return (places.get(from)?.y ?? 0) + (source ? portOffset(source, port) : 0)
  }
  let x = 0
  for (const [column, nodes] of columns) {
    const cards = nodes.map((node): Slot => {
      const all = arriving.get(node.id) ?? []
      const long = all.filter((wire) => passed(wire).length > 0)
      const want = mean((long.length > 0 ? long : all).map(exitHeight)) - portOffset(node, '')
      return { node, want, height: sizeOf(node).height + GAP.y, weight: 1 }
    })
    const heights = new Set(lanes.get(column)?.map(({ wire }) => exitHeight(wire)))
    const passing = [...heights].map((y): Slot => ({ want: y, height: GAP.y, weight: LANE_WEIGHT }))
    const entry = ({ want, node }: Slot) => want + (node ? portOffset(node, '') : 0)
    const stacked = stack([...passing, ...cards].sort((a, b) => entry(a) - entry(b)))
    const [first, firstTop = 0] = stacked[0] ?? []
    const source = places.get(arriving.get(first?.node?.id ?? '')?.[0]?.from ?? '')
    const off = source && passing.length === 0 ? source.y - firstTop : 0
    for (const [{ node }, top] of stacked) {
      if (node) places.set(node.id, { x, y: snap(top + (Math.abs(off) <= NEARLY_LEVEL ? off : 0)) })
    }
    x = snap(x + nodes.reduce((widest, node) => Math.max(widest, sizeOf(node).width), 0) + GAP.x)
  }

  const top = [...places.values()].reduce((least, { y }) => Math.min(least, y), 0)
  graph.filter(isNote).forEach((note, i) => {
    const { width, height } = sizeOf(note)
    places.set(note.id, { x: i * (width + GAP.x), y: top - height - GAP.y })
  })
  return places
}
