import '@xyflow/react/dist/base.css'
import './board.css'
import {
  Background,
  MiniMap,
  Panel,
  ReactFlow,
  type ReactFlowProps,
  useReactFlowStoreApi,
  useViewportStore,
  type Viewport,
} from '@xyflow/react'
import { Map as MapIcon, Maximize, Minus, Plus } from 'lucide-react'
import { type ReactNode, useEffectEvent, useLayoutEffect, useRef, useState } from 'react'
import { t } from '@/i18n'
import { IconButton } from '@/ui'
import type { Document } from '../graph/types'
import { FarContext } from './Card'
import type { FlowEdge, FlowNode } from './elements'
import { toggleMinimap, useMinimap } from './minimap'
import { useView } from './useView'
import { openingView, rememberView, ZOOM } from './view'

/** From this many nodes on, only those in sight are drawn. */
const MANY = 100
const proOptions = { hideAttribution: true }

interface Props extends ReactFlowProps<FlowNode, FlowEdge> {
  document: Document
  /** Makes this view the one that the workflow and its runs open in. */
  keepsView?: boolean
  /** More buttons, beside those that zoom. */
  tools?: ReactNode
}

/** The surface that the editor and a run share. It needs a ReactFlowProvider around it. */
export function Board({ document, keepsView, tools, children, ...flow }: Props) {
  const frame = useRef<HTMLDivElement>(null)
  const [opening, setOpening] = useState<Viewport>()
  const mapped = useMinimap(({ shown }) => shown)
  const far = useViewportStore(({ transform }) => transform[2] < ZOOM.far)
  const tiny = useViewportStore(({ transform }) => transform[2] < ZOOM.tiny)
  const view = useView()
  const { name, nodes } = document

  useLayoutEffect(() => {
    if (!opening && frame.current) setOpening(openingView(name, nodes, frame.current.getBoundingClientRect()))
  }, [opening, name, nodes])

  return (
    <div ref={frame} data-tiny={tiny || undefined} className="relative h-full min-h-0 w-full min-w-0 flex-1 bg-canvas">
      {opening && (
        <FarContext value={far}>
          <ReactFlow
            aria-label={t('Canvas')}
            defaultViewport={opening}
            minZoom={ZOOM.least}
            maxZoom={ZOOM.most}
            panOnScroll
            panOnScrollSpeed={1}
            zoomOnDoubleClick={false}
            zIndexMode="manual"
            deleteKeyCode={null}
            edgesFocusable={false}
            onlyRenderVisibleElements={(flow.nodes?.length ?? 0) >= MANY}
            proOptions={proOptions}
            {...flow}
          >
            <Background gap={24} size={1.75} />
            <Panel
              position="bottom-left"
              className="m-3 flex items-center rounded-lg border bg-raised p-0.5 shadow-card"
            >
              <IconButton size="sm" icon={Minus} label={t('Zoom out')} onClick={view.zoomOut} />
              <ZoomLevel />
              <IconButton size="sm" icon={Plus} label={t('Zoom in')} onClick={view.zoomIn} />
              <span className="mx-1 h-4 border-l" />
              <IconButton size="sm" icon={Maximize} label={t('Fit to view')} onClick={() => view.fit(nodes)} />
              <IconButton size="sm" icon={MapIcon} label={t('Minimap')} aria-pressed={mapped} onClick={toggleMinimap} />
              {tools}
            </Panel>
            {mapped && (
              <MiniMap
                pannable
                zoomable
                onClick={(_, point) => view.centre(point)}
                width={176}
                height={112}
                ariaLabel={t('Minimap')}
                className="m-3 overflow-hidden rounded-lg border"
              />
            )}
            {keepsView && <KeepView name={name} />}
            {children}
          </ReactFlow>
        </FarContext>
      )}
    </div>
  )
}

function ZoomLevel() {
  const percent = useViewportStore(({ transform }) => Math.round(transform[2] * 100))
  return <span className="w-9 text-center text-xs text-muted tabular-nums">{percent}%</span>
}

function KeepView({ name }: { name: string }) {
  const store = useReactFlowStoreApi().viewportStore
  const view = useView()
  const remember = useEffectEvent(() => {
    const [x, y, zoom] = store.getState().transform
    rememberView(name, { x, y, zoom }, view.frame())
  })
  useLayoutEffect(() => () => remember(), [])
  return null
}
