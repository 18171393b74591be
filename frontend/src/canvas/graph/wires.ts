import { t } from '@/i18n'
import { isNote, isTrigger, kindOf, portsOf } from '../kinds'
import { cached, graphOf, indexOf, mapGraphs, mapNodes, patched, patchNode, titleOf } from './nodes'
import type { Node } from './types'

/** One dependency. `port` is empty for a node that does not branch. */
export type Wire = { from: string; port: string; to: string }

/** The ports that wires can leave by; the empty one is a plain node's only exit. */
export function exitsOf(node: Node): string[] {
  if (isNote(node)) return []
  const ports = portsOf(node)
  return ports.length > 0 ? ports : ['']
}

export const takesWires = (node: Node) => !isNote(node) && !isTrigger(node)

// An id has no dot, but a switch's case may.
export const sourceOf = (dependency: string) => dependency.split('.', 1)[0] ?? ''

export const dependencyOf = ({ from, port }: Omit<Wire, 'to'>) => (port ? `${from}.${port}` : from)
export const wireId = (wire: Wire) => `${wire.to}<${dependencyOf(wire)}`

export const consentPortOf = (nodes: Node[], id: string) => kindOf(indexOf(nodes).get(id)?.node.kind ?? '').consentPort

export function readWire(nodes: Node[], to: string, dependency: string): Wire {
  const from = sourceOf(dependency)
  const port = dependency.slice(from.length + 1)
  return { from, to, port: port || (consentPortOf(nodes, from) ?? '') }
}

/** The wires that can be drawn. A dependency on a node or port that is not there is left to the problems list. */
export const wiresOf = cached((nodes: Node[]): Wire[] => {
  const index = indexOf(nodes)
  const wires = new Map<string, Wire>()
  for (const { node, parent } of index.values()) {
    for (const dependency of (takesWires(node) && node.dependsOn) || []) {
      const wire = readWire(nodes, node.id, dependency)
      const source = index.get(wire.from)
      if (source && source.parent === parent && exitsOf(source.node).includes(wire.port)) wires.set(wireId(wire), wire)
    }
  }
  return [...wires.values()]
})

/** A node, and all that it waits for in its own graph. */
function upstreamOf(nodes: Node[], id: string): Set<string> {
  const index = indexOf(nodes)
  const seen = new Set([id])
  for (const next of seen)
    for (const dependency of index.get(next)?.node.dependsOn ?? []) seen.add(sourceOf(dependency))
  return seen
}

let last: { node: Node; nodes: Node[]; upstream: Set<string> } | undefined

/** One node is asked about many times in a row: for each move of its wire, or each row of a list. */
function waitedFor(node: Node, nodes: Node[]): Set<string> {
  if (last?.node !== node || last.nodes !== nodes) last = { node, nodes, upstream: upstreamOf(nodes, node.id) }
  return last.upstream
}

/** Why a wire cannot be drawn, or nothing if it can. */
export function refusal(nodes: Node[], wire: Wire): string | undefined {
  const index = indexOf(nodes)
  const [source, target] = [index.get(wire.from), index.get(wire.to)]
  if (!source || !target) return t('That node is no longer there.')
  if (isNote(source.node) || isNote(target.node)) return t('A note never runs, so it takes no wires.')
  if (isTrigger(target.node)) return t('A trigger starts the run, so nothing comes before it.')
  if (source.parent !== target.parent)
    return t('A wire cannot cross a loop’s wall. Wire the loop itself, or move the node.')
  if (waitedFor(source.node, nodes).has(wire.to)) {
    return t('That would make a cycle: {{node}} would wait for itself. To repeat work, use a loop.', {
      node: titleOf(target.node),
    })
  }
  return undefined
}

export function connect(nodes: Node[], wire: Wire): Node[] {
  const dependsOn = indexOf(nodes).get(wire.to)?.node.dependsOn ?? []
  if (dependsOn.some((dependency) => wireId(readWire(nodes, wire.to, dependency)) === wireId(wire))) return nodes
  return patchNode(nodes, wire.to, { dependsOn: [...dependsOn, dependencyOf(wire)] })
}

export function cutWires(nodes: Node[], cut: (wire: Wire) => boolean): Node[] {
  return mapNodes(nodes, (node) => {
    const kept = node.dependsOn?.filter((dependency) => !cut(readWire(nodes, node.id, dependency)))
    return kept?.length === node.dependsOn?.length ? node : patched(node, { dependsOn: kept })
  })
}

/** Takes nodes out, with their bodies, and leaves the dependencies on them as they are. */
export function liftNodes(nodes: Node[], ids: ReadonlySet<string>): Node[] {
  return mapGraphs(nodes, (graph) =>
    graph.some(({ id }) => ids.has(id)) ? graph.filter(({ id }) => !ids.has(id)) : graph,
  )
}

/** The first exit of a node that nothing is wired to, or failing that its first. */
export function openExit(nodes: Node[], node: Node): string | undefined {
  const siblings = graphOf(nodes, indexOf(nodes).get(node.id)?.parent)
  const used = wiresOf(siblings).flatMap((wire) => (wire.from === node.id ? [wire.port] : []))
  return exitsOf(node).find((port) => !used.includes(port)) ?? exitsOf(node)[0]
}
