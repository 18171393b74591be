import { indexOf } from './nodes'
import type { Node } from './types'

/** Whether a node that waited for several has lost one of them. Its input is keyed by their ids. */
export function joinLostWire(before: Node[], after: Node[]): boolean {
  const index = indexOf(after)
  for (const { node } of indexOf(before).values()) {
    const now = index.get(node.id)?.node
    if (!now || now.dependsOn === node.dependsOn || (node.dependsOn?.length ?? 0) < 2) continue
    const kept = new Set(now.dependsOn)
    if (node.dependsOn?.some((dependency) => !kept.has(dependency))) return true
  }
  return false
}
