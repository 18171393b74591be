import type { NodeProps } from '@xyflow/react'
import { CircleAlert } from 'lucide-react'
import { createContext, memo, use } from 'react'
import { t, useLanguage } from '@/i18n'
import { problemText } from '@/start/problemText'
import { cn, Tooltip } from '@/ui'
import { CardFrame, LoopFrame, NoteFrame } from '../board/Card'
import { RoleRow, TextRow } from '../board/CardRows'
import type { FlowNode } from '../board/elements'
import { isGated } from '../graph/nodes'
import type { Problem, Role } from '../graph/types'
import { callsModels, kindOf, summaryOf } from '../kinds'
import { TrialFoot, useTrialOutline } from '../trial/TrialFoot'
import { TrialGate } from '../trial/TrialGate'
import { useEditorState, useProblems } from './context'

/** The roles that agents can name, and the model of those that name none. */
export const CastContext = createContext<{ roles: Role[]; defaultModel?: string }>({ roles: [] })

function ProblemMark({ problems }: { problems: Problem[] }) {
  const lines = problems.map(problemText)
  return (
    <Tooltip
      content={lines.map((line, i) => (
        <p key={i}>{line}</p>
      ))}
    >
      <span role="img" aria-label={t('Problem: {{problem}}', { problem: lines.join(' ') })} className="text-danger">
        <CircleAlert />
      </span>
    </Tooltip>
  )
}

function useMarks(id: string) {
  const problems = useProblems(id)
  const outline = useTrialOutline(id)
  useLanguage()
  return problems.length > 0 ? { outline: 'danger' as const, mark: <ProblemMark problems={problems} /> } : { outline }
}

function EditorCard({ data: { node }, selected }: NodeProps<FlowNode>) {
  const { roles, defaultModel } = use(CastContext)
  const role = roles.find(({ name }) => name === node.role)
  const summary = summaryOf(node)
  const { label, Row } = kindOf(node.kind)
  const foot = (
    <TrialFoot id={node.id}>
      <span>{label()}</span>
      <span className="truncate font-mono">{node.id}</span>
    </TrialFoot>
  )
  return (
    <CardFrame connectable node={node} selected={selected} color={role?.color} foot={foot} {...useMarks(node.id)}>
      {callsModels(node) && (
        <RoleRow name={node.role} color={role?.color} model={node.model ?? role?.model ?? defaultModel} />
      )}
      <TextRow {...summary} className={cn(summary.blank && 'text-faint')} />
      {Row && <Row node={node} />}
      {isGated(node) && <TrialGate node={node} />}
    </CardFrame>
  )
}

function EditorLoop({ data: { node }, selected }: NodeProps<FlowNode>) {
  const landing = useEditorState((state) => state.landing === node.id)
  const { text, mono } = summaryOf(node)
  const hint = !node.body?.length && (
    <p className="m-4 grid flex-1 place-items-center rounded-lg border border-dashed border-line-strong text-xs text-faint">
      {t('Drag the nodes to repeat in here')}
    </p>
  )
  return (
    <LoopFrame
      connectable
      node={node}
      selected={selected}
      hint={hint}
      {...useMarks(node.id)}
      {...(landing && { outline: 'accent' })}
    >
      <span className={cn('flex-1 truncate', mono && 'font-mono text-2xs')}>{text}</span>
      {Boolean(node.concurrency) && (
        <span className="shrink-0 text-2xs text-faint">
          {t('{{rounds}} at once', { rounds: node.concurrency ?? 1 })} ·
        </span>
      )}
      <TrialFoot id={node.id} brief />
      <span className="font-mono text-2xs text-faint">{node.id}</span>
    </LoopFrame>
  )
}

function EditorNote({ data, selected }: NodeProps<FlowNode>) {
  useLanguage()
  return <NoteFrame node={data.node} selected={selected} empty={t('An empty note')} />
}

/** Being dragged moves a node's frame, and changes nothing in it. */
const unchanged = (a: NodeProps<FlowNode>, b: NodeProps<FlowNode>) => a.data === b.data && a.selected === b.selected

export const nodeTypes = {
  card: memo(EditorCard, unchanged),
  loop: memo(EditorLoop, unchanged),
  note: memo(EditorNote, unchanged),
}
