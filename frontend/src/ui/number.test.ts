import { expect, test } from 'vitest'
import { readNumber, showNumber } from './number'

test.each([
  ['１２。５', 12.5],
  [' ', undefined],
  ['4,000', 4000],
  ['1 000 000', 1e6],
  ['1,234.5', 1234.5],
  ['0,125', 0.125],
  ['2,5', 2.5],
  ['1,2,3', NaN],
  ['ten', NaN],
])('%j reads as %d', (text, number) => expect(readNumber(text)).toBe(number))

test.each([0, 0.075, 9999, 20_000_000, 12_345.678])('%d reads back as it is shown', (number) =>
  expect(readNumber(showNumber(number))).toBe(number),
)
