import type { Page } from '@playwright/test'
import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, expectAccessible, test } from './fixtures'

const flow = (nodes: object[], more = {}) => ({ troupe: 1, name: 'Digest', nodes, ...more })
const tick = { id: 'tick', kind: 'schedule', cron: '0 9 * * *' }

async function choose(page: Page, label: string, option: string) {
  await page.getByRole('dialog').getByRole('combobox', { name: label }).click()
  await page.getByRole('option', { name: option, exact: true }).click()
}

async function switchOn(page: Page) {
  await page.getByLabel('Allow this workflow to run').check()
  await page.getByRole('button', { name: 'Switch on', exact: true }).click()
}

async function more(page: Page, item: string) {
  await page.getByRole('button', { name: 'More for Digest' }).click()
  await page.getByRole('menuitem', { name: item }).click()
}

test('a schedule is made, fires, and is paused and deleted', async ({ page, troupe }) => {
  await troupe.importWorkflow(
    flow([{ id: 'out', kind: 'output', value: 'Hello, {{ inputs.who }}' }], { inputs: { who: {} } }),
  )
  await troupe.open()
  await page.getByRole('link', { name: 'Schedules' }).click()
  await page.getByRole('button', { name: 'New schedule' }).click()
  await choose(page, 'Workflow', 'Digest')
  const preview = page.getByRole('region', { name: 'Next times' })
  await choose(page, 'Repeat', 'Once')
  await page.getByLabel('Date').fill('2099-05-01')
  await expect(preview).toContainText('Once, on Friday 1 May 2099 at 09:00')
  await choose(page, 'Repeat', 'Weekly')
  await page.getByRole('button', { name: 'Thursday' }).click()
  await page.getByLabel('Time', { exact: true }).fill('5:30 pm')
  await expect(preview).toContainText('At 17:30, on Monday and Thursday')
  await expect(preview.getByRole('listitem')).toHaveCount(5)
  await expectAccessible(page)

  await choose(page, 'Repeat', 'Cron expression')
  await expect(page.getByLabel('Expression')).toHaveValue('30 17 * * 1,4')
  await page.getByLabel('Expression').fill('0 25 * * *')
  await expect(page.getByLabel('Expression')).toHaveAccessibleDescription(/hour field/)
  await page.getByLabel('Expression').fill('@every 2s')
  await switchOn(page)
  await expect(page.getByLabel('who')).toHaveAccessibleDescription(/required/)
  await page.getByLabel('who').fill('Ada')
  await switchOn(page)

  const row = page.getByRole('listitem', { name: 'Digest' })
  await expect(row).toContainText('Every 2 seconds')
  await expect(row).toContainText('Last: Succeeded')
  await expectAccessible(page)
  await row.getByRole('button', { name: 'Pause' }).click()
  await expect(row.getByText('Off', { exact: true })).toBeVisible()
  await row.getByRole('button', { name: /Last:/ }).click()
  await expect(page.getByRole('link', { name: 'Open the run' }).last()).toBeVisible()
  await expectAccessible(page)
  await page.getByRole('link', { name: 'Open the run' }).last().click()
  await expect(page.getByRole('complementary', { name: 'Inspector' })).toContainText('Hello, Ada')

  await page.getByRole('link', { name: 'Schedules' }).click()
  await more(page, 'Delete…')
  await page.getByRole('alertdialog').getByRole('button', { name: 'Delete' }).click()
  await expect(page.getByText('No schedules yet')).toBeVisible()
})

test('a run that waits holds its schedule up, and the page says so', async ({ page, troupe }) => {
  await troupe.importWorkflow(flow([tick, { id: 'ok', kind: 'approval', dependsOn: ['tick'] }]))
  await troupe.cli('schedule', 'enable', 'Digest')
  await troupe.open('#/schedules')
  await page.getByRole('button', { name: 'Run now' }).click()
  await expect(page.getByText('Held up by a run that waits for you')).toBeVisible()
  await more(page, 'Cancel the current run')
  await expect(page.getByText('Held up by a run that waits for you')).toBeHidden()

  await more(page, 'Edit…')
  await choose(page, 'Repeat', 'On weekdays')
  await page.getByRole('button', { name: 'Save' }).click()
  await expect(page.getByRole('listitem', { name: 'Digest' })).toContainText('At 09:00, on Monday to Friday')
})

test('the canvas switches a schedule on, and updates what it runs', async ({ page, troupe, api }) => {
  await troupe.importWorkflow(flow([tick, { id: 'out', kind: 'output', dependsOn: ['tick'] }]))
  await troupe.open('#/workflows/Digest')
  await page.getByTestId('rf__node-tick').click()
  await page.getByRole('switch', { name: 'Run on this schedule' }).click()
  await switchOn(page)
  await expect(page.getByRole('switch', { name: 'Run on this schedule' })).toBeChecked()

  const banner = page.getByText('still run the version from before these edits')
  const inForce = async () => (await api<{ words: string }[]>('Schedules', 'List', 'Digest'))[0].words
  await expect(banner).toBeHidden()
  await expect(page.getByTestId('rf__node-tick')).toContainText('At 09:00, every daySwitched on')
  await page.getByRole('button', { name: 'Cron expression' }).click()
  await page.getByLabel('Repeat').fill('15 7 * * *')
  await expect(banner).toBeVisible()
  expect(await inForce()).toBe('At 09:00, every day')
  await expectAccessible(page)
  await page.getByRole('button', { name: 'Update' }).click()
  await expect(banner).toBeHidden()
  expect(await inForce()).toBe('At 07:15, every day')
})

test('a webhook is called at the address shown, until that is renewed', async ({ page, troupe }) => {
  await troupe.importWorkflow(
    flow([
      { id: 'hook', kind: 'trigger' },
      { id: 'out', kind: 'output', dependsOn: ['hook'] },
    ]),
  )
  await troupe.open('#/workflows/Digest')
  await page.getByTestId('rf__node-hook').click()
  await page.getByRole('switch', { name: 'For a webhook' }).click()
  await page.getByRole('switch', { name: 'Take calls' }).click()
  await switchOn(page)
  const field = page.getByLabel('Address', { exact: true })
  await expect(field).toHaveValue(/^http:.*\/hooks\//)
  const address = await field.inputValue()
  const call = (url: string) => fetch(`${url}?wait`, { method: 'POST', body: '{"n": 1}' })
  expect(await (await call(address)).json()).toMatchObject({ status: 'succeeded', output: { n: 1 } })

  await page.getByRole('link', { name: 'Schedules' }).click()
  await page.getByRole('button', { name: 'Address' }).click()
  await page.getByRole('button', { name: 'Renew…' }).click()
  await page.getByRole('alertdialog').getByRole('button', { name: 'Renew' }).click()
  await expect(field).not.toHaveValue(address)
  expect((await call(address)).status).toBe(404)
  expect((await call(await field.inputValue())).status).toBe(200)
})

test('one switch sets the background service up, and takes it away', async ({ page, troupe }) => {
  test.skip(process.platform !== 'linux', 'It stands in for systemd.')
  const { folder } = troupe
  const systemctl = `#!/bin/sh\ntest -e '${folder}/bus' || { echo 'Failed to connect to bus' >&2; exit 1; }\n`
  writeFileSync(join(folder, 'systemctl'), systemctl, { mode: 0o700 })
  Object.assign(troupe.env, { PATH: `${folder}:${process.env.PATH}`, XDG_CONFIG_HOME: folder })
  await troupe.cli('provider', 'add', 'work', '--kind', 'openai', '--key-env', 'WORK_KEY')
  await troupe.open('#/settings/background')
  await troupe.restart()
  await expect(page.getByText('environment variable WORK_KEY')).toBeVisible()

  const keepGoing = page.getByRole('switch', { name: 'Keep schedules and webhooks going' })
  await keepGoing.click()
  await expect(page.getByRole('alert')).toContainText('Failed to connect to bus')
  await expect(keepGoing).not.toBeChecked()

  writeFileSync(join(folder, 'bus'), '')
  await keepGoing.click()
  // Nothing here starts the unit, and the page must not claim otherwise.
  await expect(page.getByText('Not running')).toBeVisible({ timeout: 30_000 })
  const name = /-u (\S+)/.exec(await page.getByText('journalctl').innerText())![1]
  const unit = join(folder, 'systemd/user', `${name}.service`)
  expect(existsSync(unit)).toBe(true)
  await expectAccessible(page)
  await keepGoing.click()
  await expect(page.getByText('Not running')).toBeHidden()
  expect(existsSync(unit)).toBe(false)
})
