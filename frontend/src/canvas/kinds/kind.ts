import type { LucideIcon } from 'lucide-react'
import type { ComponentType, ReactNode } from 'react'
import type { service } from '@/api'
import type { Node } from '../graph/types'

/** All that the interface knows of one kind of node. */
export interface Kind {
  name: string
  icon: LucideIcon
  /** Its heading in the palette. */
  group: 'work' | 'flow' | 'people' | 'ends'
  label: () => string
  hint: () => string
  /** Other words that a search finds it by. */
  words?: string
  /** What a new node’s id is made from, in place of the kind’s name. */
  idStem?: string
  /** What a new node starts with. */
  fresh?: Partial<Node>
  /** What a node does, in a line or two for its card. */
  summary: (node: Node) => Summary
  /** Set when the summary is code, in which braces are no placeholder. */
  scripted?: boolean
  /** Its part of the inspector. */
  Fields: ComponentType
  /** One more line on its card. On a run's canvas it is given the run, and its step once it has one. */
  Row?: ComponentType<RowProps>

  /** A loop holds a body, which it runs in rounds. A note never runs. Any other node is a card. */
  shape?: 'loop' | 'note'
  /** Set for a loop that gives each round the last one's result, and so cannot know how many there will be. */
  feedsBack?: boolean
  /** Set if it starts runs. Its output is then its `text` or, without one, the run's inputs. */
  startsRuns?: boolean
  /** The exits of a node that branches. */
  ports?: (node: Node) => string[]
  /** The port that its bare id means. Not taking it holds back all that is downstream, by whatever wire. */
  consentPort?: string
  callsModels?: boolean
  /** What its step opens into, in a run. */
  opens?: 'workflow' | 'team'
  /** Set if its output is the run's result. */
  givesResult?: boolean
  /** Set if no trial can run it. */
  untried?: boolean
  /** Why its output cannot be pinned, if it cannot. */
  whyNoPin?: () => string
}

export interface RowProps {
  node: Node
  run?: string
  card?: service.Card
}

export interface Summary {
  text: string
  /** What a card shows in the text's place. */
  shown?: ReactNode
  mono?: boolean
  /** Set when the text only says what is missing. */
  blank?: boolean
  /** Set when it may hold placeholders. */
  template?: boolean
}

export const textOr = (text: string | undefined, missing: string, mono = false): Summary =>
  text ? { text, mono } : { text: missing, blank: true }
export const codeOr = (text: string | undefined, missing: string) => textOr(text, missing, true)
