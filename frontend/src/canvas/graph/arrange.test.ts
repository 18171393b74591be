import { expect, test } from 'vitest'
import { arrange, moveNodes, placeNodes, tidy } from './arrange'
import { type Box, boxOf, canvasBoxOf, landingLoop, originOf, overlaps, plus, sizeOf } from './geometry'
import { indexOf, mapGraphs, patchNode } from './nodes'
import type { Node } from './types'
import { wireId, wiresOf } from './wires'

const code = (id: string, ...dependsOn: string[]): Node => ({ id, kind: 'code', dependsOn })

function box(nodes: Node[], id: string): Box {
  const node = indexOf(nodes).get(id)?.node
  if (!node) throw new Error(`no node ${id}`)
  return canvasBoxOf(nodes, node)
}

/** Names the nodes that overlap a sibling or stick out of their loop. */
function untidy(nodes: Node[]): string[] {
  const found: string[] = []
  mapGraphs(nodes, (graph, loop) => {
    for (const node of graph) {
      const { x, y } = boxOf(node)
      const out = loop !== undefined && (x < 0 || y < 0)
      if (out || graph.some((other) => other !== node && overlaps(boxOf(other), boxOf(node)))) found.push(node.id)
    }
    return graph
  })
  return found
}

function randomGraph(seed: number): Node[] {
  const random = (below: number) => (seed = (seed * 48271) % 2147483647) % below
  let count = 0
  const graph = (depth: number) => {
    const nodes: Node[] = []
    for (let left = random(9); left > 0; left--) {
      const kind = ['code', 'agent', 'if', 'note', depth < 3 ? 'loop' : 'code'][random(5)] ?? 'code'
      const dependsOn = nodes.filter(() => random(3) === 0).map(({ id, kind }) => (kind === 'if' ? `${id}.true` : id))
      nodes.push({ id: `n${String(count++)}`, kind, dependsOn, body: kind === 'loop' ? graph(depth + 1) : undefined })
    }
    return nodes
  }
  return graph(0)
}

const sample = arrange([
  code('a'),
  { id: 'each', kind: 'loop', dependsOn: ['a'], body: [code('b'), code('c', 'b')] },
  code('d', 'each'),
  code('e', 'd'),
])

test('in any graph that is laid out, nothing overlaps and every wire runs rightwards or to a lower row', () => {
  for (let seed = 1; seed <= 200; seed++) {
    const nodes = arrange(randomGraph(seed))
    expect(untidy(nodes)).toEqual([])
    const onwards = (from: Box, to: Box) => from.x + from.width < to.x || from.y + from.height < to.y
    expect(wiresOf(nodes).filter(({ from, to }) => !onwards(box(nodes, from), box(nodes, to)))).toEqual([])
    expect(arrange(nodes)).toBe(nodes)
    expect(tidy(nodes)).toEqual(nodes)
  }
})

test('the longest chain allowed, and a cycle, are laid out too', () => {
  const chain = Array.from({ length: 10_000 }, (_, i) => code(`n${String(i)}`, `n${String(i - 1)}`, 'n0'))
  const places = arrange([code('n0'), ...chain.slice(1)]).map(({ position }) => JSON.stringify(position))
  expect(new Set(places).size).toBe(10_000)
  expect(untidy(arrange([code('a', 'b'), code('b', 'a')]))).toEqual([])
})

test('a long chain is broken into rows, and a short one is not', () => {
  const rowsOf = (length: number) => {
    const chain = Array.from({ length }, (_, i) => code(`n${i}`, `n${i - 1}`))
    return new Set(arrange(chain).map(({ position }) => position?.y)).size
  }
  expect([rowsOf(5), rowsOf(12)]).toEqual([1, 3])
})

test('a wire that skips a column does not run behind the card there', () => {
  const nodes = arrange([code('a'), code('b', 'a'), code('c', 'a', 'b')])
  expect(box(nodes, 'c').y).toBe(box(nodes, 'a').y)
  expect(overlaps(box(nodes, 'b'), { x: 0, y: box(nodes, 'a').y + 20, width: 1000, height: 1 })).toBe(false)
})

test('placed nodes stay put, and the others go clear of them', () => {
  const nodes = arrange([{ ...code('a'), position: { x: 3, y: 5 } }, code('b', 'a')])
  expect([nodes[0]?.position, untidy(nodes)]).toEqual([{ x: 3, y: 5 }, []])
})

test('a loop grows around a node dropped in it, and pushes its neighbours along', () => {
  const nodes = arrange(placeNodes(sample, [code('new')], 'each', plus(box(sample, 'c'), { x: 200, y: 0 })), sample)
  expect(box(nodes, 'each').width).toBeGreaterThan(box(sample, 'each').width)
  expect(untidy(nodes)).toEqual([])
  expect(box(nodes, 'a')).toEqual(box(sample, 'a'))
})

test('a card that gains a row pushes the one below it', () => {
  const before = arrange([{ id: 'route', kind: 'switch' }, code('below')])
  expect(untidy(arrange(patchNode(before, 'route', { cases: ['a', 'b', 'c'] }), before))).toEqual([])
})

test('dragging a node past the top of its loop moves the wall, not the body', () => {
  const to = plus(originOf(sample, 'b'), { x: 0, y: -96 })
  const nodes = arrange(moveNodes(sample, [{ id: 'b', to, loop: 'each' }]), sample)
  expect([originOf(nodes, 'b'), originOf(nodes, 'c')]).toEqual([to, originOf(sample, 'c')])
  expect(box(nodes, 'each').y).toBe(box(sample, 'each').y - 96)
})

test('nodes moved through a wall keep the wires between them, and lose the rest', () => {
  const moves = ['d', 'e'].map((id) => ({ id, to: plus(originOf(sample, id), { x: -600, y: 240 }), loop: 'each' }))
  const nodes = moveNodes(sample, moves)
  expect(wiresOf(nodes).map(wireId)).toEqual(['each<a', 'c<b', 'e<d'])
  expect(indexOf(nodes).get('d')).toMatchObject({ parent: 'each' })
  expect(indexOf(nodes).get('d')?.node.dependsOn).toBeUndefined()
})

test('a node enters the loop under the pointer, and leaves its own only once clear of it', () => {
  const loop = box(sample, 'each')
  const land = (id: string, x: number, y: number) =>
    landingLoop(sample, id, { x, y, ...sizeOf(code(id)) }, { x: x + 100, y: y + 20 }, new Set([id]))
  expect(land('d', loop.x, loop.y)).toBe('each')
  expect(land('d', loop.x + loop.width - 50, loop.y)).toBeUndefined()
  expect(land('c', loop.x + loop.width - 50, loop.y)).toBe('each')
  expect(land('c', loop.x + loop.width + 1, loop.y)).toBeUndefined()
  expect(land('each', loop.x, loop.y)).toBeUndefined()
})
