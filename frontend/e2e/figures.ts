import type { Page } from '@playwright/test'

/** Prints a line that `build/bench` reads. */
export const report = (name: string, value: number, unit = 'ms', target?: string) =>
  console.log(`${name}: ${value.toFixed(value < 100 ? 1 : 0)} ${unit}${target ? ` (target ${target})` : ''}`)

export const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1]

/** Reads the processor time of the page's main thread, in ms. Other work on the machine adds little to it. */
export async function meter(page: Page) {
  const devtools = await page.context().newCDPSession(page)
  await devtools.send('Performance.enable', { timeDomain: 'threadTicks' })
  return {
    async spent() {
      const { metrics } = await devtools.send('Performance.getMetrics')
      const ms = (name: string) => metrics.find((metric) => metric.name === name)!.value * 1000
      return { script: ms('ScriptDuration'), all: ms('TaskDuration') }
    },
    stop: () => devtools.detach(),
  }
}
