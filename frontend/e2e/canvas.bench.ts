import type { Page } from '@playwright/test'
import { canvas, card, pointIn, type Point } from './canvas'
import { median, meter, report } from './figures'
import { expect, test, type Troupe } from './fixtures'

const kinds = [
  (before: string) => ({ kind: 'agent', prompt: `Improve this draft: {{ nodes.${before} }}` }),
  () => ({ kind: 'code', code: 'return String(input).trim()' }),
  () => ({ kind: 'http', url: 'https://example.com/{{ input }}' }),
]

/** Chains of 25 mixed nodes that all follow one trigger. */
function workflowOf(name: string, size: number, placed: boolean) {
  const nodes = Array.from({ length: size }, (_, i) => {
    const before = `n${i % 25 === 0 ? 0 : i - 1}`
    const position = placed ? { x: (i % 25) * 296, y: Math.floor(i / 25) * 152 } : undefined
    return {
      id: `n${i}`,
      position,
      ...(i === 0 ? { kind: 'trigger' } : { ...kinds[i % 3](before), dependsOn: [before] }),
    }
  })
  return { troupe: 1, name, nodes }
}

const painted = (page: Page) =>
  page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))))

for (const placed of [true, false]) {
  const name = `Open 500 nodes ${placed ? 'with' : 'without'} positions`
  test(name, async ({ page, troupe }) => {
    await troupe.connectModel()
    await troupe.importWorkflow(workflowOf('Large', 500, placed))
    const [waits, works] = [[] as number[], [] as number[]]
    for (let round = 0; round < 5; round++) {
      await page.goto('about:blank')
      const clock = await meter(page)
      await troupe.open('#/workflows/Large')
      await page.waitForFunction(() => document.querySelector('.react-flow__node') && document.querySelector('.wire'))
      await painted(page)
      waits.push(await page.evaluate(() => performance.now()))
      works.push((await clock.spent()).all)
      await clock.stop()
    }
    report(`${name}, from navigation to paint`, median(waits), 'ms', '1.9 s')
    report(`${name}, main thread`, median(works))
  })
}

const FRAMES = 40

/** Moves the pressed pointer once a frame, and prints what the frames cost. */
async function sweep(page: Page, name: string, from: Point, button: 'left' | 'middle') {
  const clock = await meter(page)
  await page.mouse.move(from.x, from.y)
  await page.mouse.down({ button })
  const [costs, wholes] = [[] as number[], [] as number[]]
  for (let frame = 1; frame <= FRAMES; frame++) {
    const before = await clock.spent()
    await page.mouse.move(from.x - frame * 4, from.y - frame * 2)
    await painted(page)
    const after = await clock.spent()
    costs.push(after.script - before.script)
    wholes.push(after.all - before.all)
  }
  await page.mouse.up({ button })
  report(`${name}, script a frame, median`, median(costs), 'ms', '16 ms')
  report(
    `${name}, script a frame, 95th percentile`,
    costs.toSorted((a, b) => a - b)[Math.floor(FRAMES * 0.95) - 1],
    'ms',
    '16 ms',
  )
  report(`${name}, main thread a frame with painting, median`, median(wholes))
  await clock.stop()
}

async function openLarge(page: Page, troupe: Troupe) {
  await troupe.connectModel()
  await troupe.importWorkflow(workflowOf('Large', 1000, true))
  await troupe.open('#/workflows/Large')
  await card(page, 'n0').waitFor()
}

for (const whole of [false, true]) {
  const where = whole ? 'all in sight' : 'at reading size'
  test(`1,000 nodes ${where}`, async ({ page, troupe }) => {
    await openLarge(page, troupe)
    if (whole) {
      await page.keyboard.press('1')
      await expect(page.locator('.react-flow__node')).toHaveCount(1000)
    }
    const dragged = card(page, whole ? 'n515' : 'n77')
    const before = await dragged.getAttribute('style')
    await sweep(page, `Drag among 1,000 nodes ${where}`, await pointIn(dragged), 'left')
    expect(await dragged.getAttribute('style')).not.toBe(before)

    await page.keyboard.press('ControlOrMeta+a')
    await expect(dragged).toHaveClass(/selected/)
    const moved = await dragged.getAttribute('style')
    await sweep(page, `Drag all of 1,000 nodes ${where}`, await pointIn(dragged), 'left')
    await expect(dragged).not.toHaveAttribute('style', moved!)

    const viewport = page.locator('.react-flow__viewport')
    const view = await viewport.getAttribute('style')
    await sweep(page, `Pan over 1,000 nodes ${where}`, await pointIn(canvas(page)), 'middle')
    expect(await viewport.getAttribute('style')).not.toBe(view)
  })
}
