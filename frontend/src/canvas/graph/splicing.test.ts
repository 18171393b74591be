import { expect, test } from 'vitest'
import { indexOf } from './nodes'
import { removeNodes, splice } from './splicing'
import type { Node } from './types'

/** `a; check:if a; b check.true` gives each node's id, kind and dependencies. */
const graph = (text: string): Node[] =>
  text.split('; ').map((each) => {
    const [name = '', ...dependsOn] = each.split(' ')
    const [id = '', kind = 'code'] = name.split(':')
    return { id, kind, dependsOn }
  })
const needs = (nodes: Node[], id: string) => indexOf(nodes).get(id)?.node.dependsOn?.join(' ') ?? ''

test.each([
  ['a chain', 'a; x a; end x', 'a'],
  ['several in a row', 'a; y a; x y; end x', 'a'],
  ['a first node', 'x; end x', ''],
  ['a join', 'a; b; x a b; end x a', 'a b'],
  ['a port', 'c:if; x c.true; end x', 'c.true'],
  ['either branch', 'c:if; x c.true; b c.false; end x b', 'c.true b'],
  ['a guard', 'a; c:if; x a c.true; end x', 'a c.true'],
  ['a port that would become a guard', 'a; c:if; x c.true; end x a', 'a'],
  ['an approval, always', 'a; ok:approval; x ok; end x a', 'ok a'],
  ['a removed branch', 'ok:approval; x:if ok.approved; end x.false', 'ok.approved'],
  ['the guard of a removed guard', 'a; c:if; x:if c.true; end a x.true', 'a c.true'],
])('removing heals %s', (_, text, expected) => {
  expect(needs(removeNodes(graph(text), new Set(['x', 'y'])), 'end')).toBe(expected)
})

test('a chain of any length is healed', () => {
  const chain = Array.from({ length: 10_000 }, (_, i) => ({ id: `n${i + 1}`, kind: 'code', dependsOn: [`n${i}`] }))
  const removed = new Set(chain.slice(0, -1).map(({ id }) => id))
  expect(needs(removeNodes([{ id: 'n0', kind: 'code' }, ...chain], removed), 'n10000')).toBe('n0')
})

test.each([
  ['takes its place', 'c:if; x; end c.true', 'x'],
  ['takes its place where the branches meet', 'c:if; x; b c.false; end b c.true', 'b x'],
  ['leaves it if it is a guard', 'a; c:if; x; end a c.true', 'a c.true x'],
])('a node put on a port’s wire %s', (_, text, expected) => {
  const next = splice(graph(text), { from: 'c', port: 'true', to: 'end' }, { id: 'x', kind: 'code' })
  expect([needs(next, 'x'), needs(next, 'end')]).toEqual(['c.true', expected])
})
