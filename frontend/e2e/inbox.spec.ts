import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { expect, expectAccessible, say, test, verdict } from './fixtures'
import { button, expectRun, goTo, inspector, selectStep, startRun, timeline } from './runs'

test('approvals inside a loop wait across a restart, each with its own value', async ({ page, troupe, restart }) => {
  await startRun(
    troupe,
    `
troupe: 1
name: Invoices
nodes:
  - id: each
    kind: loop
    items: '[{to: "Acme", due: 120}, {to: "Globex", due: 990}]'
    concurrency: 2
    body:
      - {id: sign, kind: approval, message: "Pay {{ item.to }}?"}
      - {id: pay, kind: code, dependsOn: [sign], code: "return 'paid ' + input.due"}
      - {id: hold, kind: code, dependsOn: [sign.rejected], code: "return 'held ' + input.due"}
`,
  )
  await expectRun(page, 'Waiting')
  await goTo(page, 'Inbox, 2 wait')
  await restart('SIGKILL')
  const item = (text: string) => page.getByRole('article').filter({ hasText: text })
  await expect(item('Pay Acme?')).toContainText('120')
  await expect(item('Pay Globex?')).toContainText('990')
  await expectAccessible(page)
  await button(item('Pay Acme?'), 'Approve').click()
  await expect(page.getByRole('article')).toHaveCount(1)
  // The late half of a double click answers nothing.
  await button(item('Pay Globex?'), 'Approve').dispatchEvent('click', { detail: 2 })

  await item('Pay Globex?').getByLabel('Note').fill('Too much.')
  await item('Pay Globex?').getByRole('link', { name: 'Sign' }).click()
  await expect(timeline(page).getByRole('button', { name: 'Round 2' })).toHaveAttribute('aria-expanded', 'true')
  await expect(inspector(page).getByLabel('Note')).toHaveValue('Too much.')
  await expectAccessible(page)
  await button(inspector(page), 'Reject').click()
  await expectRun(page, 'Succeeded')
  await expect(inspector(page)).toContainText('Rejected: Too much.')
  await button(page, 'Back to the run').click()
  await expect(inspector(page)).toContainText(/paid 120.*held 990/)

  await goTo(page, 'Inbox')
  await expect(page.getByText('Nothing waits for you')).toBeVisible()
  await expectAccessible(page)
})

test('a question is answered on the run’s own page', async ({ page, troupe }) => {
  await startRun(troupe, { troupe: 1, name: 'Survey', nodes: [{ id: 'city', kind: 'ask', message: 'Which city?' }] })
  await expect(button(page, 'Reply')).toBeDisabled()
  await page.getByLabel('Your reply').fill('Lisbon')
  await button(page, 'Reply').click()
  await expectRun(page, 'Succeeded')
  await expect(inspector(page)).toContainText(/Output.*LisbonDetails/)
})

test('when rework runs out a person can ask for more, and then accept it as it is', async ({ page, troupe, model }) => {
  model.script = ({ isReview }) => (isReview ? verdict('rework', 'It does not rhyme.') : say('Roses are red.'))
  await troupe.connectModel()
  await startRun(troupe, {
    troupe: 1,
    name: 'Verse',
    roles: { critic: { tools: 'none' } },
    nodes: [
      { id: 'poem', kind: 'agent', prompt: 'A poem.', maxRework: 0, review: { role: 'critic', criteria: ['Rhymes'] } },
    ],
  })
  await goTo(page, 'Inbox')
  const item = page.getByRole('article', { name: 'Rework ran out: Poem' })
  await expect(item.getByRole('list', { name: 'Findings' })).toContainText(/Open.*It does not rhyme\./)
  await expect(item).toContainText('Roses are red.')
  await expectAccessible(page)
  await item.getByLabel('Note').fill('Try violets.')
  await button(item, 'One more round').click()
  await expect(item).toContainText('round 2')
  expect(model.requests[2]?.last).toContain('Try violets.')
  await expect(item.getByLabel('Note')).toHaveValue('')

  await button(item, 'Accept as it is').click()
  await button(page, 'Open the run').click()
  await expectRun(page, 'Succeeded')
  await expect(inspector(page).getByRole('button', { name: 'Overridden 1 step' })).toBeVisible()
  await selectStep(page, 'Poem', 'Rounds')
  await expect(inspector(page).getByRole('region', { name: 'Round 2' }).getByRole('listitem')).toContainText(
    'Overridden',
  )
})

test('a request whose outcome was lost is sent again only when a person says so', async ({ page, troupe, restart }) => {
  let posts = 0
  const shop = createServer((_, response) => void (++posts > 1 && response.end('ordered')))
  await once(shop.listen(0, '127.0.0.1'), 'listening')
  try {
    const url = `http://127.0.0.1:${(shop.address() as AddressInfo).port}/`
    await startRun(troupe, { troupe: 1, name: 'Order', nodes: [{ id: 'buy', kind: 'http', method: 'POST', url }] })
    await expect.poll(() => posts).toBe(1)
    await restart('SIGKILL')
    await button(inspector(page), 'Continue').click()
    await button(page.getByRole('dialog'), 'Continue').click()
    await expectRun(page, 'Waiting')
    expect(posts).toBe(1)
    await button(page.getByRole('article', { name: 'Unknown outcome: Buy' }), 'Do it again').click()
    await expectRun(page, 'Succeeded')
    expect(posts).toBe(2)
  } finally {
    shop.close()
    shop.closeAllConnections()
  }
})
