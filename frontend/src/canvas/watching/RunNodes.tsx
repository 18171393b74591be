import type { EdgeProps, NodeProps } from '@xyflow/react'
import { ArrowRight } from 'lucide-react'
import { memo, use } from 'react'
import { type service, useTail } from '@/api'
import { plural, said, t, useLanguage } from '@/i18n'
import { Elapsed, tokensOf } from '@/steps/figures'
import { activityOf, assuranceOf, neverRan, timesSentBack, verdictOf } from '@/steps/looks'
import { InTrial, standIn, StepStatus } from '@/steps/StepStatus'
import { cn, formatCount, formatTokens, tones } from '@/ui'
import { CardFrame, LoopFrame, NoteFrame } from '../board/Card'
import { GateRow, RoleRow, TextRow } from '../board/CardRows'
import type { FlowEdge, FlowNode } from '../board/elements'
import { wirePath } from '../board/wirePath'
import { indexOf, isGated } from '../graph/nodes'
import type { Node } from '../graph/types'
import { callsModels, kindOf, summaryOf } from '../kinds'
import { outlineOf, wireLook } from './looks'
import { plainPreview } from './preview'
import { RoundPicker } from './RoundPicker'
import { useShown, useWatch } from './watch'

type Card = service.Card
const useCard = (id: string) => useShown(({ cards }) => cards.get(id))
const takenPort = (card?: Card) => (card?.status === 'succeeded' ? (card.port ?? '') : undefined)

function StepCard({ node, selected }: { node: Node; selected: boolean }) {
  useLanguage()
  const { run, document, defaultModel } = useWatch()
  const { Row } = kindOf(node.kind)
  const card = useCard(node.id)
  const role = document.roles?.find(({ name }) => name === node.role)
  const assurance = useShown(({ assurances }) =>
    card?.status === 'succeeded' && !standIn(card) ? assurances.get(card.path) : undefined,
  )
  const verdict = card && verdictOf(card, assurance)
  return (
    <CardFrame
      node={node}
      selected={selected}
      title={card?.title}
      color={role?.color}
      outline={outlineOf(card)}
      taken={takenPort(card)}
      mark={<StepStatus iconOnly step={card} />}
      foot={<Foot node={node} card={card} assurance={assurance} />}
    >
      {callsModels(node) && (
        <RoleRow
          name={node.role}
          color={role?.color}
          model={card?.model ?? (standIn(card) ? t('No model ran') : (node.model ?? role?.model ?? defaultModel))}
        />
      )}
      {card?.status === 'running' ? <Tail node={node} path={card.path} /> : <Outcome node={node} card={card} />}
      {Row && <Row node={node} run={run} card={card} />}
      {isGated(node) && <GateRow node={node} verdict={verdict} />}
      {card && timesSentBack(card) > 0 && <SentBack card={card} />}
    </CardFrame>
  )
}

function Tail({ node, path }: { node: Node; path: string }) {
  const tail = useTail(useWatch().run, path)
  if (!tail) return <TextRow {...summaryOf(node)} />
  return (
    <div className="h-10 shrink-0 px-3 pt-0.5">
      <div className="flex max-h-8 flex-col justify-end overflow-hidden text-xs break-words">
        <p>{plainPreview(tail.slice(-200))}</p>
      </div>
    </div>
  )
}

function Outcome({ node, card }: { node: Node; card?: Card }) {
  if (card?.error) return <TextRow text={said(card.error.message)} className="text-danger" />
  if (neverRan(card) && card?.why) return <TextRow text={said(card.why)} className="text-faint" />
  // A branch passes its input on, so its condition says more than its output.
  if (card?.preview && !card.port) return <TextRow text={plainPreview(card.preview)} className="text-fg" />
  return <TextRow {...summaryOf(node)} />
}

function Facts({ card, wordless }: { card?: Card; wordless?: boolean }) {
  const { ended } = useWatch()
  const inTrial = use(InTrial)
  const tokens = card ? tokensOf(card.usage) : 0
  const timed = card?.startedAt && !card.reused && !standIn(card) && (card.endedAt || card.status === 'running')
  return (
    <span className="truncate text-2xs font-normal text-faint tabular-nums *:not-first:before:content-['_·_']">
      {card?.reused && !card.pinned ? (
        <span>{t('Reused')}</span>
      ) : (
        !wordless && (
          <span className={cn(card?.status === 'running' && 'font-medium text-accent-text')}>
            {activityOf(card, ended, inTrial)}
          </span>
        )
      )}
      {timed && (
        <span>
          <Elapsed of={card} />
        </span>
      )}
      {tokens > 0 && (
        <span>
          {card?.children ? t('captain: {{tokens}} tokens', { tokens: formatCount(tokens) }) : formatTokens(tokens)}
        </span>
      )}
    </span>
  )
}

function Foot({ node, card, assurance }: { node: Node; card?: Card; assurance?: string }) {
  const { openCall } = useWatch()
  const label = assurance ? assuranceOf(assurance) : undefined
  return (
    <>
      <Facts card={card} wordless={Boolean(label)} />
      {label && <span className={cn(tones[label.tone], 'bg-transparent font-medium')}>{label.text}</span>}
      {kindOf(node.kind).opens && (
        <button
          type="button"
          className="nopan flex items-center gap-1 font-medium text-accent-text hover:underline"
          onClick={(event) => {
            event.stopPropagation()
            openCall(node.id)
          }}
        >
          {t('Open')}
          <ArrowRight className="size-3" />
        </button>
      )}
    </>
  )
}

/** An arrow from the gate's row back up to the worker's. */
function SentBack({ card }: { card: Card }) {
  const times = timesSentBack(card)
  const now = card.status === 'running' && card.verdict === 'rework' && card.phase === 'working'
  return (
    <svg
      role="img"
      aria-label={plural(times, 'Sent back once', 'Sent back {{count}} times')}
      width={32}
      height={80}
      className="pointer-events-none absolute top-[42px] left-full text-warn"
    >
      <g fill="none" stroke="currentColor" strokeWidth={1.75} strokeLinecap="round" strokeLinejoin="round">
        <path
          d="M1 72h7q12 0 12-12V20Q20 8 8 8H3"
          strokeDasharray={now ? '5 5' : undefined}
          className={cn(now && 'animate-[dashdraw_0.5s_linear_infinite]')}
        />
        <path d="m7 4-4 4 4 4" />
        <circle cx={20} cy={40} r={8} className="fill-warn-soft" strokeWidth={1} />
      </g>
      <text x={20} y={44} textAnchor="middle" fill="currentColor" className="text-2xs font-semibold">
        {times}
      </text>
    </svg>
  )
}

function StepLoop({ node, selected }: { node: Node; selected: boolean }) {
  useLanguage()
  const card = useCard(node.id)
  const mark = (
    <>
      <Facts card={card} wordless={card?.status === 'succeeded' && !standIn(card)} />
      <StepStatus iconOnly step={card} />
    </>
  )
  const idle =
    said(card?.error?.message ?? '') ||
    (neverRan(card)
      ? said(card?.why ?? '')
      : card?.status === 'succeeded' && !card.disabled && !card.pinned
        ? t('It had no rounds.')
        : summaryOf(node).text)
  return (
    <LoopFrame
      node={node}
      selected={selected}
      title={card?.title}
      outline={outlineOf(card)}
      taken={takenPort(card)}
      mark={mark}
    >
      {card?.children ? (
        <RoundPicker loop={node} card={card} />
      ) : (
        <span className={cn('truncate', card?.error && 'text-danger')}>{idle}</span>
      )}
    </LoopFrame>
  )
}

function RunWire(props: EdgeProps<FlowEdge>) {
  const { source, target, data } = props
  const tolerant = indexOf(useWatch().document.nodes).get(source)?.node.onError === 'continue'
  const look = useShown(({ cards }) => wireLook(data?.port ?? '', cards.get(source), cards.get(target), tolerant))
  return <path className="wire" data-look={look} d={wirePath(props).path} />
}

export const nodeTypes = {
  card: memo(({ data, selected }: NodeProps<FlowNode>) => <StepCard node={data.node} selected={selected} />),
  loop: memo(({ data, selected }: NodeProps<FlowNode>) => <StepLoop node={data.node} selected={selected} />),
  note: memo(({ data }: NodeProps<FlowNode>) => <NoteFrame node={data.node} selected={false} />),
}
export const edgeTypes = { wire: memo(RunWire) }
