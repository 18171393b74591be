import type { Page } from '@playwright/test'
import { card, editorInspector, expectSaved } from './canvas'
import { expect, expectAccessible, hang, inTurn, type Model, say, test, type Troupe, verdict } from './fixtures'
import { finishRun, goTo, inspector, selectStep, timeline } from './runs'

const chain = `troupe: 1
name: Chain
roles: {Poet: {persona: You write verse., tools: read-only}}
nodes:
  - {id: research, kind: agent, title: Research, prompt: Find facts.}
  - {id: draft, kind: agent, title: Draft, role: Poet, prompt: Write it., dependsOn: [research]}
  - {id: polish, kind: agent, title: Polish, prompt: Polish it., dependsOn: [draft]}
`

async function open(troupe: Troupe, model: Model, file = chain) {
  model.script = () => say(`Answer ${model.requests.length}`)
  await troupe.connectModel()
  const name = await troupe.importWorkflow(file)
  await troupe.open(`#/workflows/${name}`)
}

const panel = (page: Page) => page.getByRole('region', { name: 'Trying this node' })
const status = (page: Page) => page.getByRole('status', { name: 'The trial’s status' })
const select = (page: Page, id: string) => card(page, id).click({ position: { x: 60, y: 14 } })

async function start(page: Page) {
  const dialog = page.getByRole('dialog')
  await dialog.getByRole('list', { name: 'Will run' }).waitFor()
  for (const box of await dialog.getByRole('checkbox').all()) await box.check()
  await dialog.getByRole('button', { name: 'Start the trial' }).click()
}

async function retype(page: Page, id: string, task: string) {
  await select(page, id)
  await editorInspector(page).getByRole('textbox', { name: 'Task' }).fill(task)
}

test('changing the last prompt pays for it alone, and an earlier edit marks all that follows', async ({
  page,
  troupe,
  model,
}) => {
  await open(troupe, model)
  await select(page, 'polish')
  await page.keyboard.press('r')
  await expect(page.getByRole('dialog')).toContainText('3 nodes call a model.')
  await expectAccessible(page)
  await start(page)
  await expect(card(page, 'polish')).toContainText('Answer 3')
  await expect(status(page)).toHaveText('Succeeded')
  await expect(panel(page)).toContainText('Answer 3')
  await panel(page).getByRole('tab', { name: 'Input' }).click()
  await expect(panel(page)).toContainText('Answer 2')

  await retype(page, 'polish', 'Polish it well.')
  await expect(card(page, 'polish')).toContainText('Stale')
  await expect(card(page, 'draft')).not.toContainText('Stale')
  await page.keyboard.press('ControlOrMeta+Shift+Enter')
  await expect(card(page, 'polish')).toContainText('Answer 4')
  await expect(card(page, 'polish')).not.toContainText('Stale')
  expect(model.requests).toHaveLength(4)
  expect(model.requests[3]!.last).toMatch(/Polish it well\.[^]*Answer 2/)

  await retype(page, 'draft', 'Write it in rhyme.')
  await expect(card(page, 'polish')).toContainText('Stale')
  await expect(panel(page)).toContainText('The node or its role has been edited since.')
  await expectAccessible(page)
  await select(page, 'draft')
  await page.keyboard.press('Shift+R')
  await expect(page.getByRole('list', { name: 'Will run' }).getByRole('listitem')).toHaveText([/Draft/, /Polish/])
  await expect(page.getByRole('list', { name: 'Will not run' })).toContainText('Research')
  await page.keyboard.press('Enter')
  await expect(card(page, 'polish')).toContainText('Answer 6')

  await page.getByRole('link', { name: 'Open its record' }).click()
  await expect(page.getByRole('main')).toContainText('Trial')
})

test('an output is written, pinned, renamed and unpinned, and an ordinary run ignores it', async ({
  page,
  troupe,
  model,
  api,
}) => {
  await open(troupe, model)
  await select(page, 'draft')
  await panel(page).getByRole('button', { name: 'Edit the output…' }).click()
  const dialog = page.getByRole('dialog')
  await dialog.getByRole('textbox', { name: 'Output' }).fill('{ my own draft')
  await dialog.getByRole('combobox', { name: 'Read it as' }).click()
  await page.getByRole('option', { name: 'JSON' }).click()
  await dialog.getByRole('button', { name: 'Pin', exact: true }).click()
  await expect(dialog).toContainText('not valid JSON')
  await expectAccessible(page)
  await dialog.getByRole('textbox', { name: 'Output' }).fill('{"verse": "my own draft"}')
  await page.keyboard.press('ControlOrMeta+Enter')
  await expect(card(page, 'draft')).toContainText('Pinned')

  await editorInspector(page).getByRole('textbox', { name: 'Id' }).fill('verse')
  await page.keyboard.press('Enter')
  await expectSaved(page)
  await expect(card(page, 'verse')).toContainText('Pinned')
  await select(page, 'polish')
  await panel(page).getByRole('button', { name: 'Try this node' }).click()
  await start(page)
  await expect(status(page)).toHaveText('Succeeded')
  expect(model.requests.map(({ last }) => last)).toEqual([expect.stringContaining('my own draft')])

  await api('Runs', 'Start', { workflow: 'Chain' })
  await expect(card(page, 'research')).toContainText('Answer 2')
  await expect.poll(() => model.requests.length).toBe(4)
  expect(model.requests[3]!.last).not.toContain('my own draft')
  await select(page, 'verse')
  await page.keyboard.press('p')
  await expect(card(page, 'verse')).toContainText('Answer 3')
  await page.getByRole('button', { name: 'Pin it again' }).click()
  await expect(card(page, 'verse')).toContainText('my own draft')
})

test('a trial’s record says what was pinned and what left out, and the list marks it', async ({
  page,
  troupe,
  model,
}) => {
  await open(troupe, model)
  await select(page, 'draft')
  await panel(page).getByRole('button', { name: 'Edit the output…' }).click()
  await page.getByRole('dialog').getByRole('textbox', { name: 'Output' }).fill('My own draft')
  await page.keyboard.press('ControlOrMeta+Enter')
  await expect(card(page, 'draft')).toContainText('Pinned')
  await select(page, 'polish')
  await panel(page).getByRole('button', { name: 'Try this node' }).click()
  await start(page)
  await expect(status(page)).toHaveText('Succeeded')

  await page.getByRole('link', { name: 'Open its record' }).click()
  const steps = timeline(page).getByRole('listitem')
  await expect(steps).toHaveText([/^ResearchLeft out$/, /^DraftPinned$/, /^Polish\d/])
  await expect(card(page, 'research')).toContainText('Left out')
  await expect(card(page, 'draft')).toContainText(/No model ran.*Pinned/)
  await expect(page.getByRole('main')).not.toContainText('Disabled')
  await selectStep(page, 'Draft')
  await expect(inspector(page)).toContainText('Its output was pinned in the editor.')
  await expect(inspector(page)).toContainText('My own draft')

  await finishRun(troupe, 'Chain')
  await goTo(page, 'Runs')
  const rows = page.locator('tbody tr')
  await expect(rows.getByRole('link')).toHaveText(['Chain', 'Chain · Polish'])
  await expect(rows.nth(0)).not.toContainText('Trial')
  await expect(rows.nth(1)).toContainText('Trial')

  for (const row of await rows.all()) await row.getByRole('checkbox').check()
  await page.getByRole('button', { name: 'Compare' }).click()
  await expect(page.getByRole('button', { name: /^Research/ })).toContainText(/Left out.*Succeeded/)
})

test('a card shows the verdict on its output, until that is stale', async ({ page, troupe, model }) => {
  await open(troupe, model, chain.replace('prompt: Find facts.', 'prompt: Find facts., review: {role: editor}'))
  const review = inTurn(verdict('rework', 'It names no source.'), verdict('pass'))
  model.script = ({ isReview }) => (isReview ? review() : say(`Answer ${model.requests.length}`))
  await select(page, 'research')
  await page.keyboard.press('r')
  await start(page)
  await expect(card(page, 'research')).toContainText('passed, round 2')

  // This trial only keeps the reviewed output.
  await select(page, 'draft')
  await page.keyboard.press('r')
  await start(page)
  await expect(card(page, 'draft')).toContainText('Answer 5')
  await page.reload()
  await expect(card(page, 'research')).toContainText('passed, round 2')
  await expectAccessible(page)

  await retype(page, 'research', 'Find other facts.')
  await expect(card(page, 'research')).toContainText('Stale')
  await expect(card(page, 'research')).not.toContainText('passed')
})

test('a trial shows its progress on the card, and can be stopped', async ({ page, troupe, model }) => {
  await open(troupe, model)
  model.script = () => hang('Half a thought')
  await select(page, 'research')
  await page.keyboard.press('r')
  await start(page)
  await expect(card(page, 'research')).toContainText('Half a thought')
  await expect(panel(page)).toContainText('Half a thought')
  await page.getByRole('region', { name: 'Trial', exact: true }).getByRole('button', { name: 'Stop' }).click()
  await expect(status(page)).toHaveText('Cancelled')
  await expect(card(page, 'research')).not.toContainText('Half a thought')
})

test('a trial asks for inputs, and its approval is marked in the inbox', async ({ page, troupe, model }) => {
  const file = `troupe: 1
name: Gate
inputs: {topic: {}}
nodes:
  - {id: draft, kind: agent, prompt: "On {{inputs.topic}}."}
  - {id: ok, kind: approval, dependsOn: [draft]}
  - {id: end, kind: output, dependsOn: [ok]}
`
  await open(troupe, model, file)
  await select(page, 'end')
  await page.keyboard.press('r')
  await start(page)
  await expect(page.getByRole('textbox', { name: 'topic' })).toHaveAttribute('aria-invalid', 'true')
  await page.getByRole('textbox', { name: 'topic' }).fill('owls')
  await start(page)
  await expect(card(page, 'ok')).toContainText('Waiting for you')
  await expect(page.getByRole('link', { name: 'Answer its question' })).toBeVisible()
  expect(model.requests[0]!.last).toBe('On owls.')
  await page.getByRole('link', { name: /Inbox/ }).click()
  await expect(page.getByRole('main')).toContainText('Trial')
})

test('the preview shows what the model then gets', async ({ page, troupe, model }) => {
  await open(troupe, model)
  await select(page, 'research')
  await page.keyboard.press('r')
  await start(page)
  await expect(status(page)).toHaveText('Succeeded')
  await select(page, 'draft')
  await panel(page).getByRole('button', { name: 'Preview the prompt' }).click()
  const dialog = page.getByRole('dialog')
  await expect(dialog).toContainText(/About \S+ tokens/)
  const shown = (name: string) => dialog.getByRole('region', { name }).locator('.font-mono').innerText()
  const [system, message] = [await shown('System message'), await shown('User message')]
  const tools = await dialog.locator('summary').allInnerTexts()
  await expectAccessible(page)
  expect(model.requests).toHaveLength(1)

  await page.keyboard.press('Escape')
  await select(page, 'draft')
  await page.keyboard.press('r')
  await start(page)
  await expect(card(page, 'draft')).toContainText('Answer 2')
  expect(model.requests[1]).toMatchObject({ system, last: message, tools })
})

test('a role answers in a quick chat with its unsaved persona, and no tools', async ({ page, troupe, model }) => {
  await troupe.connectModel()
  await troupe.open('#/roles')
  await page.getByRole('textbox', { name: 'Persona' }).fill('You are a pirate.')
  await page.getByRole('button', { name: 'Try it' }).click()
  const chat = page.getByRole('complementary', { name: 'Quick chat' })
  await page.keyboard.type('Who are you?')
  await page.keyboard.press('Enter')
  await expect(chat).toContainText(/Done\.mock\/small110 tokens/)
  expect(model.requests[0]).toMatchObject({ system: 'You are a pirate.', tools: [] })
  await expectAccessible(page)

  model.script = () => hang('Arr, I be')
  await page.keyboard.type('Go on.')
  await page.keyboard.press('Enter')
  await expect(chat).toContainText('Arr, I be')
  await chat.getByRole('button', { name: 'Stop' }).click()
  await expect(chat).toContainText('Stopped')
  expect(model.requests[1]!.text).toContain('Who are you?\nDone.\nGo on.')
})

test('a loop says how many rounds it will pay for', async ({ page, troupe, model }) => {
  const loop = '{id: each, kind: loop, items: "[1, 2, 3]", body: [{id: write, kind: agent, prompt: Write.}]}'
  await open(troupe, model, `troupe: 1\nname: Rounds\nnodes: [${loop}]`)
  await select(page, 'write')
  await page.keyboard.press('ControlOrMeta+Shift+Enter')
  await expect(page.getByRole('list', { name: 'Will run' })).toContainText('The whole loop runs: 3 rounds')
  await expect(page.getByRole('dialog')).toContainText('A loop calls a model in every round.')
  await expectAccessible(page)
  expect(model.requests).toHaveLength(0)
})
