import type { Page } from '@playwright/test'
import { expect, expectAccessible, hang, inTurn, say, slowly, test, type Troupe, verdict } from './fixtures'
import { button, expectRun, finishRun, goTo, inspector, saved, selectStep, startRun, timeline } from './runs'

const brief = `
troupe: 1
name: Brief
inputs:
  topic: {default: tides}
roles:
  scout: {persona: You look things up., tools: none}
  author: {persona: You write plainly., model: mock/large, tools: none}
  critic: {persona: You doubt., tools: none}
nodes:
  - {id: a, title: Quick look, kind: agent, role: scout, prompt: QUICK}
  - {id: b, title: Deep look, kind: agent, role: scout, prompt: DEEP}
  - {id: c, title: Write it up, kind: agent, role: author, dependsOn: [a, b], prompt: "WRITE {{ inputs.topic }}", review: {role: critic}}
  - {id: d, title: Count, kind: code, dependsOn: [c], code: "return {words: input.split(' ').length}"}
`

const choose = async (page: Page, label: string, option: string) => {
  await page.getByLabel(label, { exact: true }).click()
  await page.getByRole('option', { name: option }).click()
}

const priceTheLargeModel = (troupe: Troupe, url: string) =>
  troupe.api('Providers', 'Save', {
    provider: {
      name: 'mock',
      kind: 'openai-compatible',
      url,
      overrides: [{ id: 'large', price: { input: 1000, output: 10_000 } }],
    },
  })

test.beforeEach(({ troupe }) => troupe.connectModel())

test('each role’s progress is live, and the lanes show what the end waited for', async ({ page, troupe, model }) => {
  const judge = inTurn(verdict('rework', 'Too thin.'), hang())
  model.script = ({ isReview, text }) =>
    isReview
      ? judge()
      : /DEEP/.test(text) && !/WRITE/.test(text)
        ? slowly('One two three four five', 250)
        : say('Fine.')
  await startRun(troupe, brief)
  const roles = page.getByRole('list', { name: 'Progress by role' }).getByRole('listitem')
  await expect(roles).toHaveText(
    [/scout2 of 2 done/, /author0 of 1 done.*Sent back once/, /critic1 reviewReviewing “Write it up”/],
    { timeout: 20_000 },
  )

  await page.keyboard.press('l')
  const bar = (name: string) => timeline(page).getByRole('button', { name })
  await expect(timeline(page).getByRole('group', { name: 'scout' })).toHaveCount(2)
  await expect(bar('Deep look')).toHaveAccessibleName(/On the critical path/)
  await expect(bar('Write it up')).toHaveAccessibleName(/Running.*On the critical path/)
  await expect(bar('Quick look')).not.toHaveAccessibleName(/critical/)
  await expect(timeline(page)).toContainText('Up to 2 steps at once')
  await expectAccessible(page)

  await bar('Deep look').click()
  await button(page, 'Zoom the lanes in').click()
  await expect(bar('Deep look')).toBeInViewport()
  await timeline(page)
    .getByRole('group', { name: /^Lanes/ })
    .focus()
  await expect(async () => {
    await page.keyboard.press('ArrowDown')
    await expect(inspector(page).getByRole('heading', { name: 'Write it up' })).toBeVisible({ timeout: 1000 })
  }).toPass()
  await inspector(page).getByRole('tab', { name: 'Overview' }).click()
  await expect(inspector(page)).toContainText('It follows “Quick look”, “Deep look”.')

  await page.keyboard.press('ControlOrMeta+.')
  await expectRun(page, 'Cancelled')
})

test('two runs are compared step by step', async ({ page, troupe, model }) => {
  const judge = inTurn(verdict('pass'), verdict('rework', 'Too thin.'), verdict('pass'))
  model.script = ({ isReview, text }) =>
    isReview ? judge() : say(/WRITE/.test(text) ? `The ${/eclipses/.test(text) ? 'sun' : 'moon'} pulls.` : 'Seen.')
  const workflow = await troupe.importWorkflow(brief)
  await finishRun(troupe, workflow)
  const stored = await troupe.api<{ id: string; revision: number; document: object }>('Workflows', 'Get', workflow)
  const edited = JSON.stringify(stored.document).replace('"role":"author"', '"role":"scout"')
  await troupe.api('Workflows', 'Save', stored.id, stored.revision, JSON.parse(edited))
  const second = await finishRun(troupe, workflow, { topic: 'eclipses' })

  await troupe.open('#/runs')
  await expect(button(page, 'Compare')).toBeDisabled()
  await page.getByLabel('Compare this run').first().check()
  await page.getByLabel('Compare this run').last().check()
  await button(page, 'Compare').click()
  await expect(page.locator('header')).toContainText('1 of 4 steps differ')
  const row = page.getByRole('button', { name: /^Write it up/ })
  await expect(row).toContainText(/OutputVerdictRoleModelPersonapassed, round 1.*220 tokenspassed, round 2/)
  await row.click()
  await expect(page.getByText('mock/large → mock/small')).toBeVisible()
  await expect(page.locator('del').last()).toHaveText('moon')
  await expect(page.locator('ins').last()).toHaveText('sun')
  await page.getByRole('button', { name: /^The whole run/ }).click()
  await expect(page.locator('ins').first()).toHaveText('eclipses')
  await expectAccessible(page)
  await page.getByLabel('Only steps that differ').check()
  await expect(page.getByRole('button', { name: /^Quick look/ })).toBeHidden()

  const address = page.url()
  await page.getByRole('link', { name: 'Open in run B' }).last().click()
  await expect(page).toHaveURL(new RegExp(`${second}\\?step=c$`))
  await button(page, 'Compare with another run').click()
  await expect(page.getByRole('dialog').getByRole('listitem').getByRole('button')).toHaveCount(1)
  await expectAccessible(page)
  await page.getByRole('dialog').getByRole('listitem').click()
  await expect(page).toHaveURL(address)
})

test('runs are found by words, trigger and date', async ({ page, troupe }) => {
  const workflow = await troupe.importWorkflow(brief)
  await finishRun(troupe, workflow)
  await finishRun(troupe, workflow, { topic: 'Éclipses' })
  await troupe.open('#/runs')
  const rows = page.locator('tbody tr')
  await expect(rows).toHaveCount(2)
  await page.keyboard.press('/')
  await page.keyboard.type('brief éclips')
  await expect(rows).toHaveCount(1)
  await choose(page, 'Started by', 'Only trials')
  await expect(page.getByText('No run matches')).toBeVisible()
  await button(page, 'Clear').click()
  await expect(page.getByRole('searchbox')).toHaveValue('')
  await choose(page, 'Period', 'Between dates')
  await expect(rows).toHaveCount(2)
  await expectAccessible(page)
  await page.getByLabel('Last day').fill('2020-01-02')
  await expect(page.getByText('The last day comes before the first.')).toBeVisible()
  await page.getByLabel('First day').fill('2020-01-01')
  await expect(page.getByText('No run matches')).toBeVisible()
})

test('usage is summed four ways, never passes an unknown price off as 0, and outlives runs', async ({
  page,
  troupe,
  model,
}) => {
  await troupe.open()
  await goTo(page, 'Usage')
  await expect(page.getByText('No model was called in this period')).toBeVisible()
  await priceTheLargeModel(troupe, model.url)
  const judge = inTurn(verdict('rework', 'Too thin.'), verdict('pass'))
  model.script = ({ isReview }) => (isReview ? judge() : say('Fine.'))
  const workflow = await troupe.importWorkflow(brief)
  await troupe.api('Runs', 'Delete', await finishRun(troupe, workflow))
  await finishRun(troupe, workflow)

  const cells = (table: string, name: RegExp) =>
    page.getByRole('table', { name: table }).getByRole('row', { name }).getByRole('cell')
  await expect(cells('By role', /^author/)).toHaveText(['', '3', '$0.60', '330', '0%', '50%1/2'])
  await expect(cells('By model', /^mock\/small/)).toHaveText(['', '7', 'unknown', '770', '0%', '–'])
  await expect(cells('By workflow', /^Brief/).nth(2)).toHaveText('at least $0.60')
  await expect(page.getByRole('button', { name: /^Cost/ })).toContainText('7 calls have no known price')
  await expectAccessible(page)

  await page.getByRole('button', { name: /^Tokens/ }).click()
  await expect(page.getByRole('img', { name: 'Tokens by day, as a chart' })).toBeVisible()
  await button(page, 'Table').click()
  await expect(page.getByRole('table', { name: 'By day' }).getByRole('rowheader')).toHaveCount(30)
  await expectAccessible(page)
  await page.getByRole('table', { name: 'By day' }).getByRole('row', { name: /1\.1K/ }).getByRole('button').click()
  await expect(page.locator('tbody tr')).toHaveText([/Succeeded.*Brief/])
})

test('outputs show as Markdown, a tree or a file, and are saved whole', async ({ page, troupe }) => {
  await startRun(troupe, {
    troupe: 1,
    name: 'Values',
    nodes: [
      { id: 'huge', kind: 'code', code: "return 'A **bold** word.\\n\\n'.repeat(1e6)" },
      { id: 'rows', kind: 'code', code: 'return Array.from({length: 5000}, (_, n) => ({n}))' },
      { id: 'out', kind: 'output', dependsOn: ['rows'], value: '# Title', file: 'note.md' },
    ],
  })
  await expectRun(page, 'Succeeded', 30_000)
  await button(inspector(page), 'note.md').click()
  await expect(inspector(page).getByRole('listitem').getByRole('heading', { name: 'Title' })).toBeVisible()
  await expectAccessible(page)

  await selectStep(page, 'Rows')
  await expect(button(inspector(page), '5,000 items')).toBeVisible()
  const rows = await saved(page, () => button(page, 'Save as Rows.json').click())
  expect(JSON.parse(rows.text)).toHaveLength(5000)

  await selectStep(page, 'Huge')
  await expect(inspector(page).locator('strong').first()).toHaveText('bold', { timeout: 20_000 })
  await button(inspector(page), 'Text').first().click()
  await expect(inspector(page)).toContainText('A **bold** word.')
  expect((await saved(page, () => button(page, 'Save as Huge.md').click())).text).toHaveLength(18e6)
})

test('a disabled step does not pass for one that ran', async ({ page, troupe }) => {
  await startRun(troupe, brief.replace('prompt: QUICK', 'prompt: QUICK, disabled: true'))
  await expectRun(page, 'Succeeded')
  const card = page.locator('.react-flow__node', { hasText: 'Quick look' })
  await expect(card.getByRole('img', { name: 'Disabled' })).toBeVisible()
  await expect(card).not.toContainText('mock/small')
  await selectStep(page, 'Quick look')
  await expect(inspector(page)).toContainText('This step did not run.')
  await expect(inspector(page)).not.toContainText('Succeeded')
})

test('any round of a long loop can be scrolled to, and few are rendered', async ({ page, troupe }) => {
  const body = [{ id: 'inner', kind: 'code', code: 'return 1' }]
  await startRun(troupe, { troupe: 1, name: 'Long', nodes: [{ id: 'each', kind: 'loop', count: 1000, body }] })
  await expectRun(page, 'Succeeded', 30_000)
  await button(page, 'Inside Each').click()
  const rounds = timeline(page).getByRole('button', { name: /Round/ })
  await rounds.first().hover()
  await page.mouse.wheel(0, 1e6)
  await rounds.filter({ hasText: 'Round 1000' }).click()
  await selectStep(page, 'Inner')
  await expect(page).toHaveURL(/step=each%5B999%5D/)
  expect(await rounds.count()).toBeLessThanOrEqual(150)
})
