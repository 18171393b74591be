import { expect, test } from 'vitest'
import { outlineOf } from './shapes'

test('criteria and tasks are numbered as the documents number them', () => {
  const task = { title: 'Halve', instructions: 'Write it.', checks: [{ run: 'make' }], criteria: [2], after: [1] }
  expect(outlineOf({ criteria: ['It adds', 'AC2: It halves'], tasks: [task] })).toMatchObject({
    criteria: [
      { name: 'AC1', text: 'It adds' },
      { name: 'AC2', text: 'It halves' },
    ],
    tasks: [{ name: 'T1', files: [], checks: ['make'], criteria: ['AC2'], after: ['T1'] }],
  })
  expect(outlineOf([{ criterion: 'AC3: It ends', conclusion: 'met', evidence: 'Ran it' }])?.criteria).toEqual([
    { name: 'AC3', text: 'It ends', conclusion: 'met', evidence: 'Ran it' },
  ])
})

test.each([[null], ['text'], [[]], [['a']], [[{ id: 'a' }]], [{ tasks: [1] }], [{ criteria: ['a'], score: 1 }]])(
  '%j stays data',
  (value) => expect(outlineOf(value)).toBeUndefined(),
)
