import { expect, test } from 'vitest'
import { isPress } from './keys'

const none = { code: '', ctrlKey: false, metaKey: false, shiftKey: false, altKey: false }

test.each([
  ['Mod+Z', { key: 'z', ctrlKey: true }, true],
  ['Mod+Z', { key: 'Z', ctrlKey: true, shiftKey: true }, false],
  ['Mod+Z', { key: 'z', metaKey: true }, false],
  ['Mod+Z', { key: 'я', code: 'KeyZ', ctrlKey: true }, true],
  ['Mod+Z', { key: 'y', code: 'KeyZ', ctrlKey: true }, false],
  ['Mod+1', { key: '&', code: 'Digit1', ctrlKey: true }, true],
  ['Mod++', { key: '+', ctrlKey: true, shiftKey: true }, true],
  ['?', { key: '?', shiftKey: true }, true],
  ['D', { key: 'd', altKey: true }, false],
])('%s and %j', (keys, press, is) => {
  expect(isPress(keys, { ...none, ...press }, false)).toBe(is)
})

test('a Mac has ⌘ for Mod, leaves Ctrl to its text fields, and types other letters with Option', () => {
  expect(isPress('Mod+K', { ...none, key: 'k', metaKey: true }, true)).toBe(true)
  expect(isPress('Mod+K', { ...none, key: 'k', ctrlKey: true }, true)).toBe(false)
  expect(isPress('Alt+A', { ...none, key: 'å', code: 'KeyA', altKey: true }, true)).toBe(true)
})
