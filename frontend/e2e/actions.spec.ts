import type { Page } from '@playwright/test'
import { card, editorInspector, select } from './canvas'
import { expect, expectAccessible, test } from './fixtures'

const file = {
  troupe: 1,
  name: 'Nightly check',
  nodes: [
    { id: 'count', kind: 'code', code: 'return 1' },
    { id: 'end', kind: 'output', dependsOn: ['count'] },
  ],
}
const palette = (page: Page) => page.getByRole('dialog', { name: 'Search and commands' })

/** Opens the palette, types, and waits until that row is the one that Enter would take. */
async function find(page: Page, words: string, row: string | RegExp) {
  await page.keyboard.press('ControlOrMeta+k')
  await page.keyboard.type(words)
  await expect(palette(page).getByRole('option', { selected: true })).toContainText(row)
}

async function command(page: Page, words: string, row: string | RegExp) {
  await find(page, words, row)
  await page.keyboard.press('Enter')
  await expect(palette(page)).toBeHidden()
}

test.beforeEach(async ({ page, troupe }) => {
  await troupe.importWorkflow(file)
  await troupe.open()
  await expect(page.getByText(file.name).first()).toBeVisible()
})

test('the palette finds a workflow, a role, a setting and a run', async ({ page, api }) => {
  await command(page, 'nightly', file.name)
  await expect(card(page, 'count')).toBeVisible()

  await api('Roles', 'Save', '', { name: 'proofreader' })
  await command(page, 'proofr', 'proofreader')
  await expect(page).toHaveURL(/roles\/proofreader$/)

  await command(page, 'backups', 'Storage')
  await expect(page).toHaveURL(/settings\/storage$/)

  const run = await api<string>('Runs', 'Start', { workflow: file.name, accept: true })
  await command(page, run, file.name)
  await expect(page).toHaveURL(new RegExp(`runs/${run}`))
})

test('the palette does what the page offers, unless it cannot be done', async ({ page, troupe }) => {
  await troupe.open(`#/workflows/${file.name}`)
  await expect(card(page, 'count')).toBeVisible()
  await page.keyboard.press('ControlOrMeta+k')
  await expect(palette(page).getByRole('option', { name: 'Version history' })).toBeVisible()
  await expect(palette(page).getByRole('option', { name: 'Duplicate' })).toHaveCount(0)
  await expectAccessible(page)
  await page.keyboard.type('duplicate')
  await expect(palette(page).getByRole('option', { name: 'Duplicate' })).toBeDisabled()
  await page.keyboard.press('ControlOrMeta+k')
  await expect(palette(page)).toBeHidden()

  await select(page, 'count')
  await command(page, 'duplicate', 'Duplicate')
  await expect(page.locator('.react-flow__node')).toHaveCount(3)
})

test('a field keeps its own keys, and gets the focus back from the palette', async ({ page, troupe }) => {
  await troupe.open(`#/workflows/${file.name}`)
  const description = editorInspector(page).getByLabel('Description')
  await description.pressSequentially('Why? 1')
  await page.keyboard.press('ControlOrMeta+a')
  await page.keyboard.press('Backspace')
  await expect(description).toHaveValue('')
  await expect(page.getByRole('dialog')).toHaveCount(0)
  await expect(page.locator('.react-flow__node')).toHaveCount(2)

  await command(page, 'dark', 'Theme: dark')
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark')
  await expect(description).toBeFocused()
})

test('the sheet lists the keys of the page that is open, and they work', async ({ page, troupe }) => {
  const sheet = page.getByRole('dialog', { name: 'Keyboard shortcuts' })
  await page.keyboard.press('?')
  await expect(sheet.getByText('Assistant')).toBeVisible()
  await expect(sheet.getByText('Duplicate')).toHaveCount(0)
  await page.keyboard.press('Escape')

  await troupe.open(`#/workflows/${file.name}`)
  await expect(card(page, 'count')).toBeVisible()
  await page.keyboard.press('?')
  await expectAccessible(page)
  await page.keyboard.type('duplic')
  await expect(sheet.getByRole('definition')).toHaveText('CtrlD')
  await page.keyboard.press('Escape')

  await page.getByLabel('Workflow name').fill('Renamed')
  await page.keyboard.press('ControlOrMeta+2')
  await expect(page).toHaveURL(/#\/runs$/)
  await expect.poll(() => troupe.api('Workflows', 'List')).toMatchObject([{ name: 'Renamed' }])
})

test('a workflow is made, and another run, from any page', async ({ page }) => {
  await page.keyboard.press('ControlOrMeta+,')
  await command(page, 'run a w', 'Run a workflow')
  await page.getByRole('option', { name: file.name }).click()
  await page.getByRole('checkbox', { name: 'Allow this workflow to run' }).check()
  await page
    .getByRole('dialog')
    .getByRole('button', { name: /^(Run|Accept)/ })
    .click()
  await expect(page).toHaveURL(/#\/runs\/./)
  await expect(page.getByRole('dialog')).toHaveCount(0)

  await command(page, 'new', 'New workflow')
  await page.getByRole('dialog').getByLabel('Name').fill('Fresh')
  await page.keyboard.press('Enter')
  await expect(page.getByLabel('Workflow name')).toHaveValue('Fresh')
  await expect(page.getByRole('dialog')).toHaveCount(0)
})

test('the manual and the version are inside the program', async ({ page }) => {
  await page.keyboard.press('F1')
  const manual = page.getByRole('dialog', { name: 'Manual' })
  await manual.getByRole('link', { name: 'The window' }).click()
  await expect(manual.getByRole('heading', { name: 'Version history' })).toBeVisible()
  await expectAccessible(page)
  await manual.getByRole('link', { name: 'workflow file' }).click()
  await expect(manual.getByRole('heading', { level: 1 })).toHaveText('Workflow files')
  await page.keyboard.press('Escape')

  await command(page, 'about', 'About Troupe')
  await expect(page.getByRole('definition').first()).toHaveText(/^\d+\.\d+\.\d+/)
})
