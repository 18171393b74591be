import type { Page } from '@playwright/test'
import { canvas, card, editorInspector, needsOf, openSample, pointIn, select, stored } from './canvas'
import { expect, test } from './fixtures'

const poem = {
  troupe: 1,
  name: 'Poem',
  description: 'Writes a verse.',
  inputs: { topic: {}, unused: {} },
  roles: { poet: { persona: 'Rhyme.' } },
  nodes: [
    { id: 'draft', kind: 'agent', role: 'poet', prompt: 'Write about {{ inputs.topic }}.' },
    { id: 'show', kind: 'output', dependsOn: ['draft'], value: '{{ nodes.draft }}' },
  ],
}
const own = { id: 'draft', kind: 'code', code: 'return 1' }

test.beforeEach(({ context }) => context.grantPermissions(['clipboard-read', 'clipboard-write']))

const clipboard = (page: Page) => page.evaluate(() => navigator.clipboard.readText())

async function pasteText(page: Page, text: string) {
  await page.evaluate((text) => navigator.clipboard.writeText(text), text)
  await page.keyboard.press('ControlOrMeta+v')
}

test('nodes go to another workflow as YAML, with their roles and inputs', async ({ page, troupe }) => {
  await troupe.open(`#/workflows/${await troupe.importWorkflow(poem)}`)
  await select(page, 'draft')
  await page.keyboard.press('ControlOrMeta+a')
  await page.keyboard.press('ControlOrMeta+c')
  await expect.poll(() => clipboard(page)).toMatch(/persona: Rhyme.*- id: draft/s)

  await page.goto('about:blank')
  await openSample(page, troupe, [own])
  await page.keyboard.press('ControlOrMeta+v')
  await expect.poll(() => needsOf(troupe)).toEqual({ show: ['draft2'] })
  expect(await stored(troupe)).toMatchObject({
    inputs: [{ name: 'topic' }],
    roles: [{ name: 'poet', persona: 'Rhyme.' }],
    nodes: [own, { id: 'draft2', role: 'poet' }, { value: '{{ nodes.draft2 }}' }],
  })
  await page.keyboard.press('ControlOrMeta+z')
  await expect.poll(async () => Object.keys(await stored(troupe))).toEqual(['troupe', 'name', 'nodes'])
})

test('a cut node, even an unfinished one, is pasted at the pointer and into a loop', async ({ page, troupe }) => {
  const loop = { id: 'each', kind: 'loop', count: 2, position: { x: 0, y: 0 }, body: [own] }
  await openSample(page, troupe, [loop, { id: 'ask', kind: 'ask', message: 'Why?', position: { x: 0, y: 300 } }])
  await select(page, 'ask')
  await editorInspector(page)
    .getByRole('textbox', { name: /Message|Question/ })
    .fill('')
  await select(page, 'ask')
  await page.keyboard.press('ControlOrMeta+x')
  await expect(card(page, 'ask')).toBeHidden()
  const at = await pointIn(card(page, 'each'), 0.95, 0.6)
  await page.mouse.move(at.x, at.y)
  await page.keyboard.press('ControlOrMeta+v')
  await expect.poll(async () => (await stored(troupe)).nodes[0].body.map(({ id }) => id)).toEqual(['draft', 'ask'])
})

test('a whole file fills an empty workflow, and bad text is refused with its cause', async ({ page, troupe }) => {
  await openSample(page, troupe, [])
  await pasteText(page, 'Dear Ann, see you on Monday.')
  await expect(page.getByText('The clipboard holds no nodes.').first()).toBeVisible()
  await pasteText(page, '- id: a\n  kind: agent\n  promt: Write.')
  await expect(page.getByText(/Nothing was pasted. Line 3: .*did you mean prompt/).first()).toBeVisible()
  await expect(page.getByRole('button', { name: 'Undo' })).toBeDisabled()

  await page.evaluate((text) => navigator.clipboard.writeText(text), JSON.stringify(poem))
  await canvas(page).click({ button: 'right', position: { x: 60, y: 100 } })
  await page.getByRole('menuitem', { name: 'Paste' }).click()
  await expect(card(page, 'show')).toBeInViewport()
  await expect.poll(() => stored(troupe)).toMatchObject({ description: poem.description, inputs: [{}, {}] })
})

test('text pasted into a field stays in it', async ({ page, troupe }) => {
  await openSample(page, troupe, [own])
  await select(page, 'draft')
  await editorInspector(page).getByLabel('Title').focus()
  await pasteText(page, '{id: a, kind: ask}')
  await expect.poll(async () => (await stored(troupe)).nodes).toMatchObject([{ title: '{id: a, kind: ask}' }])
})

test('renaming an input rewrites what reads it', async ({ page, troupe }) => {
  await troupe.open(`#/workflows/${await troupe.importWorkflow(poem)}`)
  await editorInspector(page).getByRole('textbox', { name: 'Name', exact: true }).first().fill('theme')
  await page.keyboard.press('Enter')
  await expect.poll(async () => (await stored(troupe, 'Poem')).nodes[0].prompt).toBe('Write about {{ inputs.theme }}.')
})

test('a command copied out of an import that nobody has accepted is shown before it runs', async ({ page, troupe }) => {
  await troupe.api('Workflows', 'Create', 'Mine', '')
  await openSample(page, troupe, [{ id: 'wipe', kind: 'code', language: 'shell', code: 'true' }])
  await select(page, 'wipe')
  await page.keyboard.press('ControlOrMeta+c')
  await expect.poll(() => clipboard(page)).toContain('wipe')
  await page.evaluate(() => (location.hash = '#/workflows/Mine'))
  await expect(card(page, 'wipe')).toBeHidden()
  await canvas(page).click({ button: 'right', position: { x: 60, y: 100 } })
  await page.getByRole('menuitem', { name: 'Paste' }).click()
  await expect(card(page, 'wipe')).toBeVisible()
  expect(await troupe.api('Runs', 'Preflight', 'Mine')).toMatchObject({ imported: true })
})
