import type { timeline } from '@/api'

/** One bar as it is drawn, in pixels, or several that are too short to tell apart. `bar` is the one that matters most. */
export interface Drawn {
  bar: timeline.Bar
  count: number
  left: number
  right: number
}

const narrowest = 4

/** What a lane shows between two places, at `scale` pixels a millisecond. Its cost on screen does not grow with the run. */
export function drawn(bars: timeline.Bar[], scale: number, from: number, to: number, selected?: string): Drawn[] {
  const weight = ({ path, status, critical }: timeline.Bar) =>
    path === selected ? 3 : status !== 'succeeded' ? 2 : critical ? 1 : 0
  const all: Drawn[] = []
  for (const bar of bars) {
    const [left, right, last] = [bar.from * scale, bar.to * scale, all.at(-1)]
    if (right < from || left > to) continue
    if (last && left < last.right && right - left < narrowest) {
      last.count++
      if (weight(bar) > weight(last.bar)) last.bar = bar
    } else all.push({ bar, count: 1, left, right: Math.max(right, left + narrowest) })
  }
  return all
}

/** The bar that an arrow key leads to: the next in the lane, or the nearest in time in the next lane. */
export function neighbour(lanes: timeline.Lane[], selected: string | undefined, across: number, down: number) {
  const at = lanes.findIndex(({ bars }) => bars.some(({ path }) => path === selected))
  const bars = lanes[at]?.bars
  if (!bars) return lanes[0]?.bars[0]
  const index = bars.findIndex(({ path }) => path === selected)
  if (across) return bars[index + across]
  const distance = ({ from }: timeline.Bar) => Math.abs(from - bars[index]!.from)
  return lanes[at + down]?.bars.reduce((best, bar) => (distance(bar) < distance(best) ? bar : best))
}
