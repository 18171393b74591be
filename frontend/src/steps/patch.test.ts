import { expect, test } from 'vitest'
import { parsePatch } from './patch'

test('lines are numbered by the file that holds them', () => {
  const patch = '--- a/x\n+++ b/x\n@@ -4,2 +4,3 @@\n same\n-old\n+new\n+newer\n@@ -20 +21 @@ func f()\n-a\n+b\n'
  expect(parsePatch(patch).map(({ kind, number, text }) => `${kind} ${number} ${text}`)).toEqual([
    'same 4 same',
    'removed 5 old',
    'added 5 new',
    'added 6 newer',
    'gap undefined func f()',
    'removed 20 a',
    'added 21 b',
  ])
})

test('content that looks like a header is still content', () => {
  const lines = parsePatch('--- a/x\n+++ b/x\n@@ -1 +1 @@\n--- a comment\n+++ more\n\\ No newline at end of file\n')
  expect(lines).toEqual([
    { kind: 'removed', text: '-- a comment', number: 1 },
    { kind: 'added', text: '++ more', number: 1 },
    { kind: 'remark', text: 'No newline at end of file' },
  ])
})
