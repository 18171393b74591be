import type { Page } from '@playwright/test'
import { canvas, card, expectSaved, select } from './canvas'
import { expect, expectAccessible, test, type Troupe } from './fixtures'

const text = `troupe: 1
name: Sample
description: First
nodes:
  - id: count
    kind: code
    code: return 1
    position: {x: 0, y: 0}
`
const more = `${text}  - id: end
    kind: output
    dependsOn: [count]
`
const yaml = (page: Page) => page.getByRole('textbox', { name: 'The workflow as YAML' })
const problems = (page: Page) => page.getByRole('list', { name: 'Problems in the YAML' })
const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true })
const stored = (troupe: Troupe) => troupe.api('Workflows', 'Get', 'Sample')

async function write(page: Page, source: string) {
  await yaml(page).press('ControlOrMeta+a')
  await page.keyboard.insertText(source)
}

async function editElsewhere(troupe: Troupe) {
  const { id, revision, document } = await stored(troupe)
  await troupe.api('Workflows', 'Save', id, revision, { ...document, description: 'Theirs' })
}

test.beforeEach(async ({ page, troupe }) => {
  await troupe.importWorkflow(text)
  await troupe.open('#/workflows/Sample')
  await button(page, 'YAML').click()
  await expect(yaml(page)).toContainText('code: return 1')
})

test('typed YAML is one change, which is drawn, saved and undone like any', async ({ page, troupe }) => {
  await write(page, `# A remark\n${more.replace('description: First\n', '')}`)
  await expect(card(page, 'end')).toBeVisible()
  await expectSaved(page)
  const { document } = await stored(troupe)
  expect([document.nodes.length, document.description]).toEqual([2, undefined])
  await expect(yaml(page)).toContainText('# A remark')

  await button(page, 'Undo').click()
  await expect(card(page, 'end')).toBeHidden()
  await expect(yaml(page)).toContainText('description: First')
  await expect(button(page, 'Undo')).toBeDisabled()
})

test('a draft with a problem is taken, and the problem is marked at its line', async ({ page }) => {
  await write(page, more.replace('[count]', '[cuont]'))
  await expect(card(page, 'end')).toBeVisible()
  await expect(problems(page)).toContainText('Line 11')
  await expect(page.locator('.cm-lintRange-error')).toContainText(['dependsOn'])
  await expectAccessible(page)
})

test('text with a mistake changes nothing, stops a run, and outlasts the view and a reload', async ({
  page,
  troupe,
}) => {
  await write(page, more.replace('dependsOn', 'dependsNo'))
  await expect(problems(page)).toContainText('did you mean dependsOn?')
  await expect(page.getByRole('status', { name: 'Save state' })).toHaveText('Not saved')
  await button(page, 'Run').click()
  await expect(page.getByText('not saved yet').first()).toBeVisible()

  await button(page, 'Close the YAML').click()
  await page.reload()
  await button(page, 'Show my text').click()
  await expect(yaml(page)).toContainText('dependsNo')
  expect((await stored(troupe)).revision).toBe(1)

  await button(page, 'Discard my text').click()
  await expect(yaml(page)).not.toContainText('dependsNo')
  await page
    .getByRole('region', { name: /Notification/ })
    .getByRole('button', { name: 'Undo' })
    .click()
  await expect(yaml(page)).toContainText('dependsNo')
})

test('what was typed just before leaving the page is saved', async ({ page, troupe }) => {
  await write(page, more)
  await page.keyboard.press('ControlOrMeta+2')
  await expect.poll(async () => (await stored(troupe)).document.nodes.length).toBe(2)
})

test('an edit from elsewhere shows in the text, but never replaces what is being typed', async ({ page, troupe }) => {
  await write(page, `${more}  - [`)
  await expect(problems(page)).toContainText('not valid YAML')
  await editElsewhere(troupe)
  await expect(button(page, 'Undo')).toBeEnabled()
  await expect(yaml(page)).toContainText('- [')

  await write(page, more)
  await expect(page.getByText('changed while you typed')).toBeVisible()
  expect((await stored(troupe)).document.description).toBe('Theirs')
  await button(page, 'Use my text').click()
  await expect.poll(async () => (await stored(troupe)).document.description).toBe('First')

  await expectSaved(page)
  await editElsewhere(troupe)
  await expect(yaml(page)).toContainText('description: Theirs')
})

test('selecting a node reveals its lines, and the cursor selects a node', async ({ page }) => {
  const long = `code: |\n${'      // filler\n'.repeat(300)}      return 1`
  await write(page, more.replace('code: return 1', long))
  await yaml(page).press('ControlOrMeta+Home')
  await expectSaved(page)
  await select(page, 'end')
  await expect(page.locator('.cm-chosen').first()).toHaveText('  - id: end')
  await expect(page.locator('.cm-chosen').first()).toBeInViewport()

  await yaml(page).press('ArrowUp')
  await expect(card(page, 'count')).toHaveClass(/selected/)
})

test('the YAML can stand in for the canvas', async ({ page }) => {
  const { width } = (await yaml(page).boundingBox())!
  await button(page, 'Show without the canvas').click()
  expect((await yaml(page).boundingBox())!.width).toBeGreaterThan(2 * width)
  await yaml(page).press('ControlOrMeta+e')
  await expect(yaml(page)).toBeHidden()
  await canvas(page).click()
})
