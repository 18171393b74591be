import { Box } from 'lucide-react'
import type { Node } from '../graph/types'
import { agentKind } from './agent'
import { approvalKind } from './approval'
import { askKind } from './ask'
import { codeKind } from './code'
import { commitKind } from './commit'
import { httpKind } from './http'
import { ifKind } from './if'
import type { Kind, Summary } from './kind'
import { loopKind } from './loop'
import { noteKind } from './note'
import { outputKind } from './output'
import { rememberKind } from './remember'
import { scheduleKind } from './schedule'
import { setupKind } from './setup'
import { switchKind } from './switch'
import { teamKind } from './team'
import { triggerKind } from './trigger'
import { whileKind } from './while'
import { workflowKind } from './workflow'

/** Every kind of node, in the palette's order. */
export const kinds: Kind[] = [
  agentKind,
  teamKind,
  codeKind,
  httpKind,
  workflowKind,
  rememberKind,
  setupKind,
  commitKind,
  ifKind,
  switchKind,
  loopKind,
  whileKind,
  approvalKind,
  askKind,
  noteKind,
  triggerKind,
  scheduleKind,
  outputKind,
]

const byName = new Map(kinds.map((kind) => [kind.name, kind]))

/** A draft may name a kind that does not exist. */
export const kindOf = (name: string): Kind =>
  byName.get(name) ?? {
    name,
    icon: Box,
    group: 'work',
    label: () => name,
    hint: () => '',
    summary: () => ({ text: '' }),
    Fields: () => null,
  }

export function summaryOf(node: Node): Summary {
  const { summary, scripted } = kindOf(node.kind)
  return { ...summary(node), template: !scripted }
}

export const isLoop = (node: Node) => kindOf(node.kind).shape === 'loop'
export const isNote = (node: Node) => kindOf(node.kind).shape === 'note'
export const isTrigger = (node: Node) => Boolean(kindOf(node.kind).startsRuns)
export const callsModels = (node: Node) => Boolean(kindOf(node.kind).callsModels)
export const portsOf = (node: Node) => kindOf(node.kind).ports?.(node) ?? []

/** Those that steer a run or vouch for it would let the wrong thing through if they did nothing. */
export const canDisable = (node: Node) =>
  !isTrigger(node) && !isNote(node) && !kindOf(node.kind).ports && node.start !== 'gate'
