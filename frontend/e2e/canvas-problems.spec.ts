import { card, editorInspector } from './canvas'
import { expect, test } from './fixtures'
import { button } from './runs'

const greeting = {
  troupe: 1,
  name: 'Greeting',
  inputs: { who: { default: 'world' } },
  nodes: [{ id: 'greet', kind: 'output', title: 'Say hello', value: 'Hello, {{ inputs.who }}' }],
}

test('removing an input shows who still reads it', async ({ page, troupe }) => {
  await troupe.importWorkflow(greeting)
  await troupe.open('#/workflows/Greeting')
  await editorInspector(page)
    .getByRole('button', { name: /^Remove/ })
    .first()
    .click()
  await expect(editorInspector(page)).toContainText('There is no input named “who”')
  await button(editorInspector(page), 'Say hello').click()
  await expect(card(page, 'greet')).toHaveClass(/selected/)
})

test('a problem that keeps a run from starting leads to its node', async ({ page, troupe, api }) => {
  await troupe.importWorkflow(greeting)
  const { id, revision, document } = await api('Workflows', 'Get', 'Greeting')
  await api('Workflows', 'Save', id, revision, { ...document, nodes: [{ id: 'fetch', kind: 'http' }] })
  await troupe.open('#/workflows')
  await page.getByRole('button', { name: /^Run/ }).click()
  await expect(page.getByRole('dialog')).toContainText('It needs a URL.')
  await button(page.getByRole('dialog'), 'Edit').click()
  await expect(card(page, 'fetch')).toHaveClass(/selected/)
  await expect(editorInspector(page).getByRole('alert')).toHaveText('It needs a URL.')
})
