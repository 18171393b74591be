import { canvas, card, choose, drag, needsOf, openSample, pointIn, select, wireOf } from './canvas'
import { expect, hang, test } from './fixtures'
import { button } from './runs'

const code = (id: string, x: number, y: number, ...dependsOn: string[]) => ({
  id,
  kind: 'code',
  code: 'return 1',
  dependsOn,
  position: { x, y },
})

test.use({ viewport: { width: 1500, height: 900 } })

test('a wire’s end is dragged to another node, and stays if it is let go elsewhere', async ({ page, troupe }) => {
  await openSample(page, troupe, [code('a', 0, 0), code('b', 400, 0, 'a'), code('c', 400, 200)])
  const endAt = async (id: string) => {
    const { x, y } = await pointIn(card(page, id).locator('.target'))
    return { x: x - 18, y }
  }
  await drag(page, await endAt('b'), await pointIn(card(page, 'c')))
  await expect.poll(() => needsOf(troupe)).toEqual({ c: ['a'] })

  await drag(page, await endAt('c'), await pointIn(canvas(page), 0.5, 0.9))
  await expect(wireOf(page, 'a', 'c')).toBeAttached()
  await expect(page.getByRole('dialog')).toHaveCount(0)

  await page.keyboard.press('ControlOrMeta+z')
  await expect.poll(() => needsOf(troupe)).toEqual({ b: ['a'] })
})

test('keys do not reach the canvas after a click beside a form', async ({ page, troupe }) => {
  await openSample(page, troupe, [{ id: 'nightly', kind: 'schedule', cron: '0 2 * * *' }, code('a', 400, 0, 'nightly')])
  await select(page, 'nightly')
  await button(page, 'Times, inputs and budget…').click()
  await expect(page.getByRole('dialog')).toBeVisible()
  await page.mouse.click(20, 700)
  await page.keyboard.press('Delete')
  await button(page.getByRole('dialog'), 'Cancel').click()
  await expect(card(page, 'nightly')).toBeVisible()
})

test('a new code node’s code follows its language, and written code stays', async ({ page, troupe }) => {
  await openSample(page, troupe, [{ ...code('fresh', 0, 0), code: 'return input' }, code('written', 400, 0)])
  for (const [id, text] of Object.entries({ fresh: 'cat', written: 'return 1' })) {
    await select(page, id)
    await choose(page, 'Language', 'Shell')
    await expect(card(page, id)).toContainText(text)
  }
})

test('a run’s canvas goes to the step at work', async ({ page, troupe, model }) => {
  model.script = () => hang('Thinking')
  await troupe.connectModel()
  const far = { id: 'far', kind: 'agent', prompt: 'Think.', dependsOn: ['near'], position: { x: 5000, y: 0 } }
  const workflow = await troupe.importWorkflow({ troupe: 1, name: 'Wide', nodes: [code('near', 0, 0), far] })
  await troupe.open(`#/runs/${await troupe.api('Runs', 'Start', { workflow, accept: true })}`)
  await expect(card(page, 'far')).toBeInViewport({ ratio: 0.99 })
})
