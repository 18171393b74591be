import { useQuery } from '@tanstack/react-query'
import { ChevronRight } from 'lucide-react'
import { createContext, memo, type ReactNode, use, useEffect, useRef } from 'react'
import { create } from 'zustand'
import { Runs, type service } from '@/api'
import { said, t, useLanguage } from '@/i18n'
import { Elapsed } from '@/steps/figures'
import { useChildren, useFirstSteps, useGraphSteps } from '@/steps/queries'
import { InTrial, standIn, StepStatus } from '@/steps/StepStatus'
import { navigateToStep } from '@/steps/titles'
import { cn, StatusBadge, statusLook } from '@/ui'
import { Chunks, chunkSize } from '@/ui/Chunks'
import { useStepTitle } from '../useStepTitle'

/** The stretch of time that bars are drawn over. Without one, rows have no bars. */
export const Span = createContext<{ from: number; to: number } | undefined>(undefined)

interface Place {
  run: string
  depth: number
  selected?: string
}

const rowHeight = 28
const indent = (depth: number) => ({ paddingLeft: 8 + 16 * depth })
const rowStyle = 'flex h-7 w-full items-center gap-2 pr-3 text-left -outline-offset-2 hover:bg-hover'
const chevron = (open: boolean) => <ChevronRight className={cn('size-3.5 text-faint', open && 'rotate-90')} />

const isInside = (path: string | undefined, step: string) =>
  Boolean(path?.startsWith(`${step}[`) || path?.startsWith(`${step}/`))

/** What a person has folded or unfolded. It is kept here because a row is gone once it is scrolled out of sight. */
const useChoices = create<Record<string, boolean>>(() => ({}))

function useChosen(run: string, path: string) {
  const key = `${run} ${path}`
  return [useChoices((choices) => choices[key]), (open: boolean) => useChoices.setState({ [key]: open })] as const
}

/** A graph's steps. What is inside a step is read only once it is unfolded, so a run's size costs nothing. */
export function StepRows({ graph, selected, ...place }: Place & { graph: string }) {
  const { data, error } = useGraphSteps(place.run, graph)
  const first = useFirstSteps(place.run, !graph && !data).data
  const cards = data?.cards ?? (graph || error ? undefined : first)
  if (!cards) return <Remark depth={place.depth}>{error?.message}</Remark>
  const holds = ({ path }: service.Card) => selected === path || isInside(selected, path)
  return (
    <Chunks count={cards.length} rowHeight={rowHeight} kept={selected ? cards.findIndex(holds) : undefined}>
      {(from, to) => (
        <ul>
          {cards.slice(from, to).map((card) => (
            <StepRow key={card.path} card={card} selected={holds(card) ? selected : undefined} {...place} />
          ))}
        </ul>
      )}
    </Chunks>
  )
}

const StepRow = memo(function StepRow({ card, ...place }: Place & { card: service.Card }) {
  const { path, children = 0 } = card
  const { run, depth, selected } = place
  useLanguage()
  const [chosen, setChosen] = useChosen(run, path)
  const open = children > 0 && (chosen ?? isInside(selected, path))
  const row = useRef<HTMLDivElement>(null)
  useEffect(() => {
    if (selected === path) row.current?.scrollIntoView({ block: 'nearest' })
  }, [selected, path])
  const worked = !card.reused && !standIn(card)
  const title = useStepTitle(run)(card)
  const idle = card.status === 'skipped' || card.status === 'blocked'
  const note = [
    standIn(card, use(InTrial))?.label ?? (card.reused && t('Reused')),
    // A team's children are the attempts so far, which is no measure of its progress.
    children > 1 &&
      !card.model &&
      t('{{settled}} of {{children}}', {
        settled: (card.settled ?? 0).toLocaleString(),
        children: children.toLocaleString(),
      }),
    card.error ? said(card.error.message) : idle ? said(card.why ?? '') : card.port,
  ]
  return (
    <li>
      <div ref={row} className={cn('relative', selected === path && 'bg-accent-soft')}>
        <button
          type="button"
          aria-current={selected === path || undefined}
          style={{ paddingLeft: indent(depth).paddingLeft + 22 }}
          className={rowStyle}
          onClick={() => navigateToStep(run, path)}
        >
          <StepStatus iconOnly step={card} />
          <span className="max-w-56 shrink-0 truncate">{title}</span>
          <span className="min-w-0 flex-1 truncate text-xs text-muted">{note.filter(Boolean).join(' · ')}</span>
          <Bar card={card} />
          <span className="w-16 shrink-0 text-right text-xs whitespace-nowrap text-muted tabular-nums">
            {!idle && worked && <Elapsed of={card} />}
          </span>
        </button>
        {children > 0 && (
          <button
            type="button"
            aria-label={t('Inside {{title}}', { title })}
            aria-expanded={open}
            style={{ left: 16 * depth + 3 }}
            className="absolute top-0.5 grid size-6 place-items-center rounded -outline-offset-2 hover:bg-hover"
            onClick={() => setChosen(!open)}
          >
            {chevron(open)}
          </button>
        )}
      </div>
      {open && <ChildRows {...place} path={path} count={children} depth={depth + 1} />}
    </li>
  )
})

const barColours = {
  neutral: 'bg-line-strong',
  accent: 'bg-accent',
  ok: 'bg-ok/60',
  warn: 'bg-warn/60',
  danger: 'bg-danger/70',
}

function Bar({ card }: { card: service.Card }) {
  const span = use(Span)
  if (!span) return null
  const at = (time: number) => 100 * Math.min(1, Math.max(0, (time - span.from) / Math.max(1, span.to - span.from)))
  const left = at(Date.parse(card.startedAt))
  const right = at(card.endedAt ? Date.parse(card.endedAt) : span.to)
  return (
    <span aria-hidden className="relative h-1.5 w-[40cqw] shrink-0 @max-sm:hidden">
      {card.startedAt && !card.reused && !standIn(card) && (
        <span
          className={cn('absolute inset-y-0 min-w-1 rounded-full', barColours[statusLook(card.status).tone])}
          style={{ left: `${left}%`, width: `${right - left}%` }}
        />
      )}
    </span>
  )
}

/** A loop's rounds or, for a called workflow or a team, its steps. With a `count`, all rounds can be scrolled to. */
export function ChildRows({
  path,
  status,
  count,
  ...place
}: Place & { path: string; status?: string; count?: number }) {
  const { data, error, hasNextPage, fetchNextPage } = useChildren(place.run, path, status)
  if (!data?.length) return <Remark depth={place.depth}>{error?.message ?? (data && t('None.'))}</Remark>
  const more = hasNextPage && <More depth={place.depth} onClick={() => fetchNextPage()} />
  if (data[0]?.graph === path) {
    // A team's later attempts are in graphs of their own.
    return (
      <>
        {[...new Set(data.map(({ graph }) => graph))].map((graph) => (
          <StepRows key={graph} {...place} graph={graph} />
        ))}
        {more}
      </>
    )
  }
  if (!count) {
    return (
      <>
        <RoundRows {...place} rounds={data} />
        {more}
      </>
    )
  }
  return (
    <Chunks count={count} rowHeight={rowHeight} kept={parseInt(place.selected?.slice(path.length + 1) ?? '')}>
      {(from) =>
        from ? (
          <LaterRounds {...place} path={path} from={from} />
        ) : (
          <RoundRows {...place} rounds={data.slice(0, chunkSize)} />
        )
      }
    </Chunks>
  )
}

function LaterRounds({ path, from, ...place }: Place & { path: string; from: number }) {
  const { data, error } = useQuery({
    queryKey: [`run:${place.run}`, 'later rounds', path, from],
    queryFn: () => Runs.Children(place.run, path, '', from, chunkSize),
    gcTime: 10_000,
  })
  return data ? <RoundRows {...place} rounds={data} /> : <Remark depth={place.depth}>{error?.message}</Remark>
}

function RoundRows({ rounds, ...place }: Place & { rounds: service.Child[] }) {
  return (
    <ul>
      {rounds.map((child) => (
        <RoundRow key={child.graph} child={child} {...place} />
      ))}
    </ul>
  )
}

function RoundRow({ child, ...place }: Place & { child: service.Child }) {
  const [chosen, setChosen] = useChosen(place.run, child.graph)
  const open = chosen ?? Boolean(place.selected?.startsWith(`${child.graph}/`))
  return (
    <li>
      <button
        type="button"
        aria-expanded={open}
        style={indent(place.depth)}
        className={rowStyle}
        onClick={() => setChosen(!open)}
      >
        {chevron(open)}
        <StatusBadge iconOnly status={child.status} />
        <span className="shrink-0">{t('Round {{n}}', { n: child.index + 1 })}</span>
        {child.preview && (
          <code className="truncate rounded bg-hover px-1.5 font-mono text-xs leading-5 text-muted">
            {child.preview}
          </code>
        )}
      </button>
      {open && <StepRows {...place} graph={child.graph} depth={place.depth + 1} />}
    </li>
  )
}

function Remark({ depth, children }: { depth: number; children: ReactNode }) {
  return (
    <p style={indent(depth)} className="min-h-7 py-1 text-muted">
      {children}
    </p>
  )
}

function More({ depth, onClick }: { depth: number; onClick: () => void }) {
  return (
    <button type="button" style={indent(depth + 1)} className={cn(rowStyle, 'text-accent-text')} onClick={onClick}>
      {t('Show more')}
    </button>
  )
}
