import { type NodeChangeset, Panel, ReactFlowProvider } from '@xyflow/react'
import { ChevronRight } from 'lucide-react'
import { Fragment, type ReactNode, useLayoutEffect, useMemo, useRef, useState } from 'react'
import { createStore } from 'zustand'
import type { workflow } from '@/api'
import { t } from '@/i18n'
import { isLive, useRun, useSnapshot } from '@/steps/queries'
import { teamOfTask } from '@/team/queries'
import { TeamView } from '@/team/TeamView'
import { Button, ErrorState, Loading } from '@/ui'
import { Board } from './board/Board'
import { Elements, type FlowNode } from './board/elements'
import { arrange } from './graph/arrange'
import { indexOf, loopsAround } from './graph/nodes'
import type { Document } from './graph/types'
import { isNote } from './kinds'
import { Camera } from './watching/Camera'
import { AssuranceFeed, GraphFeed } from './watching/Feeds'
import { locate, openingPlace, type Rounds, type Sheet, stepPath } from './watching/paths'
import { edgeTypes, nodeTypes } from './watching/RunNodes'
import { type Shown, type Watch, WatchContext } from './watching/watch'

interface Props {
  run: string
  /** A step's path. */
  selected: string | undefined
  onSelect: (path: string | undefined) => void
}

/** A run on the canvas that its workflow was drawn on. It fills its parent. */
export function RunCanvas(props: Props) {
  const { data, error, refetch } = useSnapshot(props.run)
  if (data?.document) return <Sheets key={props.run} snapshot={data} top={data.document} {...props} />
  return error ? <ErrorState error={error} onRetry={refetch} /> : <Loading />
}

/** Chooses the workflow and the rounds to show. A selection takes both to its step, and they stay when it is cleared. */
function Sheets({ snapshot, top, ...props }: Props & { snapshot: workflow.Snapshot; top: Document }) {
  const { selected, onSelect } = props
  const [place, setPlace] = useState<{ for?: string; within: string; picked: Rounds }>({
    within: openingPlace(top),
    picked: {},
  })
  const { sheets, sheet, id, team: outermost } = locate(snapshot, top, place.within)
  const team = outermost && (place.within === outermost ? outermost : teamOfTask(place.within))
  if (selected !== place.for) {
    // A team stays open while its own captain is selected.
    const within = team && selected === team ? `${team}/` : (selected ?? place.within)
    const rounds = selected ? locate(snapshot, top, selected).rounds : {}
    setPlace({ for: selected, within, picked: { ...place.picked, ...rounds } })
  }
  const open = (path: string) => {
    setPlace({ ...place, within: path && `${path}/` })
    onSelect(undefined)
  }
  if (team) {
    const ways = { workflow: sheet.document.name, onLeave: () => open(sheet.path), onOpen: open }
    return <TeamView key={team} {...props} {...ways} path={team} outermost={outermost} />
  }
  return (
    <ReactFlowProvider key={sheet.path}>
      <SheetCanvas
        {...props}
        sheet={sheet}
        defaultModel={snapshot.defaultModel}
        selectedId={selected && id}
        picked={place.picked}
        onPick={(picked) => setPlace({ ...place, picked })}
        onOpen={open}
      >
        {sheets.length > 1 && <Trail sheets={sheets} onOpen={open} />}
      </SheetCanvas>
    </ReactFlowProvider>
  )
}

function Trail({ sheets, onOpen }: { sheets: Sheet[]; onOpen: (path: string) => void }) {
  return (
    <Panel position="top-left">
      <nav aria-label={t('Sub-workflows')} className="flex items-center rounded-lg border bg-raised p-0.5 shadow-card">
        {sheets.slice(0, -1).map(({ path, document }) => (
          <Fragment key={path}>
            <Button size="sm" variant="ghost" onClick={() => onOpen(path)}>
              {document.name}
            </Button>
            <ChevronRight className="size-3.5 text-faint" />
          </Fragment>
        ))}
        <span className="px-2 text-xs font-semibold">{sheets.at(-1)?.document.name}</span>
      </nav>
    </Panel>
  )
}

interface SheetProps extends Props {
  sheet: Sheet
  defaultModel: string
  selectedId: string | undefined
  picked: Rounds
  onPick: (picked: Rounds) => void
  onOpen: (path: string) => void
  children: ReactNode
}

function SheetCanvas({ run, sheet, defaultModel, selectedId, picked, onPick, onOpen, onSelect, children }: SheetProps) {
  const document = useMemo(() => ({ ...sheet.document, nodes: arrange(sheet.document.nodes ?? []) }), [sheet.document])
  const { nodes } = document
  const [elements] = useState(() => new Elements())
  const [shown] = useState(() =>
    createStore<Shown>(() => ({ cards: new Map(), rounds: new Map(), assurances: new Map() })),
  )

  const pathOf = (id: string, rounds = picked) =>
    stepPath(sheet.path, nodes, id, (path, loop) => rounds[path] ?? shown.getState().rounds.get(loop)?.index ?? 0)

  const actions: Pick<Watch, 'pickRound' | 'openCall'> = {
    openCall: (id) => onOpen(pathOf(id)),
    pickRound(loop, index) {
      const { [pathOf(loop)]: _, ...others } = picked
      const rounds = index === undefined ? others : { ...others, [pathOf(loop)]: index }
      onPick(rounds)
      if (!selectedId || !loopsAround(nodes, selectedId).includes(loop)) return
      // An inner loop's rounds are others in each outer round, so only a step right in this loop can follow.
      const follows = index !== undefined && indexOf(nodes).get(selectedId)?.parent === loop
      onSelect(follows ? pathOf(selectedId, rounds) : undefined)
    },
  }
  // The cards call the newest actions through a context that stays the same, so that selecting redraws none of them.
  const newest = useRef(actions)
  useLayoutEffect(() => void (newest.current = actions))
  const summary = useRun(run).data
  const ended = summary !== undefined && !isLive(summary.status)
  const watch = useMemo(
    (): Watch => ({
      run,
      ended,
      document,
      defaultModel,
      shown,
      openCall: (id) => newest.current.openCall(id),
      pickRound: (loop, index) => newest.current.pickRound(loop, index),
    }),
    [run, ended, document, defaultModel, shown],
  )

  const select = (changes: NodeChangeset<FlowNode>) => {
    const id = changes.getByType('select').find((change) => change.selected)?.id
    const node = indexOf(nodes).get(id ?? '')?.node
    if (node && !isNote(node)) onSelect(pathOf(node.id))
  }
  return (
    <WatchContext value={watch}>
      <Board
        document={document}
        nodes={useMemo(
          () => elements.nodes(nodes, new Set(selectedId ? [selectedId] : [])),
          [elements, nodes, selectedId],
        )}
        edges={useMemo(() => elements.edges(nodes), [elements, nodes])}
        nodeTypes={nodeTypes}
        edgeTypes={edgeTypes}
        nodesDraggable={false}
        nodesConnectable={false}
        selectionKeyCode={null}
        multiSelectionKeyCode={null}
        onNodesChange={select}
        onPaneClick={() => onSelect(undefined)}
      >
        <GraphFeed graph={sheet.path} nodes={nodes} picked={picked} />
        {summary && <AssuranceFeed summary={summary} />}
        <Camera selected={selectedId} />
        {children}
      </Board>
    </WatchContext>
  )
}
