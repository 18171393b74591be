import type { Node } from '@/canvas/graph/types'
import { sourceOf } from '@/canvas/graph/wires'
import { callsModels, isNote } from '@/canvas/kinds'

export interface Spot {
  node: Node
  /** How many nodes lie before it, on its longest way from the start. */
  depth: number
  /** Its place among the `abreast` nodes of its depth, with 0 in the middle. */
  across: number
  abreast: number
}

const sourcesOf = (node: Node) => node.dependsOn?.map(sourceOf) ?? []

export const hasAgents = (node: Node): boolean => callsModels(node) || Boolean(node.body?.some(hasAgents))

/** A template's nodes by depth, and its wires. It relies on each node coming after those that it depends on. */
export function shapeOf(nodes: Node[]): { spots: Spot[]; wires: [Spot, Spot][]; depths: number } {
  const levels: Node[][] = []
  for (const node of nodes.filter((node) => !isNote(node))) {
    const depth = levels.findLastIndex((level) => level.some(({ id }) => sourcesOf(node).includes(id))) + 1
    ;(levels[depth] ??= []).push(node)
  }
  const spots = levels.flatMap((level, depth) =>
    level.map((node, place) => ({ node, depth, across: place - (level.length - 1) / 2, abreast: level.length })),
  )
  const wires = spots.flatMap((to) =>
    spots.filter(({ node }) => sourcesOf(to.node).includes(node.id)).map((from): [Spot, Spot] => [from, to]),
  )
  return { spots, wires, depths: levels.length }
}
