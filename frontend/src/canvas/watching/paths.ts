import type { workflow } from '@/api'
import { indexOf, loopsAround } from '../graph/nodes'
import type { Document, Node } from '../graph/types'
import { kindOf } from '../kinds'

/** A workflow within a run: the run's own, at the path '', or one that the step at `path` called. */
export interface Sheet {
  path: string
  document: Document
}

/** The round shown of each loop, by the loop's path. */
export type Rounds = Readonly<Record<string, number>>

export const pathIn = (graph: string, id: string) => (graph ? `${graph}/${id}` : id)

/** Reads a path such as outer[2]/call/x: the workflows that it passes through, its rounds, and its last node. It stops at a team. */
export function locate(snapshot: workflow.Snapshot, top: Document, path: string) {
  let sheet: Sheet = { path: '', document: top }
  const sheets = [sheet]
  const rounds: Record<string, number> = {}
  let [graph, id] = ['', '']
  for (const part of path.split('/')) {
    const called = indexOf(sheet.document.nodes).get(id)?.node.workflow
    const callee = called && snapshot.called?.find(({ name }) => name === called)
    if (callee) sheets.push((sheet = { path: graph, document: callee }))
    const [name = '', round] = part.split(/[[\]]/)
    if (kindOf(indexOf(sheet.document.nodes).get(name)?.node.kind ?? '').opens === 'team')
      return { sheets, sheet, rounds, id: name, team: pathIn(graph, name) }
    if (round) rounds[pathIn(graph, name)] = Number(round)
    ;[graph, id] = [pathIn(graph, part), name]
  }
  return { sheets, sheet, rounds, id }
}

/** The path of a node's step, given the round that each loop shows. */
export function stepPath(sheet: string, nodes: Node[], id: string, roundOf: (path: string, loop: string) => number) {
  const graph = loopsAround(nodes, id).reduceRight((outer, loop) => {
    const path = pathIn(outer, loop)
    return `${path}[${roundOf(path, loop)}]`
  }, sheet)
  return pathIn(graph, id)
}

/** A conversation's team, which has no goal of its own, is all that its run holds: that run opens within it. */
export function openingPlace({ nodes }: Document) {
  const first = nodes?.[0]
  return first && kindOf(first.kind).opens === 'team' && !first.prompt ? `${first.id}/` : ''
}
