import { createStore, useStore } from 'zustand'
import type { service } from '@/api'
import { useEditor } from '../editing/context'
import type { Editor } from '../editing/editor'
import { cached } from '../graph/nodes'

export type Mode = 'only' | 'to' | 'from'

export interface TrialState {
  /** By node. An entry keeps its identity while it is unchanged, so that a card is drawn again only for its own news. */
  outputs: ReadonlyMap<string, service.NodeOutput>
  /** The newest trial and, by node, the steps of it that are under way. */
  latest?: service.RunSummary
  cards: ReadonlyMap<string, service.Card>
  /** The trial that was started here, until its bar is closed. */
  started?: string
  starting?: boolean
  dialog?: { name: 'plan'; node: string; mode: Mode } | { name: 'edit' | 'prompt' | 'values'; node: string }
  /** Whether the inspector shows the values. Until a person chooses, it does where there is an output. */
  unfolded?: boolean
}

export const trialsOf = cached((_: Editor) => createStore<TrialState>(() => ({ outputs: new Map(), cards: new Map() })))

export const useTrials = <T>(select: (state: TrialState) => T) => useStore(trialsOf(useEditor()), select)

/** What Go works a node's outputs out from. */
export const outputTopics = ['workflows', 'runs', 'roles', 'settings']
