import type { Page } from '@playwright/test'
import { readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, type Troupe } from './fixtures'

/** Imports a workflow, starts it in the test's folder and opens its run. Gives the run's id. */
export async function startRun(troupe: Troupe, file: string | object, inputs = {}) {
  const workflow = await troupe.importWorkflow(file)
  const id = await troupe.api<string>('Runs', 'Start', { workflow, inputs, workspace: troupe.folder, accept: true })
  await troupe.open(`#/runs/${id}`)
  return id
}

/** Runs a stored workflow, unwatched, until it succeeds. Gives the run's id. */
export async function finishRun(troupe: Troupe, workflow: string, inputs = {}) {
  const id = await troupe.api<string>('Runs', 'Start', { workflow, inputs, accept: true })
  const status = async () => (await troupe.api<{ status: string }>('Runs', 'WithoutValues', id)).status
  while ((await status()) === 'running') await sleep(20)
  if ((await status()) !== 'succeeded') throw new Error(`The run ended as ${await status()}.`)
  return id
}

export const inspector = (page: Page) => page.getByRole('complementary', { name: 'Inspector' })
export const timeline = (page: Page) => page.getByRole('region', { name: 'Timeline' })
export const button = (within: Pick<Page, 'getByRole'>, name: string) =>
  within.getByRole('button', { name, exact: true })
export const goTo = (page: Page, name: string) =>
  page.getByRole('navigation', { name: 'Main' }).getByRole('link', { name }).click()

export const expectRun = (page: Page, status: string, timeout?: number) =>
  expect(page.getByRole('status', { name: 'Status' })).toHaveText(status, { timeout })

/** Selects a step in the timeline, and one of its tabs. */
export async function selectStep(page: Page, title: string, tab?: string) {
  await timeline(page)
    .getByRole('button')
    .filter({ has: page.getByText(title, { exact: true }) })
    .click()
  await expect(inspector(page).getByRole('heading', { name: title, exact: true })).toBeVisible()
  if (tab) await openTab(page, tab)
}

export const openTab = (page: Page, name: string) => inspector(page).getByRole('tab', { name }).click()

/** The value of a named fact in the inspector. */
export const fact = (page: Page, name: string) => inspector(page).locator(`dt:text-is("${name}") + dd`)

/** Does something that saves a file, and gives the file's name and text. */
export async function saved(page: Page, act: () => Promise<unknown>) {
  const [download] = await Promise.all([page.waitForEvent('download'), act()])
  return { name: download.suggestedFilename(), text: readFileSync(await download.path(), 'utf8') }
}
