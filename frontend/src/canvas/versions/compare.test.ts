import { expect, test } from 'vitest'
import { indexOf } from '../graph/nodes'
import type { Node } from '../graph/types'
import { compare } from './compare'

const at = (x: number) => ({ x, y: 0 })
const documentOf = (nodes: Node[], more = {}) => ({ troupe: 1, name: 'Sample', nodes, ...more })
const marks = (changes: Map<string, { mark: string }>) =>
  Object.fromEntries([...changes].map(([id, { mark }]) => [id, mark]))

test('a new wire or a new place does not make a node changed', () => {
  const [a, b] = [
    { id: 'a', kind: 'code', position: at(0) },
    { id: 'b', kind: 'code', position: at(400) },
  ]
  const { nodes, wires } = compare(
    documentOf([a, b]),
    documentOf([
      { ...a, position: at(8) },
      { ...b, dependsOn: ['a'] },
    ]),
  )
  expect([marks(nodes), marks(wires)]).toEqual([{ a: 'moved' }, { 'b<a': 'added' }])
})

test('a removed loop is drawn with the nodes that went with it, and a node that left it only once', () => {
  const gone = { id: 'gone', kind: 'code', position: at(0) }
  const left = { id: 'left', kind: 'code', position: at(400) }
  const loop = { id: 'each', kind: 'loop', position: at(0), body: [gone, left] }
  const { nodes, drawn } = compare(documentOf([loop]), documentOf([left]))
  expect(marks(nodes)).toEqual({ each: 'removed', gone: 'removed', left: 'changed' })
  expect([...indexOf(drawn)].map(([id, { parent }]) => [id, parent])).toEqual([
    ['left', undefined],
    ['each', undefined],
    ['gone', 'each'],
  ])
})

test('fields are compared at any depth, and inputs by name', () => {
  const before = documentOf([], { inputs: [{ name: 'topic', default: 1 }], limits: { tokens: 5 } })
  const after = documentOf([], { inputs: [{ name: 'tone' }, { name: 'topic', default: false }], limits: { tokens: 5 } })
  expect(compare(before, after).fields).toEqual([
    { path: 'inputs.topic.default', before: 1, after: false },
    { path: 'inputs.tone', before: undefined, after: { name: 'tone' } },
  ])
})
