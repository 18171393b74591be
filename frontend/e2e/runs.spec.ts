import { expect, expectAccessible, hang, inTurn, refuse, say, test } from './fixtures'
import { button, expectRun, fact, goTo, inspector, saved, selectStep, startRun, timeline } from './runs'

const article = `
troupe: 1
name: Article
inputs:
  topic: {default: tides}
roles:
  author: {persona: You write plainly., model: mock/large, effort: high, maxOutputTokens: 900, tools: none}
nodes:
  - {id: outline, kind: agent, role: author, prompt: "Outline {{ inputs.topic }}"}
  - {id: draft, kind: agent, role: author, dependsOn: [outline], prompt: Write the draft}
  - {id: long, kind: if, dependsOn: [draft], condition: input.length > 500}
  - {id: trim, kind: code, dependsOn: [long.true], code: "return input.slice(0, 500)"}
  - {id: report, kind: output, dependsOn: [trim, long.false], file: article.md}
`

test.beforeEach(({ troupe }) => troupe.connectModel())

test('a finished run explains each step, and gives its files and its report', async ({ page, troupe, model }) => {
  model.script = inTurn(
    say('Moon, sun, sea.'),
    say('The **moon** pulls. <img src=x onerror="alert(1)"> ![x](http://127.0.0.1:9/x.png)'),
  )
  await startRun(troupe, article)
  await expectRun(page, 'Succeeded')
  await expect(page.locator('header')).toContainText('220 tokens')
  await expect(page.locator('header')).toContainText('Cost unknown')
  await expect(inspector(page).locator('strong')).toHaveText('moon')
  await expect(inspector(page).locator('img')).toHaveCount(0)
  await expect(inspector(page).getByRole('row', { name: /author/ })).toHaveText(/mock\/large22200%unknown/)
  await expectAccessible(page)

  const file = await saved(page, () => button(inspector(page), 'Save as…').click())
  expect(file).toEqual({ name: 'article.md', text: expect.stringContaining('The **moon** pulls.') })
  for (const format of ['HTML', 'Markdown']) {
    await button(page, 'More').click()
    const report = await saved(page, () => page.getByRole('menuitem', { name: `Export as ${format}` }).click())
    expect(report.text).toContain('Moon, sun, sea.')
  }

  await selectStep(page, 'Draft')
  await expect(fact(page, 'Model')).toHaveText('mock/large')
  await expect(fact(page, 'Effort')).toHaveText('high')
  await expect(fact(page, 'Output cap')).toHaveText('900 tokens')
  await expect(fact(page, 'Persona')).toHaveText('You write plainly.')
  await expectAccessible(page)
  await selectStep(page, 'Trim')
  await expect(inspector(page)).toContainText(/Why it did not run.*long/i)

  await page.getByRole('link', { name: 'Edit workflow' }).click()
  await expect(page).toHaveURL(/#\/workflows\/Article$/)
})

test('after a crash, Continue pays only for what was cut off', async ({ page, troupe, model, restart }) => {
  model.script = inTurn(say('Moon, sun, sea.'), hang('The moon '), say('The moon pulls.'))
  await startRun(troupe, article)
  await expect.poll(() => model.requests.length).toBe(2)
  await restart('SIGKILL')
  await expectRun(page, 'Interrupted')

  await button(inspector(page), 'Continue').click()
  const dialog = page.getByRole('dialog')
  await expect(dialog.getByRole('list', { name: 'Reused, at no cost' })).toContainText('Outline')
  await expect(dialog.getByRole('list', { name: 'Reused, at no cost' })).not.toContainText('Draft')
  await expect(dialog.getByLabel('Use the edited workflow')).toBeHidden()
  await expectAccessible(page)
  await button(dialog, 'Continue').click()
  await expectRun(page, 'Succeeded')
  await expect(inspector(page)).toContainText('The moon pulls.')
  await expect(timeline(page).getByRole('button', { name: /Outline/ })).toContainText('Reused')
  expect(model.requests).toHaveLength(3)

  await page.getByRole('link', { name: 'Open the earlier run' }).click()
  await expectRun(page, 'Interrupted')
  await expect(button(page, 'Continue')).toHaveCount(0)
  await page.getByRole('link', { name: 'Open its continuation' }).click()
  await expectRun(page, 'Succeeded')
})

test('a failure says why, and can go on with the mended workflow', async ({ page, troupe, model }) => {
  model.script = ({ last }) =>
    last.includes('Write the draft') ? refuse(400, 'That prompt is not allowed.') : say('Fine.')
  await startRun(troupe, article)
  await expectRun(page, 'Failed')
  await expect(inspector(page).getByRole('alert')).toContainText(/“Draft” failed.*That prompt is not allowed\./)
  await expectAccessible(page)
  await button(page, 'Show the step').click()
  await expect(inspector(page).getByRole('heading', { name: 'Draft', exact: true })).toBeVisible()

  const stored = await troupe.api<{ id: string; revision: number; document: object }>('Workflows', 'Get', 'Article')
  const mended = JSON.parse(JSON.stringify(stored.document).replace('Write the draft', 'Compose it'))
  await troupe.api('Workflows', 'Save', stored.id, stored.revision, mended)
  await button(inspector(page), 'Continue').click()
  await page.getByLabel('Use the edited workflow').check()
  await button(page.getByRole('dialog'), 'Continue').click()
  await expectRun(page, 'Succeeded')
  expect(model.requests.map(({ last }) => last.split(' ')[0])).toEqual(['Outline', 'Write', 'Compose'])
})

test('a spent budget can be raised', async ({ page, troupe }) => {
  await startRun(troupe, `${article}limits: {calls: 1}`)
  await expect(inspector(page).getByRole('alert')).toContainText('The budget is spent')
  await button(inspector(page), 'Continue').click()
  const dialog = page.getByRole('dialog')
  await dialog.getByLabel('Model calls').fill('many')
  await button(dialog, 'Continue').click()
  await expect(dialog.getByRole('alert')).toContainText('calls')
  await dialog.getByLabel('Model calls').fill('5')
  await button(dialog, 'Continue').click()
  await expectRun(page, 'Succeeded')
})

test('a run goes again from one step, or whole with its own inputs', async ({ page, troupe, model }) => {
  model.script = inTurn(say('Moon.'), say('First draft.'), say('Second draft.'), say('Third.'))
  await startRun(troupe, article, { topic: 'eclipses' })
  await expectRun(page, 'Succeeded')
  await selectStep(page, 'Draft')
  await button(page, 'Run again from here').click()
  await expect(page.getByRole('list', { name: 'Will run' })).toContainText('Draft')
  await button(page.getByRole('dialog'), 'Run again').click()
  await expect(inspector(page)).toContainText('Second draft.')
  await expectRun(page, 'Succeeded')
  expect(model.requests).toHaveLength(3)

  await button(page, 'Run again').click()
  await expect(page.getByLabel('topic')).toHaveValue('eclipses')
  await button(page.getByRole('dialog'), 'Run').click()
  await expect(inspector(page)).toContainText('Third.')
})

test('the list is live, filters, and deletes only what has ended', async ({ page, troupe, model }) => {
  await troupe.open('#/runs')
  await expect(page.getByText('No runs yet')).toBeVisible()
  await expectAccessible(page)
  const quick = await troupe.importWorkflow({
    troupe: 1,
    name: 'Quick',
    nodes: [{ id: 'out', kind: 'output', value: 1 }],
  })
  await troupe.api('Runs', 'Start', { workflow: quick, accept: true })
  const rows = page.locator('tbody tr')
  await expect(rows).toHaveText([/Succeeded.*Quick/])
  model.script = () => hang()
  await startRun(troupe, article)
  await goTo(page, 'Runs')
  await expect(rows).toHaveText([/Running.*Article/, /Quick/])

  await expect(button(rows.first(), 'Delete run')).toBeDisabled()
  await button(rows.first(), 'Delete run').hover()
  await expect(page.getByRole('tooltip')).toContainText(/stop/i)
  await rows.first().click()
  await button(page, 'Stop').click()
  await expectRun(page, 'Cancelled')
  await goTo(page, 'Runs')
  await expect(button(rows.first(), 'Continue')).toBeVisible()
  await expectAccessible(page)

  await page.getByLabel('Status').click()
  await page.getByRole('option', { name: 'Succeeded' }).click()
  await expect(rows).toHaveText([/Quick/])
  await page.getByLabel('Workflow', { exact: true }).click()
  await page.getByRole('option', { name: 'Article' }).click()
  await button(page, 'Show all runs').click()

  await button(rows.filter({ hasText: 'Article' }), 'Delete run').click()
  await button(page.getByRole('alertdialog'), 'Delete').click()
  await expect(rows).toHaveText([/Quick/])
})

test('the list scrolls to the oldest run, and renders only what is in sight', async ({ page, troupe }) => {
  const workflow = await troupe.importWorkflow({
    troupe: 1,
    name: 'Quick',
    nodes: [{ id: 'out', kind: 'output', value: 1 }],
  })
  for (let n = 0; n < 120; n++) await troupe.api('Runs', 'Start', { workflow, accept: true })
  await troupe.open('#/runs')
  await expect(page.locator('header')).toContainText('120 runs')
  await page.locator('tbody a').first().hover()
  await page.mouse.wheel(0, 1e5)
  await expect(page.locator('tr[aria-rowindex="121"]')).toBeInViewport()
  expect(await page.locator('tbody tr').count()).toBeLessThan(40)
})
