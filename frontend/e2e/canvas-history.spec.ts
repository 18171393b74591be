import type { Page } from '@playwright/test'
import { card, expectSaved, fill } from './canvas'
import { expect, expectAccessible, test, type Troupe } from './fixtures'

const at = (column: number, row = 0) => ({ x: column * 320, y: row * 200 })
const count = { id: 'count', kind: 'code', code: 'return 1', position: at(0) }
const first = {
  troupe: 1,
  name: 'Sample',
  description: 'First',
  nodes: [count, { id: 'old', kind: 'output', dependsOn: ['count'], position: at(1) }],
}
const second = {
  ...first,
  nodes: [
    { ...count, code: 'return 2' },
    { id: 'fresh', kind: 'output', dependsOn: ['count'], position: at(1) },
  ],
}
const history = (page: Page) => page.getByRole('dialog', { name: 'Version history' })
const stored = async (troupe: Troupe) => (await troupe.api('Workflows', 'Get', 'Sample')).document

async function openHistory(page: Page) {
  await page.locator('main header').first().getByRole('button', { name: 'More' }).click()
  await page.getByRole('menuitem', { name: 'Version history' }).click()
}

test.beforeEach(async ({ page, troupe }) => {
  await troupe.importWorkflow(first)
  await troupe.open('#/workflows/Sample')
  await expect(card(page, 'old')).toBeVisible()
})

test('what an import changed is drawn, listed and shown as text', async ({ page, troupe }) => {
  await troupe.importWorkflow(second)
  await expect(card(page, 'fresh')).toBeVisible()
  await openHistory(page)
  const dialog = history(page)
  await expect(dialog.getByRole('radio')).toHaveText([/Before an import/])
  const drawn = (id: string) => dialog.getByTestId(`rf__node-${id}`)
  await expect(drawn('count')).toContainText('Changed')
  await expect(drawn('fresh')).toContainText('Added')
  await expect(drawn('old')).toContainText('Removed')
  const [fresh, old] = [(await drawn('fresh').boundingBox())!, (await drawn('old').boundingBox())!]
  expect(old.y).toBeGreaterThan(fresh.y + fresh.height)
  await expect(dialog.getByTestId('rf__edge-old<count')).toHaveText('Removed')
  await expect(dialog.getByTestId('rf__edge-fresh<count')).toHaveText('Added')
  await expect(dialog.getByRole('definition')).toHaveText(['Beforereturn 1', 'Afterreturn 2'])
  await expectAccessible(page)

  await dialog.getByRole('tab', { name: 'YAML' }).click()
  await expect(dialog.getByRole('tabpanel')).toContainText(/−\s*code: return 1.*\+\s*code: return 2/)
  await expectAccessible(page)
})

test('a restore can be undone, and keeps the version that it replaces', async ({ page, troupe }) => {
  await fill(page, 'Description', 'Second')
  await page.keyboard.press('ControlOrMeta+Shift+H')
  await history(page).getByRole('button', { name: 'Restore this version' }).click()
  await expect.poll(async () => (await stored(troupe)).description).toBe('First')
  await page
    .getByRole('region', { name: /Notification/ })
    .getByRole('button', { name: 'Undo' })
    .click()
  await expect.poll(async () => (await stored(troupe)).description).toBe('Second')

  await page.reload()
  await openHistory(page)
  await history(page)
    .getByRole('radio', { name: /Before a restore/ })
    .click()
  await history(page).getByRole('combobox').click()
  await page.getByRole('option', { name: 'Changes in this version' }).click()
  await expect(history(page).getByRole('definition')).toHaveText(['BeforeFirst', 'AfterSecond'])
})

test('a version can be given a name', async ({ page }) => {
  await openHistory(page)
  await expect(history(page).getByText('No earlier version yet')).toBeVisible()
  await history(page).getByLabel('Name the current version').fill('Works')
  await page.keyboard.press('Enter')
  await expect(history(page).getByRole('radio')).toHaveText([/^Works/])
  await page.keyboard.press('Escape')

  await fill(page, 'Description', 'Second')
  await expectSaved(page)
  await openHistory(page)
  await expect(history(page).getByRole('definition')).toHaveText(['BeforeFirst', 'AfterSecond'])
})

test('a card in the history shows its reviewer and checks', async ({ page, troupe }) => {
  const gated = { id: 'fix', kind: 'agent', prompt: 'Go.', checks: [{ run: 'true' }], review: { role: 'editor' } }
  await troupe.importWorkflow({ ...first, nodes: [gated] })
  await expect(card(page, 'fix')).toBeVisible()
  await openHistory(page)
  await expect(history(page).getByTestId('rf__node-fix')).toContainText(/editor.*1 check/)
})
