import {
  canvas,
  card,
  drag,
  dragFromPalette,
  exit,
  gripOf,
  hold,
  needsOf,
  openSample,
  pointIn,
  select,
  selectedIds,
  stored,
  wireOf,
} from './canvas'
import { expect, expectAccessible, test } from './fixtures'

const code = (id: string, x: number, y: number, ...dependsOn: string[]) => ({
  id,
  kind: 'code',
  code: `return "${id}"`,
  dependsOn,
  position: { x, y },
})
const positions = async (troupe) =>
  Object.fromEntries((await stored(troupe)).nodes.map(({ id, position }) => [id, [position.x, position.y]]))

test.use({ viewport: { width: 1700, height: 900 } })

test('a node dragged onto a wire goes into the chain, and deleting it heals the chain', async ({ page, troupe }) => {
  const check = { id: 'check', kind: 'if', condition: 'true', position: { x: 0, y: 0 } }
  await openSample(page, troupe, [check, code('last', 400, 72, 'check.true'), code('spare', 200, 320)])
  const port = await pointIn(exit(page, 'check.true'))
  await hold(page, await pointIn(card(page, 'spare')), { x: port.x + 70, y: port.y })
  await expect(wireOf(page, 'check.true', 'last')).toHaveAttribute('data-look', 'landing')
  await page.mouse.up()
  await expect.poll(() => needsOf(troupe)).toEqual({ spare: ['check.true'], last: ['spare'] })
  expect(await positions(troupe)).toMatchObject({ spare: [296, expect.any(Number)], last: [592, 72] })

  await select(page, 'spare')
  await page.keyboard.press('Delete')
  await expect.poll(() => needsOf(troupe)).toEqual({ last: ['check.true'] })
})

test('a kind dragged from the palette onto a wire goes into the chain', async ({ page, troupe }) => {
  await openSample(page, troupe, [code('first', 0, 0), code('last', 400, 0, 'first')])
  const port = await pointIn(exit(page, 'first'))
  const entry = page.getByRole('region', { name: 'Palette' }).getByRole('button', { name: 'Remember' })
  await drag(page, await pointIn(entry), { x: port.x + 70, y: port.y + 10 })
  await expect.poll(() => needsOf(troupe)).toEqual({ remember: ['first'], last: ['remember'] })
})

test('a double-click adds a node at that place', async ({ page, troupe }) => {
  await openSample(page, troupe, [code('first', 0, 0)])
  const at = await pointIn(canvas(page), 0.3, 0.2)
  await page.mouse.dblclick(at.x, at.y)
  await page.getByRole('option', { name: /^Ask/ }).click()
  expect(Math.abs((await pointIn(card(page, 'ask'))).x - at.x)).toBeLessThan(8)
})

test('a box selects what it touches, which is then aligned and distributed', async ({ page, troupe }) => {
  await openSample(page, troupe, [code('a', 0, 0), code('b', 40, 136), code('c', 96, 400), code('d', 500, 0)])
  const corner = await gripOf(page, 'a')
  await drag(page, { x: corner.x - 80, y: corner.y - 40 }, await pointIn(card(page, 'b')))
  await expect.poll(() => selectedIds(page)).toEqual(['a', 'b'])
  await page.keyboard.down('Shift')
  await drag(page, await pointIn(card(page, 'c'), 1.3, 1.3), await pointIn(card(page, 'c')))
  await page.keyboard.up('Shift')
  await expect.poll(() => selectedIds(page)).toEqual(['a', 'b', 'c'])
  await expectAccessible(page)
  await page.getByRole('button', { name: 'Align right' }).click()
  await page.keyboard.press('Alt+Shift+V')
  await expect.poll(() => positions(troupe)).toEqual({ a: [96, 0], b: [96, 200], c: [96, 400], d: [500, 0] })

  const grip = await gripOf(page, 'b')
  await drag(page, grip, { x: grip.x - 98, y: grip.y })
  await expect.poll(() => positions(troupe)).toEqual({ a: [0, 0], b: [0, 200], c: [0, 400], d: [500, 0] })
})

test('a dragged card lines up with a neighbour, and otherwise with the grid', async ({ page, troupe }) => {
  await openSample(page, troupe, [code('still', 3, 0), code('moved', 403, 301)])
  const grip = await gripOf(page, 'moved')
  await hold(page, grip, { x: grip.x - 395, y: grip.y })
  await expect(page.locator('.guide')).toHaveCount(1)
  await page.mouse.up()
  await expect.poll(async () => (await positions(troupe)).moved[0]).toBe(3)
  expect((await positions(troupe)).moved[1] % 8).toBe(0)
})

test('a selected loop is dragged by a node inside it', async ({ page, troupe }) => {
  const loop = { id: 'each', kind: 'loop', count: 2, position: { x: 0, y: 0 }, body: [code('inner', 24, 88)] }
  await openSample(page, troupe, [loop])
  await select(page, 'each')
  await card(page, 'inner').click({ modifiers: ['Control'] })
  const grip = await gripOf(page, 'inner')
  await drag(page, grip, { x: grip.x + 82, y: grip.y + 2 })
  await expect.poll(() => positions(troupe)).toEqual({ each: [80, 0] })
})

test('tidying, the zoom keys and the minimap', async ({ page, troupe }) => {
  await openSample(page, troupe, [code('b', 0, 300, 'a'), code('a', 500, 0)])
  await page.getByRole('button', { name: 'Tidy up' }).click()
  await expect.poll(() => positions(troupe)).toEqual({ a: [0, 0], b: [296, 0] })
  await page.keyboard.press('-')
  await expect(canvas(page).getByText('83%')).toBeVisible()
  await page.keyboard.press('0')
  await expect(canvas(page).getByText('100%')).toBeVisible()
  await page.mouse.move(700, 200)
  await page.mouse.wheel(0, 2000)
  await expect(card(page, 'a')).not.toBeInViewport()
  await page.keyboard.press('Shift+1')
  await expect(card(page, 'a')).toBeInViewport()
  await page.keyboard.press('m')
  await page.reload()
  await expect(page.getByRole('img', { name: 'Minimap' })).toBeVisible()
})

test('a node is found by its prompt, inside a loop and far out of sight', async ({ page, troupe }) => {
  const body = [{ id: 'judge', kind: 'agent', role: 'critic', prompt: 'Rate each haiku for its season word.' }]
  const filler = Array.from({ length: 120 }, (_, i) => code(`step${i}`, 0, i * 128))
  await openSample(page, troupe, [...filler, { id: 'each', kind: 'loop', count: 2, body, position: { x: 9000, y: 0 } }])
  await page.keyboard.press('ControlOrMeta+f')
  await page.keyboard.type('critic SEASON')
  await expect(page.getByRole('option')).toHaveText([/Judge.*season word/])
  await expectAccessible(page)
  await page.keyboard.press('Enter')
  await expect(card(page, 'judge')).toBeInViewport({ ratio: 1 })
  expect(await selectedIds(page)).toEqual(['judge'])
})

test('a node disabled from its menu hands its input on, and a branch cannot be', async ({ page, troupe, api }) => {
  const check = { id: 'check', kind: 'if', condition: 'true', dependsOn: ['first'], position: { x: 0, y: 200 } }
  await openSample(page, troupe, [code('first', 0, 0), check, code('last', 400, 0, 'check.true')])
  await card(page, 'last').click({ button: 'right' })
  await page.getByRole('menuitem', { name: 'Disable' }).click()
  await expect(card(page, 'last')).toContainText('Disabled')
  await expectAccessible(page)
  await card(page, 'check').click({ button: 'right' })
  await expect(page.getByRole('menuitem', { name: /^(Disable|Delete)/ })).toHaveText([/^Delete/])
  await page.keyboard.press('Escape')
  await select(page, 'check')
  await page.keyboard.press('d')
  await expect(page.getByText('cannot be disabled').first()).toBeVisible()
  await expect
    .poll(async () => (await stored(troupe)).nodes.map((node) => node.disabled))
    .toEqual([undefined, undefined, true])
  const id = await api('Runs', 'Start', { workflow: 'Sample', accept: true })
  await expect.poll(async () => (await api('Runs', 'Get', id)).output).toBe('first')
})

test('a workflow is built, wired and moved by keyboard alone', async ({ page, troupe }) => {
  await openSample(page, troupe, [])
  const keys = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key)
  }
  const pick = async (key: string, text: string) => {
    await expect(canvas(page)).toBeFocused()
    await keys(key)
    await expect(page.getByRole('dialog').getByRole('combobox')).toBeFocused()
    await page.keyboard.type(text)
    await keys('Enter')
  }
  await pick('Tab', 'if')
  await pick('Tab', 'code')
  await pick('Tab', 'output')
  await keys('ControlOrMeta+ArrowLeft', 'ControlOrMeta+ArrowLeft')
  expect(await selectedIds(page)).toEqual(['if'])
  await pick('c', 'false')
  await expect(page.getByRole('option', { name: /^Output/ })).toBeVisible()
  await page.keyboard.type('output')
  await keys('Enter')
  await expect.poll(() => needsOf(troupe)).toEqual({ code: ['if.true'], output: ['code', 'if.false'] })

  await keys('w')
  await pick('Tab', 'ask')
  await keys('F2')
  await page.keyboard.type('Why')
  await keys('Escape', 'ControlOrMeta+ArrowRight', 'w', 'Delete')
  await expect.poll(() => needsOf(troupe)).toEqual({ ask: ['if.true'], code: ['ask'], output: ['if.false'] })
  await expect(card(page, 'ask')).toContainText('Why')

  await pick('ControlOrMeta+f', 'output')
  const [x, y] = (await positions(troupe)).output
  await keys('ArrowRight', 'Shift+ArrowDown')
  await expect.poll(async () => (await positions(troupe)).output).toEqual([x + 8, y + 40])
  await keys('c')
  await expect(page.getByRole('option', { name: /^If.*cycle/ })).toBeDisabled()
})

test('Tab never holds the focus on the canvas', async ({ page, troupe }) => {
  await openSample(page, troupe, [code('first', 0, 0)])
  await expect(canvas(page)).toBeFocused()
  await page.keyboard.press('Tab')
  await expect(page.getByRole('combobox', { name: 'Add a node' })).toBeFocused()
  await page.keyboard.press('Tab')
  await expect(page.getByRole('button', { name: 'Zoom out' })).toBeFocused()
  await page.keyboard.press('Shift+Tab')
  await expect(canvas(page)).toBeFocused()
  await page.keyboard.press('Shift+Tab')
  await expect(page.getByRole('region', { name: 'Palette' }).getByRole('button').first()).toBeFocused()
})

test('a join goes on reading a wire that a node is put on, or taken from', async ({ page, troupe }) => {
  const join = { ...code('join', 500, 0), dependsOn: ['first', 'other'], code: 'return input.first + input.other' }
  await openSample(page, troupe, [code('first', 0, 0), code('other', 0, 200), join])
  const joined = async () => (await stored(troupe)).nodes.find(({ id }) => id === 'join').code
  const port = await pointIn(exit(page, 'first'))
  await dragFromPalette(page, 'Remember', { x: port.x + 70, y: port.y })
  await expect.poll(joined).toBe('return input.remember + input.other')
  await select(page, 'remember')
  await page.keyboard.press('Delete')
  await expect.poll(joined).toBe(join.code)
  await select(page, 'other')
  await page.keyboard.press('Delete')
  await expect.poll(joined).toBe('return nodes.first + nodes.other')
  await page.keyboard.press('ControlOrMeta+z')
  await expect(card(page, 'other')).toBeVisible()
  await expect.poll(joined).toBe(join.code)
})
