import { replaceEqualDeep, useQuery } from '@tanstack/react-query'
import { useEffect } from 'react'
import { Runs, type service, Trials } from '@/api'
import { isLive } from '@/steps/queries'
import type { Editor } from '../editing/editor'
import { outputTopics, trialsOf } from './state'

function byNode<T extends { node: string }>(before: ReadonlyMap<string, T>, list: T[]): Map<string, T> {
  return new Map(list.map((each) => [each.node, replaceEqualDeep(before.get(each.node), each)]))
}

const atWork = ({ status }: service.Card) => isLive(status)

interface Progress {
  version: number
  cards: service.Card[]
}

/** Keeps an editor's outputs, and the progress of its trial, up with Go's. */
export function useFeeds(editor: Editor): void {
  const store = trialsOf(editor)
  const { data, refetch } = useQuery({
    queryKey: ['pins', editor.id],
    queryFn: () => Trials.Outputs(editor.id),
    gcTime: 0,
    meta: { topics: outputTopics },
  })
  useEffect(() => {
    if (data) store.setState(({ outputs }) => ({ outputs: byNode(outputs, data.nodes), latest: data.latest }))
  }, [store, data])

  const run = isLive(data?.latest?.status) ? data?.latest?.id : undefined
  const { data: progress } = useQuery({
    queryKey: [`run:${run}`, 'at work'],
    enabled: run !== undefined,
    gcTime: 0,
    async queryFn({ client, queryKey }): Promise<Progress> {
      const before = client.getQueryData<Progress>(queryKey)
      const { cards, version } = await Runs.Cards(run!, '*', before?.version ?? 0)
      const changed = new Set(cards.map(({ path }) => path))
      // A step that has ended has a new output to show, before the whole trial does.
      if (cards.some((card) => !atWork(card) && !card.path.includes('/'))) void refetch({ cancelRefetch: false })
      return {
        version,
        cards: [...(before?.cards ?? []).filter(({ path }) => !changed.has(path)), ...cards.filter(atWork)],
      }
    },
  })
  useEffect(() => {
    // The steps of a called workflow or of a team are not nodes of this canvas, whatever their ids.
    const own = progress?.cards.filter(({ path }) => /^([^/]+\]\/)*[^/]+$/.test(path)) ?? []
    store.setState(({ cards }) => ({ cards: byNode(cards, own) }))
  }, [store, progress])
}
