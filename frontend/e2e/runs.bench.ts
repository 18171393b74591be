import type { Locator, Page } from '@playwright/test'
import { median, meter, report } from './figures'
import { expect, slowly, test, type Troupe } from './fixtures'
import { button, expectRun, finishRun, goTo, inspector, startRun, timeline } from './runs'

test.describe.configure({ timeout: 900_000 })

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

/** Each first visit follows a fresh start of the server and of the page, with no time to load anything ahead. */
async function firstPage(page: Page, troupe: Troupe, name: string, hash: string, selector: string, whole = selector) {
  const visit = async () => {
    await goTo(page, 'Inbox')
    await expect(page.getByRole('heading', { name: 'Inbox', level: 1 })).toBeVisible()
    const time = await timeTo(page, hash, selector)
    await page.locator(whole).first().waitFor({ timeout: 60_000 })
    await page.waitForTimeout(300)
    return time
  }
  const [first, again] = [[] as number[], [] as number[]]
  for (let n = 0; n < 3; n++) {
    await page.goto('about:blank')
    await troupe.stop()
    await troupe.start()
    await troupe.open('#/inbox')
    first.push(await visit())
    again.push(await visit())
  }
  report(`${name}, first page just after start-up`, median(first), 'ms', '200 ms')
  report(`${name}, first page on a later visit`, median(again), 'ms', '200 ms')
}

async function costOf(page: Page, act: () => Promise<unknown>) {
  const clock = await meter(page)
  const before = await clock.spent()
  await act()
  const after = await clock.spent()
  await clock.stop()
  return after.all - before.all
}

async function scrolling(page: Page, name: string, box: Locator) {
  const frames = 200
  const scroll = () =>
    box.evaluate(async (box, frames) => {
      box.scrollTop = box.scrollHeight / 2
      for (let n = 0; n < frames; n++, box.scrollTop += 60) await new Promise(requestAnimationFrame)
    }, frames)
  report(`${name}, main thread a frame of scrolling`, (await costOf(page, scroll)) / frames, 'ms', '16 ms')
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
  // From the click to the end of the frame that shows the step as selected.
  await timeline(page).evaluate((timeline) =>
    timeline.addEventListener('click', async ({ target, timeStamp }) => {
      do await new Promise(requestAnimationFrame)
      while (!(target as Element).closest('[aria-current]'))
      setTimeout(() => performance.measure('answer', { start: timeStamp }))
    }),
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
  report('100 agents streaming, a click is answered', median(answers), 'ms', '100 ms')
  report('100 agents streaming, the slowest click', Math.max(...answers), 'ms', '100 ms')
})

test('10,000 runs', async ({ page, troupe }) => {
  const workflow = await troupe.importWorkflow({
    troupe: 1,
    name: 'Quick',
    nodes: [{ id: 'out', kind: 'output', value: 1 }],
  })
  const start = () => troupe.api('Runs', 'Start', { workflow, accept: true })
  const running = async () => (await troupe.api<number[] | null>('Runs', 'Find', { status: 'running' })) ?? []
  for (let n = 0; n < 200; n++) await Promise.all(Array.from({ length: 50 }, start))
  await expect.poll(running, { timeout: 120_000 }).toEqual([])
  await firstPage(page, troupe, '10,000 runs', '#/runs', 'tbody a')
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
    await firstPage(page, troupe, name, `#/runs/${id}`, '[aria-label=Timeline] li', '.react-flow__node')
    await goTo(page, 'Inbox')
    report(`${name}, the canvas on a later visit`, await timeTo(page, `#/runs/${id}`, '.react-flow__node'))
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
