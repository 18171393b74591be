import type { Page } from '@playwright/test'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { call, expect, expectAccessible, hang, inTurn, type Model, type Reply, say, test } from './fixtures'
import { button, fact, finishRun, goTo } from './runs'

const panel = (page: Page) => page.getByRole('complementary', { name: 'Assistant' })
const card = (page: Page, id: string) => page.getByTestId(`rf__node-${id}`)

async function send(page: Page, text: string) {
  await panel(page).getByLabel('Message').fill(text)
  await page.keyboard.press('Enter')
}

/** Scripts the assistant's turns. Any other agent gives a slogan. */
function converse(model: Model, ...replies: Reply[]) {
  const next = inTurn(...replies)
  model.script = ({ tools }) => (tools.includes('team_assign') ? next() : say('Bread worth waking for.'))
}

const digest = (reviewer: string) => `
troupe: 1
name: Commit digest
nodes:
  - {id: nine, kind: schedule, cron: "0 9 * * 1-5"}
  - {id: log, kind: code, title: New commits, dependsOn: [nine], language: shell, code: git log --since=1.day}
  - id: summary
    kind: agent
    dependsOn: [log]
    role: writer
    prompt: Summarise these commits.
    review: {role: ${reviewer}, criteria: [Every claim is in the log]}
`

test('a sentence becomes a valid graph on the canvas, as one change to undo', async ({ page, troupe, model, api }) => {
  await troupe.connectModel()
  const { id } = await api<{ id: string }>('Workflows', 'Create', '', '')
  converse(
    model,
    call('team_workflow_format', {}),
    call('team_save_workflow', { workflowId: id, yaml: digest('fact-cheker') }),
    call('team_save_workflow', { workflowId: id, yaml: digest('fact-checker') }),
    say('It is on the canvas. **Switch it on** in Schedules, and pick your repository there.'),
  )
  await troupe.open(`#/workflows/${id}`)
  await button(page, 'Assistant').click()
  await panel(page)
    .getByRole('button', { name: /^Every weekday at nine/ })
    .click()
  await button(panel(page), 'Send').click()
  await expect(panel(page)).toContainText('Switch it on in Schedules')
  expect(model.requests[0].last).toContain(id)
  expect(model.requests[2].last).toMatch(/Nothing was saved.*fact-cheker.*fact-checker/s)
  for (const node of ['nine', 'log', 'summary']) await expect(card(page, node)).toBeInViewport({ ratio: 0.99 })
  await expect(card(page, 'summary')).toContainText('fact-checker')
  expect(await api('Runs', 'Preflight', id)).toMatchObject({ problems: [] })
  expect(await api('Schedules', 'List', id)).toMatchObject([{ enabled: false }])
  await expect(panel(page).getByRole('link', { name: 'Only you can switch it on' })).toBeVisible()
  await expectAccessible(page)

  await button(page.getByRole('main'), 'Undo').click()
  await expect(page.locator('.react-flow__node')).toHaveCount(0)
  await expect.poll(() => api('Workflows', 'Get', id)).toMatchObject({ document: { name: 'Untitled', nodes: [] } })
})

test('a new workflow opens, and its card takes it back', async ({ page, troupe, model, api }) => {
  await troupe.open()
  await button(page, 'Assistant').click()
  await expect(button(panel(page), 'Connect a model')).toBeVisible()
  await troupe.connectModel()
  converse(model, call('team_save_workflow', { yaml: digest('editor') }), say('Here it is.'))
  await send(page, 'A digest, please')
  await expect(card(page, 'summary')).toBeVisible()
  await button(panel(page), 'Undo').click()
  await expect(panel(page)).toContainText('This workflow has been deleted.')
  await expect(card(page, 'summary')).toBeHidden()
  expect(await api('Workflows', 'List')).toEqual([])
})

test('it asks before a run can write, across a crash, and the run reports back', async ({ page, troupe, model }) => {
  await troupe.connectModel()
  const yaml = 'troupe: 1\nname: Stamp\nnodes: [{id: stamp, kind: code, language: shell, code: touch stamped}]'
  converse(
    model,
    call('team_save_workflow', { yaml }),
    call('team_run_workflow', { workflowId: 'Stamp', workspace: troupe.folder }),
    say('Started.'),
    say('The folder is stamped.'),
  )
  await troupe.open('#/runs')
  await button(page, 'Assistant').click()
  await send(page, 'Stamp my folder')
  const question = panel(page).getByRole('region', { name: 'Asks for your yes' })
  await expect(question).toContainText('Runs shell code in the workspace')
  await expect(question).toContainText('touch stamped')
  await troupe.restart('SIGKILL')
  await button(page, 'Assistant').click()
  await button(panel(page), 'Conversations').click()
  await panel(page)
    .getByRole('button', { name: /^Stamp my folder/ })
    .click()
  await expect(question).toContainText(troupe.folder)
  await expectAccessible(page)
  expect(existsSync(join(troupe.folder, 'stamped'))).toBe(false)

  await button(question, 'Allow').click()
  await expect(panel(page)).toContainText('The folder is stamped.')
  await expect(panel(page).getByRole('article', { name: 'Run of Stamp' })).toContainText('Succeeded')
  expect(existsSync(join(troupe.folder, 'stamped'))).toBe(true)
  expect(model.requests.at(-1)?.last).toContain('stamp: succeeded')
  await expectAccessible(page)

  await finishRun(troupe, 'Stamp')
  await panel(page).getByRole('article', { name: 'Run of Stamp' }).getByRole('link', { name: 'Open' }).click()
  await expect(fact(page, 'Started by')).toHaveText('The assistant')
  await goTo(page, 'Runs')
  await expect(page.locator('tbody tr')).toHaveCount(2)
  await page.getByRole('combobox', { name: 'Started by' }).click()
  await page.getByRole('option', { name: 'By the assistant' }).click()
  await expect(page.locator('tbody tr')).toHaveText([/Stamp.*By the assistant/])
})

test('an answer streams and stops', async ({ page, troupe, model }) => {
  await troupe.connectModel()
  converse(model, hang('Let me think '), say('Done.'))
  await troupe.open('#/settings/mcp')
  await expect(page.getByRole('main')).toContainText(/"mcp".*"TROUPE_HOME"/s)
  await button(page, 'Assistant').click()
  await send(page, 'A slogan for a bakery')
  await expect(panel(page)).toContainText('Let me think')
  await button(panel(page), 'Stop').click()
  await button(panel(page), 'Continue').click()
  await expect(panel(page)).toContainText('Done.')

  await button(panel(page), 'Conversations').click()
  await expectAccessible(page)
  await button(panel(page), 'Delete').click()
  await button(page.getByRole('alertdialog'), 'Delete').click()
  await expect(panel(page)).toContainText('No conversations yet')
})

test('a change to a role can be taken back', async ({ page, troupe, model, api }) => {
  await troupe.connectModel()
  const before = await api('Roles', 'List')
  converse(model, call('team_create_agent', { id: 'editor', systemPrompt: 'Be terse.' }), say('Changed.'))
  await troupe.open('#/runs')
  await button(page, 'Assistant').click()
  await send(page, 'Make the editor terse')
  await expect(panel(page)).toContainText('Changed.')
  expect(await api('Roles', 'List')).not.toEqual(before)
  await button(panel(page), 'Undo').click()
  await expect(panel(page).getByRole('article', { name: 'editor' })).toContainText('Undone')
  expect(await api('Roles', 'List')).toEqual(before)
})

test('a conversation captains a team, across a crash, until it is deleted', async ({ page, troupe, model }) => {
  test.slow()
  await troupe.connectModel()
  const members = ['ann', 'bo', 'cy'].map((name) => ({ name, role: 'writer' }))
  const tasks = [
    { id: 'slogan', title: 'Write a slogan', instructions: 'DO slogan', assignee: 'ann' },
    { id: 'name', title: 'Find a name', instructions: 'DO name', assignee: 'bo' },
    { id: 'sign', title: 'Word the sign', instructions: 'DO sign', assignee: 'ann', dependsOn: ['slogan', 'name'] },
  ]
  let crashed = false
  model.script = ({ tools, last, text, system }) => {
    if (tools.includes('team_assign')) {
      if (last.endsWith('Open a bakery')) return call('team_assign', { members, tasks })
      if (last.includes('I am stuck')) return call('team_assign', { reassign: [{ id: 'name', assignee: 'cy' }] })
      if (last.includes('Rise early')) return say('Ann has shortened it.')
      return say(last.includes('<report task="sign"') ? 'The sign is ready.' : 'The team is on it.')
    }
    if (system.includes('You are bo'))
      return text.includes('Sent.') ? hang() : call('send_message', { to: 'captain', text: 'I am stuck.' })
    if (last.includes('Shorter')) return say(text.includes('Bread worth waking for.') ? 'Rise early.' : 'What?')
    return text.includes('DO slogan') && !crashed ? hang('Thinking of crusts') : say('Bread worth waking for.')
  }
  const view = page.getByRole('region', { name: 'Team', exact: true })
  const bar = panel(page).getByRole('region', { name: 'Its team' })
  const row = (list: string, name: string) =>
    view
      .getByRole('list', { name: list })
      .getByRole('listitem')
      .filter({ has: page.getByText(name, { exact: true }) })

  await troupe.open('#/runs')
  await button(page, 'Assistant').click()
  await send(page, 'Open a bakery')
  await expect(panel(page)).toContainText(/Mail from bo\s*I am stuck/)
  await expect(bar).toContainText(/Running.*1 of 3.*ann.*bo.*cy/)
  await bar.getByRole('link', { name: 'Open team' }).click()
  await expect(row('Members', 'ann')).toContainText(/Running.*Thinking of crusts/)
  await expect(button(view, 'Attempt 2, by cy')).toBeVisible()
  expect(model.requests.filter(({ last }) => last.includes('DO slogan'))).toHaveLength(1)
  await expectAccessible(page)

  crashed = true
  await troupe.restart('SIGKILL')
  await button(page, 'Assistant').click()
  await button(panel(page), 'Conversations').click()
  await panel(page)
    .getByRole('button', { name: /^Open a bakery/ })
    .click()
  await expect(panel(page)).toContainText('The sign is ready.')
  await bar.getByRole('link', { name: 'Open team' }).click()
  await expect(bar).toContainText(/At rest.*3 of 3/)
  await expect(row('Tasks', 'Word the sign')).toContainText('Done')

  await button(view, 'Mail for ann').click()
  await view.getByLabel('Message').fill('Shorter, please.')
  await button(view, 'Send').click()
  await expect(panel(page)).toContainText('Ann has shortened it.')
  await expect(row('Members', 'ann')).toContainText('Last: Follow-up for ann')
  await expectAccessible(page)

  await button(panel(page), 'Conversations').click()
  await button(panel(page), 'Delete').click()
  await button(page.getByRole('alertdialog'), 'Delete').click()
  await button(view, 'Mail for ann').click()
  await expect(view).toContainText('This team ended when its conversation was deleted.')
})
