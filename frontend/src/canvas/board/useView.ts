import { useReactFlow, useReactFlowStoreApi, type Viewport } from '@xyflow/react'
import { useMemo } from 'react'
import { type Box, canvasBoxOf } from '../graph/geometry'
import { indexOf } from '../graph/nodes'
import type { Node, Point } from '../graph/types'
import { centred, fitted, inSight, showing, uncropped, ZOOM } from './view'

const glide = () => ({
  duration: matchMedia('(prefers-reduced-motion: reduce)').matches ? 0 : 200,
  interpolate: 'linear' as const,
})

/** Moves the view of the canvas, and turns points of the window into its own. */
export function useView() {
  const flow = useReactFlow()
  const { optionsStore, selectionStore } = useReactFlowStoreApi()
  return useMemo(() => {
    const element = () => optionsStore.getState().domNode?.closest<HTMLElement>('.react-flow')
    const frame = () => element()?.getBoundingClientRect() ?? new DOMRect()
    // A move that is asked for during a glide starts from where the glide will end.
    let heading: { to: Viewport; until: number } | undefined
    const aim = () => (heading && Date.now() < heading.until ? heading.to : flow.getViewport())
    const go = (to: Viewport) => {
      heading = { to, until: Date.now() + glide().duration }
      void flow.setViewport(to, glide())
    }
    return {
      element,
      frame,
      /** `visibly` says whether the focus ring shows; by default, the browser decides. */
      focus(visibly?: boolean) {
        // Text left selected elsewhere would take the next copy or paste.
        getSelection()?.removeAllRanges()
        element()?.focus({ preventScroll: true, focusVisible: visibly })
      },
      zoom: () => flow.getViewport().zoom,
      actualSize: () => void flow.zoomTo(1, glide()),
      clientOf: (point: Point) => flow.flowToScreenPosition(point),
      centre: (point: Point) => go(centred({ ...point, width: 0, height: 0 }, frame(), aim().zoom)),
      /** Tells of the box being drawn, on the canvas, until the returned function is called. */
      followBox: (onBox: (box: Box) => void) =>
        selectionStore.subscribe(({ userSelectionRect: rect }) => {
          const { x, y, zoom } = flow.getViewport()
          if (!rect) return
          onBox({
            x: (rect.x - x) / zoom,
            y: (rect.y - y) / zoom,
            width: rect.width / zoom,
            height: rect.height / zoom,
          })
        }),
      /** Brings a node to the middle, large enough to read. */
      visit(nodes: Node[], id: string) {
        const node = indexOf(nodes).get(id)?.node
        if (node) go(centred(canvasBoxOf(nodes, node), frame(), Math.max(aim().zoom, ZOOM.easy)))
      },
      zoomIn: () => void flow.zoomIn(glide()),
      zoomOut: () => void flow.zoomOut(glide()),
      fit: (nodes: Node[]) => go(fitted(nodes, frame())),
      uncrop: (nodes: Node[]) => go(uncropped(aim(), frame(), nodes)),
      inSight: () => inSight(flow.getViewport(), frame()),
      pointOf: (client: Point) => flow.screenToFlowPosition(client, { snapToGrid: false }),
      show(nodes: Node[], id: string) {
        const node = indexOf(nodes).get(id)?.node
        if (node) go(showing(aim(), frame(), canvasBoxOf(nodes, node)))
      },
    }
  }, [flow, optionsStore, selectionStore])
}

export type View = ReturnType<typeof useView>
