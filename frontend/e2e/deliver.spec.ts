import type { Page } from '@playwright/test'
import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { card, expectSaved, fill } from './canvas'
import {
  call,
  expect,
  expectAccessible,
  inTurn,
  type ModelRequest,
  refuse,
  type Reply,
  say,
  test,
  type Troupe,
  verdict,
} from './fixtures'
import { button, expectRun, goTo, inspector } from './runs'

const box = (page: Page) => page.getByRole('form', { name: 'Deliver a change' })
const bar = (page: Page) => page.getByRole('region', { name: 'Branch' })
const slow = 40_000
const greeting = (word: string) => `echo "${word}, \${1:-world}"\n`

const git = ({ folder }: Troupe, ...args: string[]) =>
  execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], { cwd: folder })
    .toString()
    .trim()

function makeRepository(troupe: Troupe) {
  writeFileSync(join(troupe.folder, 'greet.sh'), greeting('Hi'))
  git(troupe, 'init', '-q', '-b', 'main')
  git(troupe, 'add', '.')
  git(troupe, 'commit', '-qm', 'Greet')
}

async function pick(page: Page, label: string, option: string) {
  await box(page).getByRole('combobox', { name: label }).click()
  await page.getByRole('option', { name: new RegExp(`^${option}`) }).click()
}

async function ask(page: Page, request: string, folder?: string) {
  await box(page).getByRole('textbox').fill(request)
  if (!folder) return
  await button(box(page), 'Choose a repository…').click()
  await page.getByRole('dialog', { name: 'Choose the repository' }).getByRole('textbox').fill(folder)
  await page.keyboard.press('Enter')
}

const afterTool = ({ body }: ModelRequest) => body.messages.at(-1)?.role === 'tool'
const writes = (request: ModelRequest, content: string) =>
  afterTool(request) ? say('Changed the greeting.') : call('write_file', { path: 'greet.sh', content })

const sendsBack = call('submit_verdict', {
  verdict: 'rework',
  findings: [
    {
      severity: 'P1',
      criterion: 'Does what was asked',
      evidence: 'With no name it greets nobody.',
      detect: 'sh greet.sh | grep "Hello, ."',
      passWhen: 'exit 0',
    },
  ],
})

/** The developer forgets the default name, and QA sends that back. */
const team = (qa: () => Reply) => (request: ModelRequest) => {
  const { system, text, isReview } = request
  const submit = (result: unknown) => call('submit_result', { result })
  const check = 'sh greet.sh Ann | grep "Hello, Ann"'
  if (isReview) return qa()
  if (system.includes('You triage')) {
    return submit({ tier: 'patch', title: 'Say hello', checks: ['sh greet.sh'], proof: [check], setup: 'echo *ready*' })
  }
  if (system.includes('You plan')) {
    const task = { title: 'Change the word', instructions: 'Use Hello.', files: ['greet.sh'], checks: [check] }
    return submit({ criteria: ['It greets with Hello'], tasks: [{ ...task, criteria: [1] }] })
  }
  if (system.includes('You accept')) {
    return submit({ criteria: [{ id: 'AC1', conclusion: 'met', evidence: 'It printed Hello, Ann.' }] })
  }
  return writes(request, text.includes('greets nobody') ? greeting('Hello') : 'echo "Hello, $1"\n')
}

test('a sentence in the box becomes a merged commit', async ({ page, troupe, model }) => {
  test.slow()
  model.script = team(inTurn(sendsBack, verdict('pass')))
  makeRepository(troupe)
  await troupe.connectModel()
  await troupe.open()
  await ask(page, 'Greet with Hello', troupe.folder)
  await pick(page, 'Tier', 'Lite')
  await expectAccessible(page)
  await button(box(page), 'Start').click()

  const setup = page.getByRole('article', { name: 'Setup command' })
  await expect(setup).toContainText('echo *ready*', { timeout: slow })
  await button(setup, 'Approve and run it').click()
  await expectRun(page, 'Succeeded', slow)
  await expect(inspector(page)).toContainText('Delivered (lite)')
  await expect(inspector(page).getByRole('cell', { name: 'passed in round 2' })).toBeVisible()
  await expect(bar(page)).toContainText('Ready to merge')
  await expectAccessible(page)
  const file = join(troupe.folder, 'greet.sh')
  expect(readFileSync(file, 'utf8')).toBe(greeting('Hi'))

  await goTo(page, 'Board')
  const done = page.getByRole('region', { name: 'Done' })
  await expect(done.getByRole('heading', { name: 'folder', exact: true })).toBeVisible()
  await expect(done).toContainText('T1: Change the word')
  await done.getByText('Requirements and plan').click()
  await expect(page.getByRole('list', { name: 'Acceptance criteria' })).toHaveText('AC1It greets with Hello')
  await expect(page.getByRole('list', { name: 'Tasks' })).toContainText('Use Hello.')
  await expectAccessible(page)
  await page.keyboard.press('Escape')
  await done.getByText('P1 defect').click()
  await expect(page.getByRole('dialog')).toContainText('greets nobody')
  await expectAccessible(page)
  await page.keyboard.press('Escape')
  await done.getByText('QA: Say hello').click()
  await expect(page.getByRole('dialog').getByRole('list', { name: 'Findings' })).toContainText('greets nobody')
  await button(page, 'Open the run').click()
  await expect(inspector(page)).toContainText('Troupe ran its checks again in “Check what will be committed”')

  writeFileSync(file, 'echo mine\n')
  await button(bar(page), 'Review the changes').click()
  const review = page.getByRole('dialog', { name: 'Say hello' })
  await expect(review).toContainText(greeting('Hello').trim())
  await button(review, 'Merge into main').click()
  await expect(review.getByRole('alert')).toContainText('overwrite your uncommitted work in greet.sh')
  await expectAccessible(page)
  expect(readFileSync(file, 'utf8')).toBe('echo mine\n')
  writeFileSync(file, greeting('Hi'))
  await button(review, 'Merge into main').click()
  await expect(bar(page)).toContainText('Merged')
  expect(git(troupe, 'log', '--format=%s')).toBe('Say hello\nGreet')
  expect(git(troupe, 'status', '--short')).toBe('')
  expect(readFileSync(file, 'utf8')).toBe(greeting('Hello'))

  await goTo(page, 'Board')
  await expect(done).toContainText('P1 defect')
  await done.getByText('AC1: It greets with Hello').click()
  await expect(page.getByRole('dialog')).toContainText('Met')
  await expect(page.getByRole('dialog')).toContainText('It printed Hello, Ann.')
  await page.keyboard.press('Escape')
  await goTo(page, 'Runs')
  await expect(page.getByRole('main')).toContainText('Greet with Hello')
})

test('checks that already fail are a question, and a failed task’s work is read and kept', async ({
  page,
  troupe,
  model,
}) => {
  test.slow()
  const usual = team(() => verdict('pass'))
  model.script = (request) => {
    if (request.system.includes('You triage')) {
      return call('submit_result', { result: { tier: 'lite', title: 'Say hello', checks: ['grep Hello greet.sh'] } })
    }
    return request.system.includes('You are a developer') && afterTool(request)
      ? refuse(400, 'Not today')
      : usual(request)
  }
  makeRepository(troupe)
  await troupe.connectModel()
  await troupe.open()
  await ask(page, 'Greet with Hello', troupe.folder)
  await button(box(page), 'Start').click()

  const question = page.getByRole('article').filter({ hasText: 'grep Hello greet.sh' })
  await expect(question).toBeVisible({ timeout: slow })
  await expectAccessible(page)
  await button(question, 'Go on').click()
  await expectRun(page, 'Failed', slow)
  await expect(bar(page)).toContainText('1 file')
  await button(bar(page), 'Review the changes').click()
  const review = page.getByRole('dialog')
  await expect(review.getByRole('heading', { name: 'Unfinished: T1: Change the word' })).toBeVisible()
  await expect(review).toContainText('echo "Hello, $1"')
  await expectAccessible(page)
  await button(review, 'Keep the branch').click()
  await expect(bar(page)).toContainText('troupe/unfinished-t1-change-the-word')
  expect(git(troupe, 'show', `${git(troupe, 'branch', '--list', 'troupe/*')}:greet.sh`)).toContain('Hello')
  expect(readFileSync(join(troupe.folder, 'greet.sh'), 'utf8')).toBe(greeting('Hi'))
})

test('the box asks for a model, a first commit and consent to unconfined commands', async ({ page, troupe, model }) => {
  test.slow()
  test.skip(process.platform !== 'linux', 'It stands in for bubblewrap.')
  const programs = join(troupe.folder, '..', 'bin')
  mkdirSync(programs)
  writeFileSync(join(programs, 'bwrap'), '#!/bin/sh\necho No namespaces here >&2\nexit 1\n', { mode: 0o755 })
  troupe.env.PATH = programs + delimiter + troupe.env.PATH
  model.script = team(() => verdict('pass'))
  writeFileSync(join(troupe.folder, 'greet.sh'), greeting('Hi'))
  git(troupe, 'init', '-q', '-b', 'main')
  await troupe.api('Workflows', 'Create', '', '')
  await troupe.open()
  await troupe.restart()

  await ask(page, 'Greet with Hello', troupe.folder)
  await expect(box(page)).toContainText('has no commit yet')
  await button(box(page), 'Make the first commit').click()
  await expect(box(page)).not.toContainText('has no commit yet')
  await button(box(page), 'Start').click()
  await expect(box(page).getByRole('alert').first()).toContainText('model')
  await expect(button(box(page), 'Edit')).toBeHidden()

  await troupe.connectModel()
  await button(box(page), 'Start').click()
  await expect(box(page)).toContainText('No namespaces here')
  await expect(button(box(page), 'Start')).toBeDisabled()
  await box(page).getByRole('checkbox').check()
  await ask(page, 'Greet with Hello, please')
  await expect(box(page).getByRole('checkbox')).toBeChecked()
  await expectAccessible(page)
  expect(model.requests).toHaveLength(0)
  await button(box(page), 'Start').click()
  await button(page, 'Approve and run it').click({ timeout: slow })
  await button(bar(page), 'Review the changes').click({ timeout: slow })
  await expect(page.getByRole('dialog')).toContainText('patch.md')
})

test('a plain folder gets an offer, and a single agent’s branch is kept or discarded', async ({
  page,
  troupe,
  model,
}) => {
  test.slow()
  model.script = (request) => writes(request, greeting('Hello'))
  writeFileSync(join(troupe.folder, 'greet.sh'), greeting('Hi'))
  await troupe.connectModel()
  await troupe.api('Workflows', 'Create', '', '')
  await troupe.open()
  await ask(page, 'Say hello', troupe.folder)
  await expect(box(page)).toContainText('not a git repository')
  await pick(page, 'Who does it', 'developer')
  await expect(box(page).getByRole('combobox', { name: 'Tier' })).toBeHidden()
  await expectAccessible(page)
  await button(box(page), 'Make the first commit').click()
  await expect(box(page)).not.toContainText('not a git repository')
  const branches = () => git(troupe, 'branch', '--list', 'troupe/*')

  await button(box(page), 'Start').click()
  await button(bar(page), 'Review the changes').click({ timeout: slow })
  expect(branches()).toContain('say-hello')
  await button(page.getByRole('dialog'), 'Discard').click()
  await button(page.getByRole('alertdialog'), 'Discard').click()
  await expect(bar(page)).toContainText('Discarded')
  expect(branches()).toBe('')

  await button(page, 'Run again').click()
  await expect(box(page).getByRole('textbox')).toHaveValue('Say hello')
  await page.reload()
  await expect(box(page).getByRole('combobox', { name: 'Who does it' })).toHaveText('developer')
  await ask(page, 'Try again')
  await page.keyboard.press('Control+Enter')
  await button(bar(page), 'Review the changes').click({ timeout: slow })
  await button(page.getByRole('dialog'), 'Keep the branch').click()
  await expect(bar(page)).toContainText('Kept')
  expect(git(troupe, 'show', `${branches()}:greet.sh`)).toContain('Hello')
  expect(readFileSync(join(troupe.folder, 'greet.sh'), 'utf8')).toBe(greeting('Hi'))
})

test('a Commit node asks for a branch, and the Run dialog for a repository', async ({ page, troupe }) => {
  const name = await troupe.importWorkflow({
    troupe: 1,
    name: 'Stamp',
    nodes: [{ id: 'stamp', kind: 'code', language: 'shell', code: 'echo stamped > stamp.txt' }],
  })
  writeFileSync(join(troupe.folder, 'notes.txt'), 'Notes\n')
  await troupe.open(`#/workflows/${name}`)
  await card(page, 'stamp').click()
  await page.getByRole('region', { name: 'Palette' }).getByRole('button', { name: 'Commit', exact: true }).click()
  await fill(page, 'Message', 'Add a stamp')
  await expect(inspector(page)).toContainText('It needs the workflow to work on a branch of its own.')
  await expectAccessible(page)
  await button(inspector(page), 'Switch on').click()
  await expect(inspector(page).getByRole('alert')).toBeHidden()
  await expectSaved(page)

  await button(page, 'Run').click()
  const dialog = page.getByRole('dialog')
  await dialog.getByRole('textbox', { name: 'Repository' }).fill(troupe.folder)
  await expect(dialog).toContainText('not a git repository')
  await button(dialog, 'Make the first commit').click()
  await expect(dialog).not.toContainText('not a git repository')
  await dialog.getByRole('checkbox').check()
  await button(dialog, 'Run').click()
  await button(bar(page), 'Review the changes').click({ timeout: slow })
  await expect(dialog).toContainText('stamped')
  expect(existsSync(join(troupe.folder, 'stamp.txt'))).toBe(false)
})

test('a copy of Deliver opens without problems, and is offered in the box', async ({ page, troupe }) => {
  test.slow()
  await troupe.connectModel()
  await troupe.open()
  await page.getByRole('button', { name: /^Deliver/ }).click()
  await button(page.getByRole('dialog'), 'Create').click()
  await button(page, 'Inspector').click()
  await expect(inspector(page).getByRole('switch', { name: 'Work on a branch of its own' })).toBeChecked()
  await expectAccessible(page)
  await button(page, 'Fit to view').click()
  await expect(card(page, 'commit')).toBeVisible()
  await expect(page.getByRole('img', { name: /^Problem/ })).toHaveCount(0)
  await card(page, 'task').click()
  await expect(inspector(page).getByRole('switch', { name: 'Work in a worktree of its own' })).toBeChecked()
  await button(page, 'Fit to view').click()
  await card(page, 'ready').click()
  await expect(inspector(page).getByRole('textbox', { name: 'Command', exact: true })).toContainText('triage.setup')
  await expectAccessible(page)
  await goTo(page, 'Workflows')
  await pick(page, 'Who does it', 'Deliver \\(your copy')
  await expect(box(page).getByRole('combobox', { name: 'Tier' })).toBeVisible()
})
