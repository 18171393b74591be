import { expect, test } from 'vitest'
import { plainPreview } from './preview'

test.each([
  ['## A **bold** `word`, and **b** or **c**', 'A bold word, and b or c'],
  ['| a | b |\n|---|---|\n| 1 | 2 |', 'a · b 1 · 2'],
  ['# Notes\n\nTea is hot.\n\n## More\n\n- One\n- Two', 'Notes · Tea is hot. More · One · Two'],
  ['- One\n- Two - or so', 'One · Two - or so'],
  ['2**3 files match **/*.md', '2**3 files match **/*.md'],
  ['{"topic":"Tea, at 4:30","n":[1,2]}', 'topic: Tea, at 4:30, n: [1, 2]'],
  ['{"said":"\\"Hi\\",\\nand cut sh…', 'said: "Hi", and cut sh…'],
])('%s', (text, plain) => {
  expect(plainPreview(text).replace(/\s+/g, ' ').trim()).toBe(plain)
})
