import { keepPreviousData, queryOptions, useInfiniteQuery, useQuery } from '@tanstack/react-query'
import { createContext, use } from 'react'
import { Runs, type service } from '@/api'

export const isLive = (status?: string) => status === 'running' || status === 'waiting'
const isSettled = (status?: string) => ['succeeded', 'failed', 'cancelled', 'skipped', 'blocked'].includes(status ?? '')

export const canContinue = ({ status, continuedAs }: service.RunSummary) =>
  !isLive(status) && status !== 'succeeded' && !continuedAs

/** False until a run's first page is on the screen. Whatever grows with the run is read after that. */
export const FirstPageShown = createContext(true)

/** Inputs and output may be huge, so they are read again only when the status changes. */
export const useRun = (id: string) =>
  useQuery({
    queryKey: [`run:${id}`],
    meta: { topics: ['runs'] },
    async queryFn({ client, queryKey }): Promise<service.RunDetail> {
      const had = client.getQueryData<service.RunDetail>(queryKey)
      const now = had && (await Runs.WithoutValues(id))
      return had && now?.status === had.status ? { ...now, inputs: had.inputs, output: had.output } : Runs.Get(id)
    },
  })

/** Something that is worked out from all of a run's steps. It follows a live run about once a second, not at each change. */
export const useOverview = <T>(run: service.RunSummary, name: string, read: (id: string) => Promise<T>) =>
  useQuery({
    queryKey: [name, run.id, run.status],
    queryFn: () => read(run.id),
    enabled: use(FirstPageShown),
    refetchInterval: isLive(run.status) && 1000,
    placeholderData: keepPreviousData,
    gcTime: 0,
  })

/** A snapshot never changes, so its key names no topic. */
export const useSnapshot = (run: string) =>
  useQuery({
    queryKey: ['run snapshot', run],
    queryFn: () => Runs.Snapshot(run),
    enabled: use(FirstPageShown),
    staleTime: Infinity,
  })

/** A settled step, whose output may be huge, is not read again each time that another step moves. */
export const useStep = (run: string, path: string) =>
  useQuery({
    queryKey: [`run:${run}`, 'step', path],
    queryFn: () => Runs.Step(run, path),
    staleTime: ({ state }) => (isSettled(state.data?.status) ? 'static' : 0),
    gcTime: 0,
  })

function inOrder(cards: Iterable<service.Card>) {
  const timed = Array.from(cards, (card) => [Date.parse(card.startedAt) || Number.MAX_VALUE, card] as const)
  return timed.sort(([a], [b]) => a - b).map(([, card]) => card)
}

/** The steps of one graph, in the order that they began. Only those that have changed are read again. */
export const graphSteps = (run: string, graph: string) =>
  queryOptions({
    queryKey: [`run:${run}`, 'steps', graph],
    structuralSharing: false,
    gcTime: 0,
    async queryFn({ client, queryKey }): Promise<service.Cards> {
      const had = client.getQueryData<service.Cards>(queryKey)
      const { cards, version } = await Runs.Cards(run, graph, had?.version ?? 0)
      if (had && !cards?.length) return had
      const byPath = new Map([...(had?.cards ?? []), ...(cards ?? [])].map((card) => [card.path, card]))
      return { cards: inOrder(byPath.values()), version }
    },
  })

export const useGraphSteps = (run: string, graph: string) =>
  useQuery({ ...graphSteps(run, graph), enabled: use(FirstPageShown) })

/** Stands in for the top graph's steps until they have all been read. */
export const useFirstSteps = (run: string, enabled: boolean) =>
  useQuery({
    queryKey: ['first steps', run],
    queryFn: async () => inOrder(await Runs.FirstCards(run)),
    enabled,
    staleTime: Infinity,
    gcTime: 0,
  })

const roundsInPage = 50

export function useChildren(run: string, path: string, status = '') {
  return useInfiniteQuery({
    queryKey: [`run:${run}`, 'rounds', path, status],
    initialPageParam: 0,
    queryFn: async ({ pageParam }) => (await Runs.Children(run, path, status, pageParam, roundsInPage)) ?? [],
    getNextPageParam: (last, pages) => (last.length === roundsInPage ? pages.length * roundsInPage : undefined),
    select: ({ pages }) => pages.flat(),
  })
}

/**
 * Evidence goes stale when anyone touches the workspace, which no event announces. So this is asked afresh
 * by each view, whenever `moment` changes, and now and then.
 */
export const useAssurances = (run: service.RunSummary, moment: unknown[] = [], enabled = true) =>
  useQuery({
    queryKey: ['assurances', run.id, run.status, ...moment],
    queryFn: async () => (await Runs.Assurances(run.id)) ?? [],
    gcTime: 0,
    enabled: use(FirstPageShown) && enabled,
    refetchOnWindowFocus: true,
    refetchInterval: ({ state }) =>
      (run.status === 'running' || state.data?.some(({ assurance }) => assurance === 'checks passed')) && 5000,
  })
