import type { Page } from '@playwright/test'
import { card, editorInspector, expectSaved, fill } from './canvas'
import { expect, test, type Troupe } from './fixtures'

const file = { troupe: 1, name: 'Sample', description: 'First', nodes: [{ id: 'end', kind: 'output' }] }
const saves = /\/api\/Workflows\/Save/
const description = (page: Page) => editorInspector(page).getByLabel('Description')
const stored = (troupe: Troupe) => troupe.api('Workflows', 'Get', 'Sample')

test.beforeEach(async ({ page, troupe }) => {
  await troupe.importWorkflow(file)
  await troupe.open('#/workflows/Sample')
  await expect(card(page, 'end')).toBeVisible()
})

/** Makes an edit here while another is saved elsewhere. */
async function collide(page: Page, troupe: Troupe) {
  const { id, revision, document } = await stored(troupe)
  const saveTheirs = async (route) => {
    await troupe.api('Workflows', 'Save', id, revision, { ...document, description: 'Theirs' })
    await route.continue()
  }
  await page.route(saves, saveTheirs, { times: 1 })
  await fill(page, 'Description', 'Mine')
  await expect(page.getByText('changed elsewhere')).toBeVisible()
  expect((await stored(troupe)).document.description).toBe('Theirs')
}

test('a conflict overwrites nothing until a person keeps their own edit', async ({ page, troupe }) => {
  await collide(page, troupe)
  await page.getByRole('button', { name: 'Keep mine' }).click()
  await expectSaved(page)
  expect((await stored(troupe)).document.description).toBe('Mine')
  const { id } = await stored(troupe)
  const [{ revision }] = await troupe.api('Workflows', 'Versions', id)
  expect(await troupe.api('Workflows', 'Version', id, revision)).toMatchObject({ description: 'Theirs' })
})

test('after loading the other side of a conflict, Undo brings one’s own back', async ({ page, troupe }) => {
  await collide(page, troupe)
  await page.getByRole('button', { name: 'Load the other version' }).click()
  await expect(description(page)).toHaveValue('Theirs')
  await page.getByRole('button', { name: 'Undo' }).click()
  await expect.poll(async () => (await stored(troupe)).document.description).toBe('Mine')
})

test('a failed save is visible, keeps a run from starting, and outlasts a reload', async ({ page, troupe, api }) => {
  await page.route(saves, (route) =>
    route.fulfill({ status: 500, json: { code: 'internal', message: 'The disk is full.' } }),
  )
  await fill(page, 'Description', 'Second')
  await expect(page.getByRole('alert').filter({ hasText: 'The disk is full.' })).toBeVisible()
  await page.getByRole('button', { name: 'Run', exact: true }).click()
  await expect(page.getByText('not saved yet').first()).toBeVisible()
  expect((await api('Runs', 'List', {})) ?? []).toEqual([])

  await page.reload()
  await expect(description(page)).toHaveValue('Second')
  await page.unroute(saves)
  await expectSaved(page)
  expect((await stored(troupe)).document.description).toBe('Second')
})

test('a late reply does not overwrite a newer edit', async ({ page, troupe }) => {
  const typeMeanwhile = async (route) => {
    const response = await route.fetch()
    await fill(page, 'Description', 'Third')
    await route.fulfill({ response })
  }
  await page.route(saves, typeMeanwhile, { times: 1 })
  await fill(page, 'Description', 'Second')
  await expect.poll(async () => (await stored(troupe)).document.description).toBe('Third')
  await expectSaved(page)
  await expect(description(page)).toHaveValue('Third')
})

test('a name that is taken is given back, and the other edits are saved', async ({ page, troupe }) => {
  await troupe.importWorkflow({ ...file, name: 'Taken' })
  await page.getByLabel('Workflow name').fill('Taken')
  await fill(page, 'Description', 'Second')
  await expect.poll(async () => (await stored(troupe)).document.description).toBe('Second')
  await expect(page.getByLabel('Workflow name')).toHaveValue('Sample')
})

test('edits to a workflow that was deleted elsewhere can be saved again', async ({ page, troupe, api }) => {
  await api('Workflows', 'Delete', (await stored(troupe)).id)
  await fill(page, 'Description', 'Second')
  await page.getByRole('button', { name: 'Save it again' }).click()
  await expectSaved(page)
  expect((await stored(troupe)).document.description).toBe('Second')
})
