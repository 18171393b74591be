import ts from 'typescript'
import { expect, test } from 'vitest'
import { sentences } from './zh'

const sources = import.meta.glob<string>(['../**/*.{ts,tsx}', '!**/*.test.*', '!**/zh/*'], {
  eager: true,
  query: '?raw',
  import: 'default',
})

/** Each sentence of the interface with a file that has it, and the calls whose sentence cannot be known. */
const used = new Map<string, string>()
const computed: string[] = []
const tooEarly: string[] = []

for (const [path, text] of Object.entries(sources)) {
  const visit = (node: ts.Node, inFunction: boolean): void => {
    if (ts.isCallExpression(node) && ts.isIdentifier(node.expression) && /^(t|plural)$/.test(node.expression.text)) {
      const sentence = node.arguments[node.expression.text === 't' ? 0 : 2]
      const call = `${path}: ${text.slice(node.pos, node.end).trim()}`
      if (sentence && ts.isStringLiteralLike(sentence)) used.set(sentence.text, path)
      else if (path !== './index.ts') computed.push(call)
      if (!inFunction) tooEarly.push(call)
    }
    ts.forEachChild(node, (child) => visit(child, inFunction || ts.isFunctionLike(node)))
  }
  visit(ts.createSourceFile(path, text, ts.ScriptTarget.Latest), false)
}

const catalogue = new Map(sentences)
const gapsOf = (sentence: string) => [...new Set(sentence.match(/\{\{\w+\}\}/g))].sort().join()

test('every sentence is a literal, translated when it is shown', () => {
  expect({ computed, tooEarly }).toEqual({ computed: [], tooEarly: [] })
})

test('every sentence has a translation, and every translation one use', () => {
  const faults = [
    ...[...used]
      .filter(([key]) => !catalogue.get(key))
      .map(([key, path]) => `missing, in ${path}: ${JSON.stringify(key)}`),
    ...[...catalogue.keys()].filter((key) => !used.has(key)).map((key) => `unused: ${JSON.stringify(key)}`),
  ]
  expect(used.size).toBeGreaterThan(1000)
  expect(faults.length, faults.join('\n')).toBe(0)
  expect(sentences).toHaveLength(catalogue.size)
})

test('a translation has the gaps of its sentence', () => {
  expect(sentences.filter(([english, chinese]) => gapsOf(english) !== gapsOf(chinese))).toEqual([])
})
