import type { Locator, Page } from '@playwright/test'
import { expect, slowly, test } from './fixtures'
import { button, expectRun, finishRun, goTo, inspector, startRun, timeline } from './runs'

test.describe.configure({ timeout: 900_000 })

const report = (name: string, value: number, unit = 'ms') => console.log(`${name}: ${value.toFixed(1)} ${unit}`)
const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1]!

/** From a change of address to the frame after the one in which something matches. */
const timeTo = (page: Page, hash: string, selector: string) =>
  page.evaluate(
    async ([hash, selector]) => {
      const began = performance.now()
      location.hash = hash!
      do await new Promise(requestAnimationFrame)
      while (!document.querySelector(selector!))
      await new Promise((resolve) => setTimeout(resolve))
      return performance.now() - began
    },
    [hash, selector],
  )

async function firstPage(page: Page, name: string, hash: string, selector: string, whole = selector) {
  const times = []
  for (let n = 0; n < 3; n++) {
    await goTo(page, 'Inbox')
    await expect(page.getByRole('heading', { name: 'Inbox', level: 1 })).toBeVisible()
    times.push(await timeTo(page, hash, selector))
    await page.locator(whole).first().waitFor({ timeout: 60_000 })
  }
  report(`${name}, first page the first time`, times[0]!)
  report(`${name}, first page`, median(times))
}

/** The processor time that the page's main thread spends on something, whatever else the machine is doing. */
async function costOf(page: Page, act: () => Promise<unknown>) {
  const devtools = await page.context().newCDPSession(page)
  await devtools.send('Performance.enable', { timeDomain: 'threadTicks' })
  const read = async () =>
    (await devtools.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'TaskDuration')!.value
  const before = await read()
  await act()
  const spent = 1000 * ((await read()) - before)
  await devtools.detach()
  return spent
}

async function scrolling(page: Page, name: string, box: Locator) {
  const frames = 200
  const scroll = () =>
    box.evaluate(async (box, frames) => {
      box.scrollTop = box.scrollHeight / 2
      for (let n = 0; n < frames; n++, box.scrollTop += 60) await new Promise(requestAnimationFrame)
    }, frames)
  report(`${name}, scrolling`, (await costOf(page, scroll)) / frames, 'ms/frame')
}

test('100 agents streaming', async ({ page, troupe, model }) => {
  const provider = { name: 'mock', kind: 'openai-compatible', url: model.url, concurrency: 100 }
  await troupe.api('Providers', 'Save', { provider, defaultModel: 'small' })
  model.script = () => slowly('word '.repeat(20_000), 50)
  const nodes = Array.from({ length: 100 }, (_, n) => ({ id: `a${n}`, kind: 'agent', prompt: 'Go.' }))
  await startRun(troupe, { troupe: 1, name: 'Crowd', nodes })
  await expect.poll(() => model.requests.length, { timeout: 60_000 }).toBe(100)
  await expect(page.locator('.react-flow__node', { hasText: 'word' }).first()).toBeVisible()
  report('100 agents streaming, main thread busy', (await costOf(page, () => page.waitForTimeout(5000))) / 50, '%')
  // From the click to the end of the next frame.
  await page.evaluate(() =>
    addEventListener('click', ({ timeStamp }) =>
      requestAnimationFrame(() => setTimeout(() => performance.measure('answer', { start: timeStamp }))),
    ),
  )
  for (let n = 0; n < 20; n++) {
    await timeline(page)
      .getByRole('listitem')
      .nth(n % 5)
      .getByRole('button')
      .click()
    await expect(inspector(page)).toContainText('word')
  }
  const answers = await page.evaluate(() => performance.getEntriesByName('answer').map(({ duration }) => duration))
  report('100 agents streaming, a click is answered', median(answers))
  report('100 agents streaming, the slowest click', Math.max(...answers))
})

test('10,000 runs', async ({ page, troupe }) => {
  const workflow = await troupe.importWorkflow({
    troupe: 1,
    name: 'Quick',
    nodes: [{ id: 'out', kind: 'output', value: 1 }],
  })
  for (let n = 0; n < 500; n++) await Promise.all(Array.from({ length: 20 }, () => finishRun(troupe, workflow)))
  await troupe.open('#/inbox')
  await firstPage(page, '10,000 runs', '#/runs', 'tbody a')
  await expect(page.locator('header')).toContainText('10,000 runs')
  await scrolling(page, '10,000 runs', page.getByTestId('runs'))
})

const code = { kind: 'code', code: 'return 1' }
const shapes = {
  loop: [{ id: 'each', kind: 'loop', count: 10_000, body: [{ id: 'one', ...code }] }],
  chain: Array.from({ length: 10_000 }, (_, n) => ({ id: `n${n}`, ...code, dependsOn: n ? [`n${n - 1}`] : [] })),
}

for (const [shape, nodes] of Object.entries(shapes)) {
  test(`a 10,000-step ${shape}`, async ({ page, troupe }) => {
    const name = `10,000-step ${shape}`
    const id = await finishRun(troupe, await troupe.importWorkflow({ troupe: 1, name: 'Long', nodes }))
    await troupe.open('#/inbox')
    await firstPage(page, name, `#/runs/${id}`, '[aria-label=Timeline] li', '.react-flow__node')
    await goTo(page, 'Inbox')
    report(`${name}, the canvas`, await timeTo(page, `#/runs/${id}`, '.react-flow__node'))
    await expectRun(page, 'Succeeded')
    if (shape === 'loop') await button(page, 'Inside Each').click()
    await expect(timeline(page).getByRole('listitem').nth(10)).toBeAttached()
    await scrolling(page, name, timeline(page).locator('[data-scrolls]'))
    const began = performance.now()
    await button(page, 'Lanes').click()
    await timeline(page)
      .getByRole('button', { name: /critical/ })
      .first()
      .waitFor()
    report(`${name}, lanes`, performance.now() - began)
  })
}

for (const [shape, code] of Object.entries({
  text: "return 'A line of **some** words, which goes on for a while.\\n\\n'.repeat(36e4)",
  list: "return Array.from({length: 2e5}, (_, n) => ({n, text: 'x'.repeat(80)}))",
})) {
  test(`a 20 MB ${shape}`, async ({ page, troupe }) => {
    const id = await finishRun(
      troupe,
      await troupe.importWorkflow({ troupe: 1, name: 'Huge', nodes: [{ id: 'huge', kind: 'code', code }] }),
    )
    await troupe.open('#/inbox')
    const show = () => timeTo(page, `#/runs/${id}`, shape === 'text' ? 'aside strong' : 'aside [aria-expanded]')
    report(`20 MB ${shape}, main thread to show it`, await costOf(page, show))
  })
}
