import type { Page } from '@playwright/test'
import { execFileSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { canvas, card, expectSaved, wireOf } from './canvas'
import { call, expect, expectAccessible, say, test, type Troupe, verdict } from './fixtures'
import { keyboardOf } from './keyboard'
import { button, expectRun, inspector, saved } from './runs'

test.use({ viewport: { width: 1100, height: 700 } })
test.describe.configure({ timeout: 180_000 })

const slow = 60_000
const field = (page: Page, name: string) => page.getByRole('textbox', { name, exact: true })
const choice = (page: Page, name: string) => page.getByRole('combobox', { name, exact: true })
const start = (page: Page) => page.locator('[data-start]')

const git = ({ folder }: Troupe, ...args: string[]) =>
  execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], { cwd: folder })

function makeRepository(troupe: Troupe) {
  writeFileSync(join(troupe.folder, 'greet.sh'), 'echo Helo\n')
  git(troupe, 'init', '-q', '-b', 'main')
  git(troupe, 'add', '.')
  git(troupe, 'commit', '-qm', 'Greet')
}

async function onCanvas(page: Page, ...keys: string[]) {
  await expect(canvas(page)).toBeFocused()
  await keyboardOf(page).press(...keys)
}

async function newWorkflow(page: Page, name: string) {
  const { press, pick, type } = keyboardOf(page)
  await expect(page.locator('main :focus')).toBeVisible()
  await press('Mod+k')
  await pick('New workflow')
  await type(field(page, 'Name'), name)
  await press('Enter')
}

test('a reviewed research brief, by keyboard alone', async ({ page, troupe, model }) => {
  const { press, reach, type, use, pick } = keyboardOf(page)
  model.script = ({ isReview, last }) =>
    isReview ? verdict('pass') : say(last.includes('Write a brief') ? '# Owls\n\nThey fly silently.' : 'Soft feathers.')
  await troupe.open()
  await expect(start(page)).toBeFocused()
  await use(button(page, 'Connect a model'))
  await use(button(page, 'Any OpenAI-compatible address'))
  await type(field(page, 'Address'), model.url)
  await press('Enter')
  await expect(choice(page, 'Default model')).toBeFocused()
  await press('Enter')
  await pick('small')
  await expect(choice(page, 'Default model')).toBeFocused()
  await press('Mod+Enter')

  await newWorkflow(page, 'Owls')
  await onCanvas(page, 'Tab')
  await pick('researcher')
  await onCanvas(page, 'Enter')
  await type(field(page, 'Task'), 'Find facts about owls.')
  await press('Escape')
  await onCanvas(page, 'Tab')
  await pick('writer')
  await onCanvas(page, 'F2', 'Tab')
  // A new id draws the inspector anew.
  await type(field(page, 'Id'), 'brief')
  await press('Tab')
  await expect(card(page, 'brief')).toBeVisible()
  await expect(choice(page, 'Role')).toBeFocused()
  await reach(field(page, 'Task'))
  await type(field(page, 'Task'), 'Write a brief.')
  await use(choice(page, 'Reviewer'))
  await pick('editor')
  await expect(choice(page, 'Reviewer')).toBeFocused()
  await press('Escape')
  await onCanvas(page, 'Escape', 'Tab')
  await pick('Output')
  await onCanvas(page, 'Mod+f')
  await pick('Brief')
  await onCanvas(page, 'c')
  await pick('Output')
  await expect(wireOf(page, 'brief', 'output')).toBeAttached()

  await onCanvas(page, 'Mod+f')
  await pick('Researcher')
  await onCanvas(page, 'r')
  await use(button(page, 'Start the trial'))
  await expect(page.getByRole('status', { name: 'The trial’s status' })).toHaveText('Succeeded')
  await expect(button(page, 'Pin the output')).toBeEnabled()
  await onCanvas(page, 'p')
  await expect(card(page, 'researcher')).toContainText('Pinned')

  await onCanvas(page, 'Mod+e')
  await expect(field(page, 'The workflow as YAML')).toBeFocused()
  await press('Mod+e')
  await onCanvas(page, 'Mod+j')
  await expect(field(page, 'Message')).toBeFocused()
  await press('Mod+j')
  await onCanvas(page, 'F6')
  await expect(field(page, 'Title')).toBeFocused()
  await press('Shift+F6')
  await onCanvas(page, '?')
  await expect(page.getByRole('dialog').getByText('Back to the canvas')).toBeInViewport()
  await expectAccessible(page)
  await press('Escape')

  await onCanvas(page, 'Mod+Enter')
  await use(button(page.getByRole('dialog'), 'Run'))
  await expectRun(page, 'Succeeded', slow)
  await expect(start(page)).toBeFocused()
  await expect(inspector(page).getByRole('heading', { name: 'Owls' })).toBeInViewport()
  await expect(card(page, 'brief')).toContainText('passed, round 1')
  expect(await saved(page, () => press('Mod+s'))).toEqual({ name: 'Owls.md', text: '# Owls\n\nThey fly silently.' })
})

test('a nightly check of a repository, by keyboard alone', async ({ page, troupe, api }) => {
  const { press, reach, type, use, pick } = keyboardOf(page)
  const dialog = page.getByRole('dialog')
  makeRepository(troupe)
  await troupe.open()
  await newWorkflow(page, 'Nightly')
  await onCanvas(page, 'Tab')
  await pick('Schedule')
  await onCanvas(page, 'Tab')
  await pick('Code')
  await onCanvas(page, 'Enter')
  await use(choice(page, 'Language'), 'Shift+Tab')
  await reach(page.getByRole('option', { name: 'Shell' }), 'End')
  await press('Enter')
  await expect(choice(page, 'Language')).toBeFocused()
  await reach(field(page, 'Code'))
  await press('Mod+a')
  await type(field(page, 'Code'), 'git log --format=%s')
  await press('Escape')
  await expectSaved(page)

  await onCanvas(page, 'Mod+ArrowLeft', 'Enter')
  const running = page.getByRole('switch', { name: 'Run on this schedule' })
  await use(running)
  await reach(field(page, 'Time'))
  await type(field(page, 'Time'), '02:30')
  await reach(field(page, 'Workspace'))
  await type(field(page, 'Workspace'), troupe.folder)
  // A machine that cannot confine commands asks for consent.
  for (const box of await dialog.getByRole('checkbox').all()) {
    await reach(box)
    await press('Space')
  }
  await press('Mod+Enter')
  await expect(running).toBeChecked()
  await expect(running).toBeFocused()
  expect(await api('Schedules', 'List', '')).toMatchObject([
    { enabled: true, workspace: troupe.folder, rule: { cron: '30 2 * * *' } },
  ])

  await press('Mod+5')
  await expect(page.getByRole('heading', { name: 'Schedules' })).toBeVisible()
  await expect(start(page)).toBeFocused()
  await reach(page.getByRole('main').getByRole('link', { name: 'Nightly' }))
  await expectAccessible(page)
})

test('a bug fix, through the Inbox to the merge, by keyboard alone', async ({ page, troupe, model }) => {
  const { press, reach, type, use } = keyboardOf(page)
  const triage = { tier: 'patch', title: 'Spell hello', checks: ['sh greet.sh'], setup: 'echo ready' }
  model.script = ({ isReview, system, body }) => {
    if (isReview) return verdict('pass')
    if (system.includes('You triage')) {
      return call('submit_result', { result: { ...triage, proof: ['sh greet.sh | grep Hello'] } })
    }
    const wrote = body.messages.at(-1)?.role === 'tool'
    return wrote ? say('Mended.') : call('write_file', { path: 'greet.sh', content: 'echo Hello\n' })
  }
  makeRepository(troupe)
  await troupe.connectModel()
  await troupe.open()
  const request = page.getByRole('form', { name: 'Deliver a change' }).getByRole('textbox')
  await reach(request, 'F6')
  await type(request, 'The greeting is misspelt')
  await use(button(page, 'Choose a repository…'))
  await type(field(page, 'Path'), troupe.folder)
  await press('Enter')
  await expect(choice(page, 'Repository')).toBeFocused()
  await expect(button(page, 'Start')).toBeEnabled()
  await use(button(page, 'Start'))

  await expectRun(page, 'Waiting', slow)
  await press('Mod+4')
  await expect(page.getByRole('heading', { name: 'Inbox' })).toBeVisible()
  await use(button(page, 'Approve and run it'))
  await expect(page.getByText('Nothing waits for you')).toBeVisible()
  await expect(start(page)).toBeFocused()
  await press('Mod+[')

  const bar = page.getByRole('region', { name: 'Branch' })
  await expect(bar).toContainText('Ready to merge', { timeout: slow })
  await press('d')
  await expect(page.getByRole('dialog').getByText('echo Hello')).toBeInViewport()
  await expectAccessible(page)
  await use(button(page, 'Merge into main'))
  await expect(bar).toContainText('Merged')
  await expect(start(page)).toBeFocused()
  expect(readFileSync(join(troupe.folder, 'greet.sh'), 'utf8')).toBe('echo Hello\n')
})

test('deleting a row leaves the focus on the next', async ({ page, troupe, api }) => {
  const { press, use } = keyboardOf(page)
  for (const name of ['One', 'Two']) await api('Workflows', 'Create', name, '')
  await troupe.open()
  const rows = page.getByRole('list', { name: 'Workflows' }).getByRole('listitem')
  await use(rows.first().getByRole('button', { name: /^More for/ }))
  await expect(page.getByRole('menuitem').first()).toBeFocused()
  await press('End')
  await expect(page.getByRole('menuitem', { name: 'Delete' })).toBeFocused()
  await press('Enter')
  await use(button(page.getByRole('alertdialog'), 'Delete'))
  await expect(rows).toHaveCount(1)
  await expect(rows).toBeFocused()
})
