import { type Box, type Size, snap, unionOf } from './geometry'
import type { Point } from './types'

export type Axis = keyof Point
/** A place along a box: its start, its middle or its end. */
export type Along = 0 | 0.5 | 1

const sideOf = { x: 'width', y: 'height' } as const satisfies Record<Axis, keyof Size>
export const acrossOf = { x: 'y', y: 'x' } as const

export const edgeOf = (box: Box, axis: Axis, along: Along) => box[axis] + box[sideOf[axis]] * along

export function aligned<T extends Box>(boxes: T[], axis: Axis, along: Along): T[] {
  const line = edgeOf(unionOf(boxes), axis, along)
  return boxes.map((box) => ({ ...box, [axis]: Math.round(line - box[sideOf[axis]] * along) }))
}

/** Makes the gaps equal. The outer boxes stay, unless the gaps would then be less than `least`. */
export function distributed<T extends Box>(boxes: T[], axis: Axis, least: number): T[] {
  const [whole, side] = [unionOf(boxes), sideOf[axis]]
  const gap = Math.max(least, boxes.reduce((room, box) => room - box[side], whole[side]) / (boxes.length - 1))
  let next = whole[axis]
  return boxes
    .toSorted((a, b) => a[axis] - b[axis])
    .map((box) => {
      const start = next
      next += box[side] + gap
      return { ...box, [axis]: Math.round(start) }
    })
}

/** A line, as a box with no thickness, that shows what a dragged box has lined up with. */
export type Guide = Box

const ALONG: Along[] = [0, 0.5, 1]

/** Lines a box up with a like edge or middle of another that is within reach, and otherwise with the grid. */
export function snapBox(box: Box, others: Box[], reach: number): { to: Point; guides: Guide[] } {
  const place = (axis: Axis) => {
    let [best, within] = [snap(box[axis]), reach]
    for (const along of ALONG) {
      for (const other of others) {
        const off = edgeOf(other, axis, along) - edgeOf(box, axis, along)
        if (Math.abs(off) < within) [best, within] = [Math.round(box[axis] + off), Math.abs(off)]
      }
    }
    return best
  }
  const placed = { ...box, x: place('x'), y: place('y') }
  const guideOn = (axis: Axis): Guide[] => {
    for (const along of ALONG) {
      const line = edgeOf(placed, axis, along)
      const level = others.filter((other) => Math.abs(edgeOf(other, axis, along) - line) < 1)
      if (level.length > 0) return [{ ...unionOf([placed, ...level]), [axis]: line, [sideOf[axis]]: 0 }]
    }
    return []
  }
  return { to: { x: placed.x, y: placed.y }, guides: [...guideOn('x'), ...guideOn('y')] }
}
