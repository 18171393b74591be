import type { Page } from '@playwright/test'
import {
  canvas,
  card,
  choose,
  drag,
  dragFromPalette,
  editorInspector,
  exit,
  expectSaved,
  fill,
  fit,
  gripOf,
  hold,
  openSample,
  pointIn,
  select,
  stored,
  wire,
  wireOf,
} from './canvas'
import { expect, expectAccessible, test, type Troupe } from './fixtures'
import { finishRun } from './runs'

const chain = [
  { id: 'load', kind: 'code', code: 'return { city: "Oslo", load: 2 }', position: { x: 0, y: 0 } },
  { id: 'show', kind: 'output', dependsOn: ['load'], value: 'load: {{ nodes.load.city }}', position: { x: 360, y: 0 } },
]

const open = (page: Page, troupe: Troupe, nodes: object[] = chain) => openSample(page, troupe, nodes)

async function runOnce({ api }: Troupe) {
  const id = await api('Runs', 'Start', { workflow: 'Sample', accept: true })
  await expect.poll(async () => (await api('Runs', 'Get', id)).status).toBe('succeeded')
}

test('a nested loop with a branch and an approval is built by mouse, and runs', async ({ page, troupe, api }) => {
  await page.setViewportSize({ width: 1800, height: 1000 })
  await api('Workflows', 'Create', 'Nested', '')
  await troupe.open('#/workflows/Nested')
  await dragFromPalette(page, 'Loop', await pointIn(canvas(page), 0.2, 0.2))
  await fill(page, 'Items', '[[1, 20], [3]]')
  await dragFromPalette(page, 'Loop', await pointIn(card(page, 'loop'), 0.5, 0.7))
  await fill(page, 'Items', 'item')
  await dragFromPalette(page, 'If', await pointIn(card(page, 'loop2'), 0.5, 0.7))
  await fill(page, 'Condition', 'item > 10')
  await dragFromPalette(page, 'Approval', await pointIn(card(page, 'loop2'), 0.95, 0.5))
  await fill(page, 'Message', 'Is {{ item }} too many?')
  await wire(page, 'if.true', 'approval')
  await exit(page, 'approval.approved').click()
  await page.getByRole('option', { name: /^Output/ }).click()
  await fit(page)
  await wire(page, 'if.false', 'output')
  await expectSaved(page)

  const before = await card(page, 'if').boundingBox()
  await page.getByRole('button', { name: 'Run', exact: true }).click()
  await expect(card(page, 'approval').getByRole('img', { name: 'Waiting' })).toBeVisible()
  expect(await card(page, 'if').boundingBox()).toEqual(before)
  await expect(card(page, 'loop2')).toContainText('Round 2')
  await expect(wireOf(page, 'if.true', 'approval')).toHaveAttribute('data-look', 'taken')
  await expect(wireOf(page, 'if.false', 'output')).toHaveAttribute('data-look', 'dead')

  await select(page, 'approval')
  await page.getByRole('button', { name: 'Approve', exact: true }).first().click()
  await expect(card(page, 'loop')).toContainText('2 of 2 done')
  const [{ id }] = await api('Runs', 'List', {})
  await expect.poll(async () => (await api('Runs', 'Get', id)).output).toEqual([[1, 20], [3]])
})

test('nodes are dragged into a loop and out again', async ({ page, troupe }) => {
  const body = [{ id: 'inner', kind: 'code', code: 'return item' }]
  await open(page, troupe, [...chain, { id: 'each', kind: 'loop', count: 2, body, position: { x: 0, y: 180 } }])
  const inside = async () => (await stored(troupe)).nodes.at(-1).body?.map(({ id }) => id)

  await drag(page, await gripOf(page, 'show'), await pointIn(card(page, 'each'), 0.93, 0.5))
  await expect.poll(inside).toEqual(['inner', 'show'])
  await expect(wireOf(page, 'load', 'show')).not.toBeAttached()
  await expect(page.getByText('Wires cannot cross a loop’s wall').first()).toBeVisible()

  await fit(page)
  await drag(page, await gripOf(page, 'inner'), await pointIn(canvas(page), 0.6, 0.15))
  await expect.poll(async () => (await stored(troupe)).nodes.map(({ id }) => id)).toEqual(['load', 'each', 'inner'])
})

test('a wire that would make a cycle is refused while it is dragged', async ({ page, troupe }) => {
  await open(page, troupe)
  await hold(page, await pointIn(exit(page, 'show')), await pointIn(card(page, 'load')))
  await expect(page.getByText('That would make a cycle')).toBeVisible()
  await page.mouse.up()
  await expect(page.getByRole('button', { name: 'Undo' })).toBeDisabled()
})

test('a node is inserted on a wire, and added where a wire is let go', async ({ page, troupe }) => {
  await open(page, troupe)
  const middle = await pointIn(card(page, 'load').locator('.source'))
  await page.mouse.move(middle.x + 30, middle.y)
  await page.getByRole('button', { name: 'Insert a node' }).click()
  await page.keyboard.type('remem')
  await page.keyboard.press('Enter')
  await fit(page)
  await drag(page, await pointIn(exit(page, 'load')), await pointIn(canvas(page), 0.5, 0.85))
  await page.getByRole('option', { name: /^Ask/ }).click()
  await expectSaved(page)
  const needs = Object.fromEntries((await stored(troupe)).nodes.map(({ id, dependsOn }) => [id, dependsOn]))
  expect(needs).toEqual({ load: undefined, remember: ['load'], show: ['remember'], ask: ['load'] })
})

test('moving, typing and deleting are each undone and redone as one step', async ({ page, troupe }) => {
  await open(page, troupe)
  const original = await stored(troupe)
  const grip = await gripOf(page, 'load')
  await drag(page, grip, { x: grip.x, y: grip.y + 160 })
  await select(page, 'show')
  await editorInspector(page).getByLabel('Title').pressSequentially('The end')
  await select(page, 'load')
  await page.keyboard.press('Delete')
  await expect(card(page, 'load')).toBeHidden()
  await expectSaved(page)
  const edited = await stored(troupe)
  expect(edited.nodes).toEqual([{ ...chain[1], dependsOn: undefined, title: 'The end' }])

  await page.keyboard.press('ControlOrMeta+z')
  await expect(wireOf(page, 'load', 'show')).toBeAttached()
  await page.getByRole('button', { name: 'Undo' }).click({ clickCount: 2 })
  await expect(page.getByRole('button', { name: 'Undo' })).toBeDisabled()
  await expect.poll(() => stored(troupe)).toEqual(original)
  for (let step = 0; step < 3; step++) await page.keyboard.press('ControlOrMeta+Shift+z')
  await expect.poll(() => stored(troupe)).toEqual(edited)
})

test('renaming a node updates exactly its references, and a taken id is refused', async ({ page, troupe }) => {
  await open(page, troupe)
  await select(page, 'load')
  await fill(page, 'Id', 'show')
  await page.keyboard.press('Enter')
  await expect(editorInspector(page).getByLabel('Id', { exact: true })).toHaveAttribute('aria-invalid', 'true')
  await fill(page, 'Id', 'place')
  await page.keyboard.press('Enter')
  await expect(card(page, 'place')).toHaveClass(/selected/)
  await expectSaved(page)
  expect((await stored(troupe)).nodes).toEqual([
    { ...chain[0], id: 'place' },
    { ...chain[1], dependsOn: ['place'], value: 'load: {{ nodes.place.city }}' },
  ])
})

test('copies get ids of their own, and refer to each other', async ({ page, troupe }) => {
  await open(page, troupe)
  await select(page, 'load')
  await page.keyboard.down('Shift')
  await drag(page, await pointIn(canvas(page), 0.08, 0.2), await pointIn(canvas(page), 0.93, 0.8))
  await page.keyboard.up('Shift')
  await editorInspector(page).getByRole('button', { name: 'Duplicate' }).click()
  await expect(wireOf(page, 'load2', 'show2')).toBeAttached()
  await expect(card(page, 'load2')).toContainText('Load 2')
  await expectSaved(page)
  expect((await stored(troupe)).nodes.map(({ value }) => value)).toEqual([
    undefined,
    chain[1].value,
    undefined,
    'load: {{ nodes.load2.city }}',
  ])
})

test('an agent gets a role, a reviewer, checks and a schema, and its problems show where they lie', async ({
  page,
  troupe,
  api,
}) => {
  await troupe.connectModel()
  await api('Roles', 'Save', '', { name: 'poet', color: '#aa3377', model: 'mock/large' })
  await api('Roles', 'Save', '', { name: 'judge' })
  await open(page, troupe)
  await dragFromPalette(page, 'poet', await pointIn(canvas(page), 0.5, 0.15))
  const inspector = editorInspector(page)
  await expect(card(page, 'poet').getByRole('img', { name: /Problem: It needs a task/ })).toBeVisible()
  await expect(inspector.getByRole('textbox', { name: 'Task' })).toHaveAttribute('aria-invalid', 'true')
  await expectAccessible(page)

  await fill(page, 'Task', 'Write a verse.')
  await choose(page, 'Reviewer', 'judge')
  await inspector.getByRole('button', { name: 'Add a criterion' }).click()
  await page.keyboard.type('It rhymes')
  await inspector.getByRole('switch', { name: 'Findings must be reproducible' }).click()
  await inspector.getByRole('button', { name: 'Checks' }).click()
  await inspector.getByRole('button', { name: 'Add a check' }).click()
  await page.keyboard.type('true')
  await inspector.getByRole('button', { name: 'Add a pattern' }).click()
  await page.keyboard.type('*.md')
  await inspector.getByRole('button', { name: 'Rework' }).click()
  await fill(page, 'Times sent back', '0')
  await choose(page, 'After that', 'Fail')
  await inspector.getByRole('button', { name: 'Structured output' }).click()
  await fill(page, 'JSON Schema', '{"type": ')
  await expect(inspector.getByText('This is not JSON yet')).toBeVisible()
  await fill(page, 'JSON Schema', '{"type": "string"}')
  await expectSaved(page)

  await expect(page.getByRole('button', { name: /problem/ })).toBeHidden()
  await expect(card(page, 'poet')).toContainText(/poet.*large.*Write a verse.*judge.*1 check/)
  expect((await stored(troupe)).nodes.at(-1)).toMatchObject({
    review: { role: 'judge', criteria: ['It rhymes'], reproduce: true },
    checks: [{ run: 'true' }],
    protect: ['*.md'],
    maxRework: 0,
    onExhausted: 'fail',
    schema: { type: 'string' },
  })
})

test('“Its runs” lists this workflow’s runs alone', async ({ page, troupe }) => {
  await open(page, troupe)
  await runOnce(troupe)
  await finishRun(troupe, await troupe.importWorkflow({ troupe: 1, name: 'Other', nodes: chain }))
  await page.locator('main header').getByRole('button', { name: 'More' }).click()
  await page.getByRole('menuitem', { name: 'Its runs' }).click()
  await expect(page.locator('tbody tr').getByRole('link')).toHaveText(['Sample'])
  await page.getByRole('button', { name: 'Clear' }).click()
  await expect(page.locator('tbody tr').getByRole('link')).toHaveText(['Other', 'Sample'])
})

test('completion offers the values of the last run', async ({ page, troupe }) => {
  await open(page, troupe)
  await runOnce(troupe)
  await select(page, 'show')
  await fill(page, 'Value', '')
  await page.keyboard.type('{{ nodes.load.ci')
  await page.getByRole('option', { name: /city.*Oslo/ }).click()
  await expect.poll(async () => (await stored(troupe)).nodes[1].value).toBe('{{ nodes.load.city }}')
})

test('with nothing selected, the inspector edits the workflow and resets what it remembers', async ({
  page,
  troupe,
  api,
}) => {
  await open(page, troupe, [{ id: 'keep', kind: 'remember', key: 'seen', value: 'a headline' }])
  await runOnce(troupe)
  const inspector = editorInspector(page)
  await inspector.getByRole('button', { name: 'Add an input' }).click()
  await page.keyboard.type('pages')
  await choose(page, 'Type', 'Number')
  await inspector.getByRole('checkbox', { name: 'Required' }).click()
  await fill(page, 'Default', '12')
  await inspector.getByRole('button', { name: 'Limits' }).click()
  await fill(page, 'Tokens', '5000')
  await inspector.getByRole('button', { name: 'Choose a folder' }).click()
  await page.getByRole('dialog').getByLabel('Path').fill(troupe.folder)
  await page.keyboard.press('Enter')
  await expect(inspector.getByRole('button', { name: troupe.folder })).toBeVisible()
  await inspector.getByRole('button', { name: 'What it remembers' }).click()
  await expect(inspector.getByText('a headline')).toBeVisible()
  await expectAccessible(page)
  await inspector.getByRole('button', { name: 'Forget', exact: true }).click()
  await page.getByRole('alertdialog').getByRole('button', { name: 'Forget' }).click()
  await expect(inspector.getByText('a headline')).toBeHidden()

  await page.getByLabel('Workflow name').fill('Renamed')
  await page.keyboard.press('Enter')
  await expectSaved(page)
  await page.reload()
  await expect(page.getByLabel('Workflow name')).toHaveValue('Renamed')
  const { id, document } = await api('Workflows', 'Get', 'Renamed')
  expect(document).toMatchObject({ inputs: [{ name: 'pages', type: 'number', default: 12 }], limits: { tokens: 5000 } })
  expect((await api('Workflows', 'State', id)) ?? []).toEqual([])
})

test('headers, a JSON body, cases, a call’s inputs and an own role are edited', async ({ page, troupe }) => {
  await troupe.importWorkflow({ troupe: 1, name: 'Callee', inputs: { pages: { type: 'number' } }, nodes: chain })
  await open(page, troupe, [
    { id: 'route', kind: 'switch', select: 'input', cases: ['red'] },
    { id: 'post', kind: 'http', dependsOn: ['route.red'], url: '{{ input }}' },
    { id: 'call', kind: 'workflow', dependsOn: ['route.default'], workflow: 'Callee' },
  ])
  const inspector = editorInspector(page)
  await inspector.getByRole('button', { name: 'Its own roles' }).click()
  await inspector.getByRole('button', { name: 'Add a role' }).click()
  await page.getByRole('menuitem', { name: 'A new role' }).click()
  await page.getByRole('dialog').getByLabel('Name', { exact: true }).fill('scout')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('region', { name: 'Palette' })).toContainText('scout')

  await select(page, 'route')
  await fill(page, 'Case 1', 'urgent')
  await select(page, 'post')
  await inspector.getByRole('button', { name: 'Add a header' }).click()
  await page.keyboard.type('Accept')
  await fill(page, 'Value', 'text/plain')
  await inspector.getByRole('button', { name: 'Write as JSON' }).click()
  await inspector.getByRole('textbox', { name: 'Body' }).pressSequentially('{"size": 123, "tags": ["a"]}')
  await select(page, 'call')
  await fill(page, 'pages', '7')
  await expectSaved(page)
  expect(await stored(troupe)).toMatchObject({
    roles: [{ name: 'scout' }],
    nodes: [
      { cases: ['urgent'] },
      { dependsOn: ['route.urgent'], headers: { Accept: 'text/plain' }, requestBody: { size: 123, tags: ['a'] } },
      { with: { pages: 7 } },
    ],
  })
})
