import type { Viewport } from '@xyflow/react'
import { boundsOf, type Box, boxOf, overlaps, type Size } from '../graph/geometry'
import type { Node } from '../graph/types'

export const ZOOM = { least: 0.05, tiny: 0.2, far: 0.35, readable: 0.55, easy: 0.8, most: 2 }
const MARGIN = 32
/** The height that the zoom buttons take at the bottom. */
const TOOLBAR = 52

/** Shows all the nodes or, if that would take a zoom below `least`, their start at an easy one. */
export function fitted(nodes: Node[], { width, height }: Size, least = 0): Viewport {
  const bounds = boundsOf(nodes)
  if (!bounds) return { x: MARGIN, y: height / 3, zoom: 1 }
  const fits = Math.min(1, (width - 2 * MARGIN) / bounds.width, (height - 2 * TOOLBAR) / bounds.height)
  const zoom = fits >= least ? Math.max(fits, ZOOM.least) : ZOOM.easy
  const first = nodes
    .map(boxOf)
    .reduce((best, box) => (box.x < best.x || (box.x === best.x && box.y < best.y) ? box : best))
  const tall = bounds.height * zoom > height
  return {
    x: Math.round(Math.max(MARGIN, (width - bounds.width * zoom) / 2) - bounds.x * zoom),
    y: Math.round(tall ? MARGIN - first.y * zoom : (height - bounds.height * zoom) / 2 - bounds.y * zoom),
    zoom,
  }
}

/** Puts a box in the middle or, if it is too large for that, its corner at the top left. */
export function centred(box: Box, { width, height }: Size, zoom: number): Viewport {
  return {
    x: Math.round(Math.max(MARGIN, (width - box.width * zoom) / 2) - box.x * zoom),
    y: Math.round(Math.max(MARGIN, (height - box.height * zoom) / 2) - box.y * zoom),
    zoom,
  }
}

/** The part of the canvas that is in sight. */
export function inSight({ x, y, zoom }: Viewport, { width, height }: Size): Box {
  return { x: -x / zoom, y: -y / zoom, width: width / zoom, height: height / zoom }
}

/** Pans as little as brings a box into sight. One that is too large counts as seen if any of it is. */
export function showing(view: Viewport, size: Size, box: Box): Viewport {
  const seen = overlaps(inSight(view, size), box)
  const pan = (axis: 'x' | 'y', side: keyof Size) => {
    const [start, length] = [box[axis] * view.zoom + view[axis], box[side] * view.zoom]
    if (length > size[side] - 2 * MARGIN) return seen ? 0 : MARGIN - start
    if (start < 0) return MARGIN - start
    return start + length > size[side] ? size[side] - MARGIN - start - length : 0
  }
  return { x: view.x + pan('x', 'width'), y: view.y + pan('y', 'height'), zoom: view.zoom }
}

/** The same view, unless it hides a part of a graph that could be read whole. */
export function uncropped(view: Viewport, size: Size, nodes: Node[]): Viewport {
  const [all, seen, whole] = [boundsOf(nodes), inSight(view, size), fitted(nodes, size)]
  const spans = (axis: 'x' | 'y', side: keyof Size) =>
    !all || (seen[axis] <= all[axis] && all[axis] + all[side] <= seen[axis] + seen[side])
  return (spans('x', 'width') && spans('y', 'height')) || whole.zoom < ZOOM.readable ? view : whole
}

// Views are kept relative to the window, so that the cards stay on the same pixels when the editor gives way to a run.
const views = new Map<string, Viewport>()

export function rememberView(name: string, view: Viewport, frame: Box): void {
  views.set(name, { ...view, x: view.x + frame.x, y: view.y + frame.y })
}

/** The view that a workflow was last edited in, unless it would show nothing. */
export function openingView(name: string, nodes: Node[], frame: Box): Viewport {
  const kept = views.get(name)
  const view = kept && { ...kept, x: kept.x - frame.x, y: kept.y - frame.y }
  if (view && nodes.some((node) => overlaps(inSight(view, frame), boxOf(node)))) return view
  return fitted(nodes, frame, ZOOM.readable)
}
