import { Panel, ViewportPortal } from '@xyflow/react'
import { MousePointerClick } from 'lucide-react'
import { memo, useEffect, useMemo, useState } from 'react'
import { keysText } from '@/actions'
import { usePreferences } from '@/api'
import { t, useLanguage } from '@/i18n'
import { Button, EmptyState, IconButton } from '@/ui'
import { isFocusFree, keysInUse } from '@/ui/focus'
import { Board } from '../board/Board'
import { Elements } from '../board/elements'
import { useView } from '../board/useView'
import { titleOf } from '../graph/nodes'
import { kindOf } from '../kinds'
import { naturalSpot } from './adding'
import { CanvasMenu, SelectionTools } from './CanvasMenu'
import { add } from './choices'
import { useCast, useDocument, useEditor, useEditorState } from './context'
import { usePasting } from './copying'
import type { Moving } from './dragging'
import { CastContext, nodeTypes } from './EditorNodes'
import { edgeTypes, LooseWire } from './EditorWires'
import { gestures } from './gestures'
import { NodeSearch } from './NodeSearch'
import { selectedNode, selectedWire } from './selection'
import { useActions } from './useActions'

const selectMore = ['Shift', 'Control', 'Meta']
const middleButton = [1]

export const EditorCanvas = memo(function EditorCanvas() {
  const editor = useEditor()
  const view = useView()
  const document = useDocument((document) => document)
  const selected = useEditorState((state) => state.selected)
  const selectedWire = useEditorState((state) => state.selectedWire)
  const splicing = useEditorState((state) => state.landingWire !== undefined)
  const [elements] = useState(() => new Elements())
  const [moving, setMoving] = useState<Moving>()
  const handlers = useMemo(() => gestures(editor, view, setMoving), [editor, view])
  const { nodes } = document
  const positions = moving?.positions
  useLanguage()
  usePasting(editor, view)

  const roles = useCast()
  const defaultModel = usePreferences().data?.defaultModel
  const cast = useMemo(() => ({ roles, defaultModel }), [roles, defaultModel])

  const reveal = useEditorState((state) => state.reveal)
  useEffect(() => {
    if (!reveal) return
    if (reveal.id) view[reveal.closely ? 'visit' : 'show'](editor.nodes, reveal.id)
    else view.fit(editor.nodes)
    editor.set({ reveal: undefined })
  }, [editor, view, reveal])
  useEffect(() => () => editor.set({ menu: undefined, searching: undefined }), [editor])

  const tools = useMemo(() => <Tools />, [])
  return (
    <CastContext value={cast}>
      <Board
        keepsView
        className={splicing ? 'editing splicing' : 'editing'}
        document={document}
        nodes={useMemo(() => elements.nodes(nodes, selected, positions), [elements, nodes, selected, positions])}
        edges={useMemo(() => elements.edges(nodes, selectedWire), [elements, nodes, selectedWire])}
        nodeTypes={nodeTypes}
        edgeTypes={edgeTypes}
        connectionLineComponent={LooseWire}
        connectOnClick={false}
        connectionDragThreshold={4}
        selectNodesOnDrag={false}
        multiSelectionKeyCode={selectMore}
        selectionOnDrag
        panOnDrag={middleButton}
        // The canvas is one stop for Tab, and the selection is its cursor.
        tabIndex={0}
        data-start
        nodesFocusable={false}
        disableKeyboardA11y
        tools={tools}
        {...handlers}
      >
        {moving ? <Guides {...moving} /> : <SelectionTools />}
        <Welcome />
        <KeyHints />
      </Board>
      <CanvasMenu />
      <NodeSearch />
    </CastContext>
  )
})

function Tools() {
  const { button } = useActions()
  useLanguage()
  return (
    <>
      <IconButton size="sm" {...button('tidy')} />
      <IconButton size="sm" {...button('find')} />
    </>
  )
}

function Guides({ guides, outlines }: Moving) {
  return (
    <ViewportPortal>
      <svg aria-hidden className="pointer-events-none absolute z-[2000] overflow-visible">
        {outlines && (
          <path
            className="fill-accent/30"
            d={outlines.path}
            transform={`translate(${outlines.by.x} ${outlines.by.y})`}
          />
        )}
        {guides.map(({ x, y, width, height }, i) => (
          <path key={i} className="guide" d={`M${x},${y} l${width},${height}`} strokeWidth={1.5} />
        ))}
      </svg>
    </ViewportPortal>
  )
}

/** Shown while the canvas is worked by keyboard. It also tells a screen reader what is selected. */
const KeyHints = memo(function KeyHints() {
  const editor = useEditor()
  const view = useView()
  useLanguage()
  const spoken = useEditorState(({ selected }) => {
    const [node, wire] = [selectedNode(editor), selectedWire(editor)]
    if (wire) return t('The wire from {{from}} to {{to}} is selected.', wire)
    if (node) return t('{{node}} is selected.', { node: titleOf(node) })
    return selected.size > 1 ? t('{{nodes}} selected nodes', { nodes: selected.size }) : ''
  })
  useEffect(() => {
    if (isFocusFree()) view.focus(keysInUse())
  }, [view])
  const several = useEditorState(({ selected }) => selected.size > 1)
  const hints = [
    [keysText('Mod+←→'), t('Next node')],
    ['Tab', t('Add')],
    ['C', t('Connect')],
    [keysText('Enter'), t('Edit')],
  ]
  return (
    <Panel position="top-left" className="key-hints pointer-events-none">
      <p
        hidden={several}
        className="flex gap-3 rounded-lg border bg-raised px-2.5 py-1.5 text-xs text-muted shadow-card"
      >
        {hints.map(([keys, hint]) => (
          <span key={keys}>
            <kbd className="font-sans font-semibold text-fg">{keys}</kbd> {hint}
          </span>
        ))}
      </p>
      <p aria-live="polite" className="sr-only">
        {spoken}
      </p>
    </Panel>
  )
})

const Welcome = memo(function Welcome() {
  const editor = useEditor()
  const view = useView()
  useLanguage()
  if (useDocument(({ nodes }) => nodes.length > 0)) return null
  const seed = { kind: 'agent' }
  const start = (
    <Button
      variant="primary"
      icon={kindOf('agent').icon}
      className="pointer-events-auto"
      onClick={() => add(editor, seed, naturalSpot([], seed, undefined, view.inSight()))}
    >
      {t('Add an agent')}
    </Button>
  )
  return (
    <div className="pointer-events-none absolute inset-0 z-10 flex">
      <EmptyState icon={MousePointerClick} title={t('Draw your team')} action={start}>
        {t('Drag nodes and roles in from the left, or double-click here. Then wire each to the next by its ports.')}
      </EmptyState>
    </div>
  )
})
