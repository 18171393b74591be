import { expect, test } from 'vitest'
import { replaceCase } from '../kinds/switch'
import { freeId, indexOf, patchNode } from './nodes'
import { removeNodes } from './splicing'
import type { Node } from './types'
import { connect, openExit, refusal, wireId, wiresOf } from './wires'

const route: Node = { id: 'route', kind: 'switch', cases: ['v1.2', 'v1'], dependsOn: ['ok'] }
const nodes: Node[] = [
  { id: 'start', kind: 'trigger' },
  { id: 'ok', kind: 'approval', dependsOn: ['start'] },
  route,
  { id: 'each', kind: 'loop', dependsOn: ['route.v1.2'], body: [{ id: 'inner', kind: 'code' }] },
  { id: 'end', kind: 'output', dependsOn: ['each', 'route.v1', 'gone', 'route.v9'] },
  { id: 'memo', kind: 'note' },
]
const find = (graph: Node[], id: string) => indexOf(graph).get(id)?.node

test('a bare approval means approved, a dependency splits at its first dot, and dangling ones are not drawn', () => {
  expect(wiresOf(nodes)).toEqual([
    { from: 'start', port: '', to: 'ok' },
    { from: 'ok', port: 'approved', to: 'route' },
    { from: 'route', port: 'v1.2', to: 'each' },
    { from: 'each', port: '', to: 'end' },
    { from: 'route', port: 'v1', to: 'end' },
  ])
})

test('a wire that is there already, however it is spelt, is not added again', () => {
  expect(connect(nodes, { from: 'ok', port: 'approved', to: 'route' })).toBe(nodes)
  expect(find(connect(nodes, { from: 'ok', port: 'rejected', to: 'route' }), 'route')?.dependsOn).toEqual([
    'ok',
    'ok.rejected',
  ])
})

test.each([
  ['end', 'ok', /cycle/],
  ['end', 'end', /cycle/],
  ['start', 'inner', /wall/],
  ['inner', 'end', /wall/],
  ['inner', 'each', /wall/],
  ['end', 'start', /trigger/],
  ['end', 'memo', /note/],
])('a wire from %s to %s is refused with the reason', (from, to, reason) => {
  expect(refusal(nodes, { from, port: '', to })).toMatch(reason)
})

test('a wire that skips ahead is allowed', () => {
  expect(refusal(nodes, { from: 'start', port: '', to: 'end' })).toBeUndefined()
})

test('removing a node takes its body and its wires, and leaves other nodes untouched', () => {
  const next = removeNodes(nodes, new Set(['each']))
  expect([...indexOf(next).keys()]).toEqual(['start', 'ok', 'route', 'end', 'memo'])
  expect(find(next, 'end')?.dependsOn).toEqual(['route.v1', 'gone', 'route.v9'])
  expect(find(next, 'route')).toBe(route)
})

test('a renamed case keeps exactly its wires, and a removed one loses them', () => {
  const renamed = wiresOf(replaceCase(nodes, 'route', 'v1', 'old')).map(wireId)
  expect(renamed).toEqual(expect.arrayContaining(['each<route.v1.2', 'end<route.old']))
  expect(find(replaceCase(nodes, 'route', 'v1.2'), 'each')).not.toHaveProperty('dependsOn')
})

test('the open exit is the first without a wire', () => {
  expect(openExit(nodes, route)).toBe('default')
})

test('a cleared field leaves the document, but zero and an empty value stay', () => {
  const next = patchNode(
    [{ id: 'a', kind: 'output', title: 'A' }],
    'a',
    { title: '', maxRework: 0, value: false },
    'value',
  )
  expect(next).toStrictEqual([{ id: 'a', kind: 'output', maxRework: 0, value: false }])
})

test('a new id is made of what an id may hold', () => {
  const taken = new Set(['code', 'code2'])
  expect(['code', 'Fact-checker', '审稿人'].map((word) => freeId(taken, word))).toEqual([
    'code3',
    'fact_checker',
    'node',
  ])
})
