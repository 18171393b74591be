import { type Edge, type Node as FlowNodeOf, type NodeHandle, Position } from '@xyflow/react'
import { portOffset, sizeOf } from '../graph/geometry'
import { indexOf, loopsAround, titleOf } from '../graph/nodes'
import type { Node, Point } from '../graph/types'
import { dependencyOf, exitsOf, takesWires, type Wire, wireId, wiresOf } from '../graph/wires'
import { kindOf } from '../kinds'

export type FlowNode = FlowNodeOf<{ node: Node }, 'card' | 'loop' | 'note'>
export type FlowEdge = Edge<Wire, 'wire'>

const PORT_SIZE = 12
const LIFTED = 1000

function handlesOf(node: Node): NodeHandle[] {
  const at = (x: number, port: string) => ({
    x: x - PORT_SIZE / 2,
    y: portOffset(node, port) - PORT_SIZE / 2,
    width: PORT_SIZE,
    height: PORT_SIZE,
  })
  const exits = exitsOf(node).map((port): NodeHandle => ({
    id: port || null,
    type: 'source',
    position: Position.Right,
    ...at(sizeOf(node).width, port),
  }))
  return takesWires(node) ? [{ type: 'target', position: Position.Left, ...at(0, '') }, ...exits] : exits
}

/** Turns a document into what React Flow draws. What has not changed keeps its identity, and is not drawn again. */
export class Elements {
  private drawn = new WeakMap<Node, FlowNode>()
  private wires = new Map<string, FlowEdge>()

  /** `moving` holds where the nodes being dragged are now. */
  nodes(nodes: Node[], selected: ReadonlySet<string>, moving?: ReadonlyMap<string, Point>): FlowNode[] {
    const layers = new Map<string | undefined, number>()
    return [...indexOf(nodes).values()].map(({ node, parent }) => {
      const { id } = node
      const position = moving?.get(id) ?? node.position ?? { x: 0, y: 0 }
      // A loop's wires lie one layer above it, and its body two.
      const zIndex = (layers.get(parent) ?? 0) + 2 + (moving?.has(id) ? LIFTED : 0)
      layers.set(id, zIndex)
      const was = this.drawn.get(node)
      const isSelected = selected.has(id)
      if (was?.position === position && was.parentId === parent && was.zIndex === zIndex && was.selected === isSelected)
        return was
      const size = sizeOf(node)
      const drawn: FlowNode = {
        id,
        type: kindOf(node.kind).shape ?? 'card',
        data: was?.data ?? { node },
        handles: was?.handles ?? handlesOf(node),
        ariaRole: 'group',
        ariaLabel: titleOf(node),
        parentId: parent,
        selected: isSelected,
        measured: size,
        position,
        zIndex,
        ...size,
      }
      this.drawn.set(node, drawn)
      return drawn
    })
  }

  edges(nodes: Node[], selected?: string): FlowEdge[] {
    const before = this.wires
    this.wires = new Map()
    for (const wire of wiresOf(nodes)) {
      const id = wireId(wire)
      const zIndex = loopsAround(nodes, wire.to).length * 2 + 1
      const was = before.get(id)
      const same = was?.zIndex === zIndex && was.selected === (id === selected)
      const ends = {
        source: wire.from,
        sourceHandle: wire.port || null,
        target: wire.to,
        ariaLabel: `${dependencyOf(wire)} → ${wire.to}`,
      }
      this.wires.set(id, same ? was : { id, type: 'wire', data: wire, zIndex, selected: id === selected, ...ends })
    }
    return [...this.wires.values()]
  }
}
