import type { Page } from '@playwright/test'
import { canvas, card } from './canvas'
import { call, expect, expectAccessible, say, test, verdict } from './fixtures'
import { finishRun } from './runs'

const brief = (prompt: string) => ({
  troupe: 1,
  name: 'Weekly brief on the competition',
  nodes: [
    { id: 'monday', kind: 'schedule', cron: '0 9 * * 1' },
    { id: 'draft', kind: 'agent', role: 'writer', prompt, review: { role: 'editor' }, dependsOn: ['monday'] },
  ],
})
const questions = {
  troupe: 1,
  name: 'A long way round to three kinds of question for a person',
  nodes: [
    { id: 'sign_off', kind: 'approval', message: 'May this go out to every customer today?' },
    { id: 'which', kind: 'ask', message: 'Which of the two prices is right?' },
    { id: 'verse', kind: 'agent', prompt: 'A verse.', maxRework: 0, review: { role: 'editor', criteria: ['Rhymes'] } },
  ],
}
const settings = ['models', 'secrets', 'budget', 'tools', 'background', 'mcp', 'storage', 'system', 'appearance']
const team = {
  members: [{ name: 'ann', role: 'writer' }],
  tasks: [{ id: 'slogan', title: 'Write a slogan', instructions: 'Keep it short.', assignee: 'ann' }],
}

/** Controls that stick out sideways from their panel, where no scrolling brings them back. */
const stickingOut = (page: Page) =>
  page.locator('button, a, input, textarea').evaluateAll((controls) =>
    controls.flatMap((control) => {
      const box = control.getBoundingClientRect()
      const panel = control.closest('[role=dialog], aside, main')
      if (!panel || !box.width || control.closest('.react-flow, [aria-hidden=true], .overflow-auto, .overflow-x-auto'))
        return []
      const { left, right } = panel.getBoundingClientRect()
      return box.left < left - 1 || box.right > Math.min(right, innerWidth) + 1 ? [control.outerHTML] : []
    }),
  )

for (const locale of ['en-US', 'zh-CN']) {
  test.describe(locale, () => {
    test.use({ locale, viewport: { width: 1100, height: 700 } })

    test('every page fits the smallest window', async ({ page, troupe, model }) => {
      test.setTimeout(400_000)
      const usual = model.script
      model.script = (request) => {
        if (request.isReview && request.text.includes('Rhymes')) return verdict('rework', 'It does not rhyme.')
        if (!request.tools.includes('team_assign')) return usual(request)
        return request.last.endsWith('Open a bakery') ? call('team_assign', team) : say('The team is on it.')
      }
      await troupe.connectModel()
      const name = await troupe.importWorkflow(brief('Write it.'))
      const first = await finishRun(troupe, name)
      await troupe.importWorkflow(brief('Write it in five lines.'))
      const second = await finishRun(troupe, name)

      await troupe.api('Runs', 'Start', { workflow: await troupe.importWorkflow(questions), accept: true })
      await expect.poll(() => troupe.api('Inbox', 'List')).toHaveLength(3)
      await troupe.api('Secrets', 'Set', 'WEBHOOK_OF_THE_WEEKLY_BRIEF', 'a private address')

      const check = (place: string) =>
        test.step(place, async () => {
          await expect(page.locator('.animate-spin')).toHaveCount(0)
          if (locale === 'en-US') await expectAccessible(page)
          expect.soft(await stickingOut(page), place).toEqual([])
        })
      const visit = async (hash: string) => {
        await page.evaluate((hash) => (location.hash = hash), hash)
        await check(hash)
        await expect(page.locator('main h1').first()).toBeAttached()
      }
      const peek = async (place: string, open = () => page.keyboard.press(place)) => {
        await open()
        await expect(page.getByRole('dialog')).toBeVisible()
        await check(place)
        await page.keyboard.press('Escape')
        await expect(page.getByRole('dialog')).toBeHidden()
      }

      const tourRolesAndSettings = async () => {
        await visit('#/roles')
        await page.locator('main button:has(.lucide-message-circle)').click()
        await page.keyboard.type('Who are you?')
        await page.keyboard.press('Enter')
        await expect(page.locator('main [role=log]')).toContainText('Done.')
        await check('the role chat')
        const heading = page.locator('main form h2 span').last()
        expect(await heading.evaluate((name) => name.scrollWidth - name.clientWidth), 'cut off the role’s name').toBe(0)
        for (const section of settings) await visit(`#/settings/${section}`)
      }

      await troupe.open()
      for (const hash of ['workflows', 'runs', 'board', 'schedules', 'usage', 'inbox']) await visit(`#/${hash}`)
      await tourRolesAndSettings()
      await visit('#/workflows')
      await peek('the gallery', async () => {
        await page.locator('main header button').last().click()
        await page.getByRole('dialog').getByRole('radio').nth(8).click()
      })
      await visit(`#/runs/${second}?against=${first}`)
      await visit(`#/workflows/${name}`)
      await card(page, 'draft').click()
      await check('the inspector')
      for (const key of ['ControlOrMeta+k', 'F1', 'ControlOrMeta+Shift+h', 'v', 'r']) await peek(key)
      await page.keyboard.press('ControlOrMeta+j')
      await expect(page.locator('aside textarea').last()).toBeFocused()
      await check('the editor beside the assistant')
      await canvas(page).focus()
      await page.keyboard.press('ControlOrMeta+e')
      await expect(page.locator('.cm-gutters')).toBeVisible()
      await check('the YAML beside the assistant')

      await page.locator('aside textarea').last().fill('Open a bakery')
      await page.keyboard.press('Enter')
      await page.locator('aside section a[href^="#/runs/"]').click()
      await expect(page.getByRole('main')).toContainText('Write a slogan')
      await check('the team beside the assistant')
      for (const hash of ['workflows', 'runs', `runs/${second}`, 'schedules', 'usage', 'inbox'])
        await visit(`#/${hash}`)
      await tourRolesAndSettings()
    })
  })
}
