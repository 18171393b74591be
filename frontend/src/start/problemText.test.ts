import { expect, test } from 'vitest'
import { problemText } from './problemText'

test.each([
  ['url', 'url is required in http nodes', 'It needs a URL.'],
  ['prompt', 'prompt: the placeholder is never closed', 'The placeholder is never closed'],
  ['prompt', 'prompt: nodes.draft cannot be read here', 'nodes.draft cannot be read here'],
  ['count', 'count must be at least 0', 'count must be at least 0'],
  [undefined, 'no model is connected', 'No model is connected'],
])('%s: %s', (field, message, text) => {
  expect(problemText({ field, message })).toBe(text)
})
