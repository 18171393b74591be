import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { useEffect, useMemo } from 'react'
import { Runs, type service } from '@/api'
import { t } from '@/i18n'
import { graphSteps, useAssurances } from '@/steps/queries'
import { Notice } from '@/ui'
import type { Node } from '../graph/types'
import { isLoop } from '../kinds'
import { pathIn, type Rounds } from './paths'
import { useShown, useWatch } from './watch'

// These keep the store filled whichever cards are in sight. They draw nothing but a failure to load.

interface GraphProps {
  graph: string
  nodes: Node[]
  picked: Rounds
  /** The step of a loop that ended without a round. Its body has no steps, and says so. */
  unrun?: service.Card
}

/** Follows the steps of one graph, and of the round that each of its loops shows. */
export function GraphFeed({ graph, nodes, picked, unrun }: GraphProps) {
  const { run, shown } = useWatch()
  const { data, error } = useQuery({ ...graphSteps(run, graph), placeholderData: keepPreviousData })

  const steps = useMemo(() => {
    if (!unrun) return new Map(data?.cards.map((card) => [card.node, card]))
    const status = unrun.status === 'blocked' ? 'blocked' : 'skipped'
    const usage = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0, calls: 0 }
    const blank = { status, usage, why: t('Its loop ran no round.'), startedAt: '', endedAt: '' }
    return new Map(nodes.map(({ id }) => [id, { ...blank, node: id, path: pathIn(graph, id) }]))
  }, [data, unrun, nodes, graph])

  useEffect(() => {
    const cards = new Map(shown.getState().cards)
    for (const { id } of nodes) {
      const card = steps.get(id)
      if (card) cards.set(id, card)
      else cards.delete(id)
    }
    shown.setState({ cards })
  }, [shown, nodes, steps])

  if (error)
    return (
      <Notice tone="danger" className="absolute inset-x-3 top-3 z-10">
        {error.message}
      </Notice>
    )
  return nodes
    .filter(isLoop)
    .map((loop) => (
      <LoopFeed key={loop.id} loop={loop} path={pathIn(graph, loop.id)} card={steps.get(loop.id)} picked={picked} />
    ))
}

const noBody: Node[] = []

/** Unless a round is picked, shows one that explains the loop's status, and otherwise the last. */
function LoopFeed({ loop, path, card, picked }: { loop: Node; path: string; card?: service.Card; picked: Rounds }) {
  const { run, shown } = useWatch()
  const pick = picked[path]
  const status = card?.status ?? ''
  const seeks = pick === undefined && Boolean(card?.children) && status !== 'succeeded'
  const telling = useQuery({
    queryKey: [`run:${run}`, 'telling round', path, status],
    queryFn: async () => (await Runs.Children(run, path, status, 0, 1))?.[0]?.index ?? null,
    enabled: seeks,
    placeholderData: keepPreviousData,
    gcTime: 0,
  }).data
  const index = pick ?? (seeks ? telling : null) ?? Math.max(0, (card?.settled ?? 0) - 1)

  useEffect(() => {
    shown.setState(({ rounds }) => ({ rounds: new Map(rounds).set(loop.id, { index, picked: pick !== undefined }) }))
  }, [shown, loop.id, index, pick])

  const unrun = !card?.children && ['succeeded', 'failed', 'skipped', 'blocked'].includes(status) ? card : undefined
  return <GraphFeed graph={`${path}[${index}]`} nodes={loop.body ?? noBody} picked={picked} unrun={unrun} />
}

/** Asks again whenever the run, or one of the agents in sight, ends. */
export function AssuranceFeed({ summary }: { summary: service.RunSummary }) {
  const { shown } = useWatch()
  const lastEnd = useShown(({ cards }) =>
    [...cards.values()].reduce((last, { model, endedAt }) => (model && endedAt > last ? endedAt : last), ''),
  )
  const { data } = useAssurances(summary, [lastEnd], lastEnd !== '')
  useEffect(() => {
    if (data) shown.setState({ assurances: new Map(data.map((step) => [step.path, step.assurance])) })
  }, [shown, data])
  return null
}
