import { expect, test } from 'vitest'
import { pageEnd } from './markdownPages'

test('a page ends between paragraphs, never inside a code block', () => {
  const prose = 'word\n\n'.repeat(5000)
  const text = `${prose}\`\`\`\n${'code\n\n'.repeat(5000)}\`\`\``
  expect(pageEnd(text, 0)).toBe(prose.length - 2)
  expect(pageEnd(text, prose.length - 2)).toBe(text.length)
  expect(pageEnd('x'.repeat(50_000), 0)).toBe(0)
})
