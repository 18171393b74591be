import { expect, test } from 'vitest'
import { drawn } from './bars'

const bars = Array.from({ length: 10_000 }, (_, n) => ({
  path: `n${n}`,
  from: n,
  to: n + 1,
  status: n === 5001 ? 'failed' : 'succeeded',
}))

test('bars too short to see are drawn together, and a failure among them shows', () => {
  const all = drawn(bars, 0.08, 0, 800)
  expect(all.length).toBeLessThanOrEqual(201)
  expect(all.reduce((sum, { count }) => sum + count, 0)).toBe(10_000)
  expect(all.filter(({ bar }) => bar.status === 'failed')).toHaveLength(1)
})

test('zoomed in, only the bars in sight are drawn, each by itself', () => {
  expect(drawn(bars, 100, 1050, 1250).map(({ bar }) => bar.path)).toEqual(['n10', 'n11', 'n12'])
})
