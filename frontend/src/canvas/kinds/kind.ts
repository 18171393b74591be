import type { LucideIcon } from 'lucide-react'
import type { ComponentType, ReactNode } from 'react'
import type { Node } from '../graph/types'

/** All that the interface shows of one kind of node. */
export interface Kind {
  name: string
  icon: LucideIcon
  /** Its heading in the palette. */
  group: 'work' | 'flow' | 'people' | 'ends'
  label: () => string
  hint: () => string
  /** Other words that a search finds it by. */
  words?: string
  /** What a new node starts with. */
  fresh?: Partial<Node>
  /** What a node does, in a line or two for its card. */
  summary: (node: Node) => Summary
  /** Set when the summary is code, in which braces are no placeholder. */
  scripted?: boolean
  /** Its part of the inspector. */
  Fields: ComponentType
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
export const valueText = (value: unknown) => (typeof value === 'string' ? value : JSON.stringify(value))
