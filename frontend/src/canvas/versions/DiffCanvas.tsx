import type { EdgeProps, NodeProps } from '@xyflow/react'
import { createContext, use, useEffect, useMemo } from 'react'
import { usePreferences } from '@/api'
import { t } from '@/i18n'
import { Board } from '../board/Board'
import { CardFrame, LoopFrame, NoteFrame } from '../board/Card'
import { GateRow, RoleRow, TextRow } from '../board/CardRows'
import { Elements, type FlowEdge, type FlowNode } from '../board/elements'
import { useView } from '../board/useView'
import { wirePath } from '../board/wirePath'
import { useCast } from '../editing/context'
import { indexOf, isGated } from '../graph/nodes'
import type { Document } from '../graph/types'
import { exitsOf, takesWires } from '../graph/wires'
import { callsModels, kindOf, summaryOf } from '../kinds'
import type { Comparison } from './compare'
import { lookOf, MarkBadge } from './MarkBadge'

const Compared = createContext<Comparison | undefined>(undefined)
const outlines = { added: 'ok', removed: 'idle', changed: 'warn', moved: 'plain' } as const

function DiffNode({ data: { node }, selected, type }: NodeProps<FlowNode>) {
  const mark = use(Compared)?.nodes.get(node.id)?.mark
  const role = useCast().find(({ name }) => name === node.role)
  const defaultModel = usePreferences().data?.defaultModel
  const frame = { node, selected, outline: mark && outlines[mark], color: role?.color }
  return (
    <>
      {type === 'note' ? (
        <NoteFrame node={node} selected={selected} />
      ) : type === 'loop' ? (
        <LoopFrame {...frame}>
          <span className="truncate">{summaryOf(node).text}</span>
        </LoopFrame>
      ) : (
        <CardFrame {...frame} foot={kindOf(node.kind).label()}>
          {callsModels(node) && (
            <RoleRow name={node.role} color={role?.color} model={node.model ?? role?.model ?? defaultModel} />
          )}
          <TextRow {...summaryOf(node)} />
          {isGated(node) && <GateRow node={node} />}
        </CardFrame>
      )}
      {mark && <MarkBadge mark={mark} className="absolute -top-4.5 right-3 h-7 px-2 text-[16px]" />}
    </>
  )
}

function DiffWire(props: EdgeProps<FlowEdge>) {
  const mark = use(Compared)?.wires.get(props.id)?.mark
  const { path, x, y } = wirePath(props)
  if (!mark) return <path className="wire" d={path} />
  const added = mark === 'added'
  return (
    <g className={added ? 'text-ok' : 'text-danger'}>
      <title>{lookOf(mark).label}</title>
      <path className="wire" data-look={added ? 'taken' : 'refused'} d={path} />
      <g stroke="currentColor" strokeWidth={2} strokeLinecap="round">
        <circle cx={x} cy={y} r={11} className="fill-raised" />
        <path d={`M${x - 5},${y}h10${added ? `m-5,-5v10` : ''}`} />
      </g>
    </g>
  )
}

const nodeTypes = { card: DiffNode, loop: DiffNode, note: DiffNode }
const edgeTypes = { wire: DiffWire }

function edgesOf({ drawn, wires }: Comparison, after: Document): FlowEdge[] {
  const index = indexOf(drawn)
  const removed = [...wires].flatMap(([id, { wire, mark }]): FlowEdge[] => {
    const [from, to] = [index.get(wire.from)?.node, index.get(wire.to)?.node]
    // A wire whose port is gone has nowhere to be drawn from, and is only listed.
    if (mark === 'added' || !from || !to || !exitsOf(from).includes(wire.port) || !takesWires(to)) return []
    return [
      { id, type: 'wire', data: wire, source: wire.from, sourceHandle: wire.port || null, target: wire.to, zIndex: 3 },
    ]
  })
  return [...new Elements().edges(after.nodes), ...removed]
}

interface Props {
  comparison: Comparison
  after: Document
  chosen?: string
  onChoose: (id?: string) => void
}

/** It needs a ReactFlowProvider of its own. */
export function DiffCanvas({ comparison, after, chosen, onChoose }: Props) {
  const { drawn } = comparison
  const view = useView()
  const first = [...comparison.nodes.values()].find(({ mark }) => mark !== 'moved')
  const nodes = useMemo(() => new Elements().nodes(drawn, new Set(chosen ? [chosen] : [])), [drawn, chosen])
  const edges = useMemo(() => edgesOf(comparison, after), [comparison, after])
  useEffect(() => void (chosen && view.show(drawn, chosen)), [view, drawn, chosen])
  return (
    <Compared value={comparison}>
      <Board
        id="diff"
        aria-label={t('The changes on the canvas')}
        // Without the workflow's name it does not open in the editor's view.
        document={{ ...after, name: '', nodes: drawn }}
        nodes={nodes}
        edges={edges}
        nodeTypes={nodeTypes}
        edgeTypes={edgeTypes}
        nodesDraggable={false}
        nodesConnectable={false}
        nodesFocusable={false}
        elementsSelectable={false}
        onInit={() => first && view.show(drawn, first.node.id)}
        onNodeClick={(_, { id }) => onChoose(id)}
        onPaneClick={() => onChoose(undefined)}
      />
    </Compared>
  )
}
