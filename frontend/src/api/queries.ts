import { type Query, QueryClient } from '@tanstack/react-query'
import type { ApiError } from './error'

declare module '@tanstack/react-query' {
  interface Register {
    defaultError: ApiError
    /** A query follows the topic that its key starts with, and those in `topics`. */
    queryMeta: { topics?: string[] }
  }
}

// The API is on this machine: being offline means nothing to it, and a refusal is not worth repeating.
export const queryClient = new QueryClient({
  defaultOptions: {
    queries: { networkMode: 'always', retry: false, refetchOnWindowFocus: false, refetchOnReconnect: false },
    mutations: { networkMode: 'always' },
  },
})

// A fetch in flight may have read before the change. Cancelling it would starve a slow query under a
// stream of changes, so it finishes and then runs once more, after a rest as long as it kept that change waiting.
const overtaken = new WeakMap<Query, number>()
const resting = new WeakSet<Query>()
const longestRest = 500

function refresh(query: Query) {
  if (resting.has(query)) return
  if (query.state.fetchStatus === 'fetching') overtaken.set(query, overtaken.get(query) ?? performance.now())
  else void queryClient.invalidateQueries({ predicate: (other) => other === query })
}

queryClient.getQueryCache().subscribe(({ query }) => {
  const since = overtaken.get(query)
  if (query.state.fetchStatus !== 'idle' || since === undefined) return
  overtaken.delete(query)
  resting.add(query)
  setTimeout(() => resting.delete(query) && refresh(query), Math.min(longestRest, performance.now() - since))
})

export function refreshTopics(topics: string[]): void {
  const changed = new Set<unknown>(topics)
  for (const query of queryClient.getQueryCache().getAll()) {
    if (changed.has(query.queryKey[0]) || query.meta?.topics?.some((topic) => changed.has(topic))) refresh(query)
  }
}

export function refreshAll(): void {
  queryClient.getQueryCache().getAll().forEach(refresh)
}
