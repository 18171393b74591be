import { indexOf, mapNodes, patched } from './nodes'
import type { Node } from './types'
import { connect, consentPortOf, cutWires, exitsOf, liftNodes, readWire, type Wire, wireId, wiresOf } from './wires'

// A port that a node names directly is a guard, while a node that merely lies behind that port is none. So a guard
// must be neither made nor lost when a node leaves a chain or enters it.

/** Whether a node runs only by way of a branching node's ports. */
function liesBehind(nodes: Node[], id: string, branch: string): boolean {
  const seen = new Set([id])
  for (const next of seen) {
    const sources = (indexOf(nodes).get(next)?.node.dependsOn ?? []).map((each) => readWire(nodes, next, each).from)
    if (next === branch || sources.includes(branch)) continue
    if (sources.length === 0) return false
    for (const source of sources) seen.add(source)
  }
  return true
}

/** Whether a wire from a port could hold back a node that another of these wires would let run. */
function guards(nodes: Node[], { from, port }: Wire, arriving: Wire[]): boolean {
  return port !== '' && arriving.some((other) => !liesBehind(nodes, other.from, from))
}

/** The dependencies that stand in for one: itself, or those that removed nodes hand on. */
function standIns(nodes: Node[], dependency: string, removed: ReadonlySet<string>): string[] {
  const reached = new Set([dependency])
  const found = []
  for (const next of reached) {
    const { from } = readWire(nodes, '', next)
    if (!removed.has(from)) found.push(next)
    else for (const before of indexOf(nodes).get(from)?.node.dependsOn ?? []) reached.add(before)
  }
  return found
}

/** What a node waits for once the removed ones are gone. */
function healed(nodes: Node[], { id, dependsOn = [] }: Node, removed: ReadonlySet<string>): string[] {
  const arriving = dependsOn.map((dependency) => readWire(nodes, id, dependency))
  const kept = new Map<string, string>()
  for (const dependency of dependsOn) {
    const wasGuard = readWire(nodes, id, dependency).port !== ''
    for (const standIn of standIns(nodes, dependency, removed)) {
      const wire = readWire(nodes, id, standIn)
      if (wasGuard || isApproval(nodes, wire) || !guards(nodes, wire, arriving)) kept.set(wireId(wire), standIn)
    }
  }
  return [...kept.values()]
}

/** A rejection holds back all that is downstream of this port, by whatever wire. */
const isApproval = (nodes: Node[], { from, port }: Wire) => port === consentPortOf(nodes, from)

/** Removes nodes, with their bodies, and wires what came before them to what came after. */
export function removeNodes(nodes: Node[], ids: ReadonlySet<string>): Node[] {
  return mapNodes(liftNodes(nodes, ids), (node) =>
    node.dependsOn?.some((dependency) => ids.has(readWire(nodes, node.id, dependency).from))
      ? patched(node, { dependsOn: healed(nodes, node, ids) })
      : node,
  )
}

/** Leads a wire through a node of the same graph, and out by its first exit. A wire that is a guard stays as well. */
export function splice(nodes: Node[], wire: Wire, node: Node): Node[] {
  const arriving = wiresOf(nodes).filter(({ to }) => to === wire.to)
  const stays = guards(nodes, wire, arriving) && !isApproval(nodes, wire)
  const cut = stays ? nodes : cutWires(nodes, (other) => wireId(other) === wireId(wire))
  return connect(connect(cut, { ...wire, to: node.id }), { from: node.id, port: exitsOf(node)[0] ?? '', to: wire.to })
}
