import type { Page } from '@playwright/test'
import { readFileSync } from 'node:fs'
import { expect, expectAccessible, say, test, verdict } from './fixtures'
import { button, expectRun, goTo, inspector } from './runs'

const greeting = {
  troupe: 1,
  name: 'Greeting',
  description: 'Says hello.',
  nodes: [{ id: 'say', kind: 'output', value: 'Hello' }],
}
const ping = `troupe: 1
name: Greeting
nodes:
  - {id: count, kind: code, language: shell, code: ls}
`

const rows = (page: Page) => page.getByRole('list', { name: 'Workflows' }).getByRole('listitem')

async function choose(page: Page, workflow: string, item: string) {
  await page.getByRole('button', { name: `More for ${workflow}`, exact: true }).click()
  await page.getByRole('menuitem', { name: item }).click()
}

async function drop(page: Page, name: string, text: string) {
  const dataTransfer = await page.evaluateHandle(
    ([name, text]) => {
      const transfer = new DataTransfer()
      transfer.items.add(new File([text], name))
      return transfer
    },
    [name, text],
  )
  await page.getByRole('main').dispatchEvent('drop', { dataTransfer })
}

test('a newcomer is led to a model, then to a team that runs', async ({ page, troupe, model }) => {
  await troupe.open()
  await expect(page.getByRole('button', { name: /^Write and review/ })).toBeVisible()
  await expectAccessible(page)
  await page.getByRole('button', { name: 'Connect a model' }).click()
  await page.getByRole('button', { name: 'Any OpenAI-compatible address' }).click()
  await page.getByLabel('Address').fill(model.url)
  await page.getByRole('button', { name: 'Test' }).click()
  await page.getByRole('combobox', { name: 'Default model' }).click()
  await page.getByRole('option', { name: 'small' }).click()
  await page.getByRole('button', { name: 'Save', exact: true }).click()
  await expect(page.getByText('Agents will use custom/small.')).toBeVisible()
  model.script = ({ isReview }) => (isReview ? verdict('pass') : say('Bicycles are quick.'))
  await page.getByLabel('Topic').fill('Cycling to work')
  await page.keyboard.press('Enter')
  await expectRun(page, 'Succeeded')
  await expect(inspector(page)).toContainText('article.md')
  expect(model.requests[0].text).toContain('Topic: Cycling to work')
})

test('a newcomer without a model has a run in one click', async ({ page, troupe }) => {
  await troupe.open()
  await button(page, 'Try a run without one').click()
  await expectRun(page, 'Succeeded')
  await expect(inspector(page)).toContainText('summary.md')
  await goTo(page, 'Workflows')
  await expect(page.getByRole('heading', { name: 'Run your first team' })).toBeVisible()
})

test('the gallery shows a template’s steps, needs and results, and sets up what is missing', async ({
  page,
  troupe,
}) => {
  await page.setViewportSize({ width: 1100, height: 700 })
  await troupe.open()
  await page.getByRole('button', { name: /^Feed digest/ }).click()
  const needs = page.getByRole('list', { name: 'What it needs' }).getByRole('listitem')
  await expect(needs).toHaveText([/A model.*Connect a model/, /The secret CHAT_WEBHOOK.*Set the secret/])
  await expect(page.getByRole('group', { name: 'Its steps' })).toContainText('Post to the channel')
  await expectAccessible(page)
  await button(page, 'Set the secret').click()
  await page.getByLabel('Value').fill('https://chat.example/hook')
  await page.keyboard.press('Enter')
  await expect(needs.last()).toContainText('Ready')

  await page.getByRole('radio', { name: 'Research brief' }).click()
  await expect(needs).toContainText(['A search service'])
  await expect(page.getByRole('list', { name: 'What it gives' })).toHaveText('The file brief.md')
  await page.keyboard.press('Enter')
  await expect(page.getByTestId('rf__node-research')).toBeVisible()
})

test('a new workflow takes a name and a template', async ({ page, troupe }) => {
  await troupe.open()
  await page.getByRole('button', { name: 'New workflow' }).click()
  await page.getByLabel('Name').fill('Costs / 50% off')
  await page.getByRole('radio', { name: /^Write and review/ }).click()
  await expectAccessible(page)
  await page.getByRole('button', { name: 'Create' }).click()
  await expect(page.getByTestId('rf__node-benefits')).toBeVisible()
  await page.getByRole('navigation', { name: 'Main' }).getByRole('link', { name: 'Workflows' }).click()
  await expect(rows(page)).toContainText(['Costs / 50% off'])
})

test('the list runs, duplicates, searches, exports and deletes', async ({ page, troupe }) => {
  await troupe.importWorkflow(greeting)
  await troupe.open()
  await expect(rows(page)).toContainText(['Not run yet'])
  await troupe.cli('run', 'Greeting')
  await expect(rows(page)).toContainText(['Succeeded'])
  await expectAccessible(page)

  await choose(page, 'Greeting', 'Duplicate')
  await expect(rows(page)).toHaveCount(2)
  await page.getByRole('searchbox').fill('nothing like it')
  await page.getByRole('button', { name: 'Clear the search' }).click()

  const download = page.waitForEvent('download')
  await choose(page, 'Greeting', 'Export')
  expect(readFileSync(await (await download).path(), 'utf8')).toBe(await troupe.cli('export', 'Greeting'))

  await choose(page, 'Greeting', 'Delete')
  await page.getByRole('button', { name: 'Cancel' }).click()
  await expect(rows(page)).toHaveCount(2)
  await choose(page, 'Greeting', 'Delete')
  await page.getByRole('button', { name: 'Delete' }).click()
  await expect(rows(page)).toHaveCount(1)

  await page.getByRole('button', { name: /^Run Greeting/ }).click()
  await expect(page).toHaveURL(/#\/runs\/./)
})

test('a file dropped on any page is shown before it is imported, and can be kept beside its namesake', async ({
  page,
  troupe,
  api,
}) => {
  await troupe.importWorkflow(greeting)
  await troupe.open('#/roles')
  await drop(page, 'ping.troupe.yaml', ping)
  const dialog = page.getByRole('dialog', { name: 'Import ping.troupe.yaml' })
  await expect(dialog.getByRole('list', { name: 'What it may do' })).toContainText('count')
  await expect(dialog).toContainText('You already have “Greeting”.')
  await expectAccessible(page)
  expect(await api('Workflows', 'List')).toHaveLength(1)

  await dialog.getByRole('radio', { name: /^Keep both/ }).click()
  await dialog.getByRole('button', { name: 'Import' }).click()
  await expect(page.getByTestId('rf__node-count')).toBeVisible()
  expect(await api('Workflows', 'List')).toHaveLength(2)
  expect(await api('Workflows', 'Get', 'Greeting')).toMatchObject({ document: { nodes: [{ id: 'say' }] } })
})

test('the Import button makes a new version, and names the line of a fault', async ({ page, troupe, api }) => {
  await troupe.importWorkflow(greeting)
  await troupe.open()
  const pick = async (text: string) => {
    const chooser = page.waitForEvent('filechooser')
    await page.getByRole('button', { name: 'Import' }).click()
    await (await chooser).setFiles({ name: 'ping.yaml', mimeType: 'text/yaml', buffer: Buffer.from(text) })
  }
  await pick(ping.replace('kind: code', 'kind: cod'))
  await expect(page.getByRole('dialog', { name: 'ping.yaml cannot be imported' })).toContainText(/Line 4.*cod/)
  await page.getByRole('button', { name: 'Cancel' }).click()

  await pick(ping)
  await expect(page.getByRole('radio', { name: /^New version/ })).toBeChecked()
  await page.getByRole('dialog').getByRole('button', { name: 'Import' }).click()
  await expect(page.getByTestId('rf__node-count')).toBeVisible()
  expect(await api('Workflows', 'List')).toHaveLength(1)
})
