import type { Locator, Page } from '@playwright/test'
import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { card, editorInspector, expectSaved, openSample, select, stored } from './canvas'
import { call, expect, expectAccessible, say, test, verdict } from './fixtures'
import { button } from './runs'

const folder = join(import.meta.dirname, '../src/i18n/zh')
const english = new Set(
  readdirSync(folder)
    .filter((file) => file.endsWith('.json'))
    .flatMap((file) => Object.entries(JSON.parse(readFileSync(join(folder, file), 'utf8'))))
    .flatMap(([sentence, chinese]) => (sentence !== chinese && /^[A-Z]/.test(sentence) ? [sentence] : [])),
)

/** No sentence of the interface is left in English, in text or in a label. */
async function expectChinese(page: Page) {
  const texts = () =>
    page.evaluate(() =>
      [...document.querySelectorAll('body *')].flatMap((element) => [
        ...[...element.childNodes].map((node) => (node instanceof Text ? node.data : '')),
        ...['aria-label', 'placeholder', 'title'].map((name) => element.getAttribute(name) ?? ''),
      ]),
    )
  await expect.poll(async () => (await texts()).filter((text) => english.has(text.trim()))).toEqual([])
}

async function command(page: Page, name: string) {
  await page.keyboard.press('ControlOrMeta+k')
  await page.keyboard.type(name)
  await page.getByRole('option', { name }).click()
}

test.describe('on a Chinese system', () => {
  test.use({ locale: 'zh-CN' })

  test('the first team runs in Chinese', async ({ page, troupe, model }) => {
    model.script = ({ isReview }) => (isReview ? verdict('pass') : say('The reply was empty.'))
    await troupe.connectModel()
    await troupe.open()
    await expect(page.locator('html')).toHaveAttribute('lang', 'zh-CN')
    await expect(page.getByRole('button', { name: /^撰写与评审/ })).toBeVisible()
    await expectChinese(page)
    await expectAccessible(page)
    await button(page, '运行').click()
    await expect(page.getByRole('status', { name: '状态' })).toHaveText('成功')
    expect(model.requests[0].system).toContain('你是一名撰稿人')
    expect(model.requests[0].text).toContain('主题：每周工作四天')
    const calls = page.getByRole('columnheader', { name: '调用次数' })
    expect((await calls.boundingBox())?.height, 'the heading takes one line').toBeLessThan(30)
    await select(page, 'article')
    await expect(page.getByText('它排在“列出好处”')).toBeVisible()
    // A model's words are its own, even where Troupe has the same.
    await expect(page.getByText('The reply was empty.').first()).toBeVisible()
    await expectChinese(page)

    const settings = ['models', 'secrets', 'budget', 'tools', 'background', 'mcp', 'storage', 'system', 'appearance']
    for (const place of [
      'workflows',
      'runs',
      'board',
      'inbox',
      'schedules',
      'roles',
      'usage',
      ...settings.map((id) => `settings/${id}`),
    ]) {
      await troupe.open(`#/${place}`)
      await expect(page.getByRole('heading', { level: 1 })).toHaveText(/\p{Script=Han}/u)
      await expectChinese(page)
    }
  })

  test('refusals, failures and schedules are worded in Chinese', async ({ page, troupe, api }) => {
    await troupe.open('#/settings/secrets')
    await button(page, '添加机密').click()
    await page.getByLabel('名称').fill('1st')
    await page.getByLabel('值', { exact: true }).fill('long enough to mask')
    await page.keyboard.press('Enter')
    await expect(page.getByText('机密的名称由字母、数字和 _ 组成')).toBeVisible()
    await page.keyboard.press('Escape')

    const workflow = await troupe.importWorkflow({
      troupe: 1,
      name: 'Nightly',
      nodes: [{ id: 'each', kind: 'loop', items: '"five"', body: [{ id: 'one', kind: 'code', code: 'return 1' }] }],
    })
    await troupe.open(`#/runs/${await api('Runs', 'Start', { workflow, accept: true })}`)
    await expect(page.getByText(/items 必须给出数组/).first()).toBeVisible()
    await expect(page.getByText(/must give an array/)).toHaveCount(0)

    await troupe.importWorkflow({
      troupe: 1,
      name: 'Timed',
      nodes: [{ id: 'due', kind: 'schedule', cron: '0 9 * * 1-5' }],
    })
    await troupe.open('#/schedules')
    await expect(page.getByText('每周一至周五 09:00')).toBeVisible()
  })

  test('a delivery is checked, committed and reported in Chinese', async ({ page, troupe, model }) => {
    test.slow()
    writeFileSync(join(troupe.folder, 'greet.sh'), 'echo Hi\n')
    const git = (...args: string[]) =>
      execFileSync('git', ['-c', 'user.name=T', '-c', 'user.email=t@example.com', ...args], { cwd: troupe.folder })
    git('init', '-q')
    git('add', '.')
    git('commit', '-qm', 'Greet')
    const submit = (result: unknown) => call('submit_result', { result })
    model.script = ({ system, body, isReview }) => {
      const task = {
        title: '改问候语',
        instructions: '改成你好。',
        files: ['greet.sh'],
        checks: ['sh greet.sh | grep 你好'],
        criteria: [1],
      }
      if (isReview) return verdict('pass')
      if (system.includes('分诊')) return submit({ tier: 'lite', title: '用中文问候', checks: ['sh greet.sh'] })
      if (system.includes('规划开发')) return submit({ criteria: ['输出你好'], tasks: [task] })
      if (system.includes('代表客户'))
        return submit({ criteria: [{ id: 'AC1', conclusion: 'met', evidence: '输出了你好。' }] })
      return body.messages.at(-1)?.role === 'tool'
        ? say('改好了。')
        : call('write_file', { path: 'greet.sh', content: 'echo 你好\n' })
    }
    await troupe.connectModel()
    await troupe.open()
    await page.getByLabel('向 git 仓库交付一项改动').fill('改用中文问候')
    await button(page, '选择仓库…').click()
    await page.getByRole('dialog').getByRole('textbox').fill(troupe.folder)
    await page.keyboard.press('Enter')
    await button(page, '开始').click()
    await expect(page.getByRole('status', { name: '状态' })).toHaveText('成功', { timeout: 100_000 })
    await expect(page.getByRole('complementary', { name: '属性面板' })).toContainText('已交付')
    await expect(page.getByRole('complementary', { name: '属性面板' })).toContainText('sh greet.sh | grep 你好: 通过')
    await button(page, '审阅改动').click()
    await expect(page.getByRole('dialog', { name: '用中文问候' })).toContainText('echo 你好')
  })

  test('English can be chosen, and is remembered', async ({ page, troupe }) => {
    await troupe.open('#/settings/appearance')
    await page.getByRole('radio', { name: 'English' }).click()
    await expect(page.getByRole('heading', { name: 'Settings' })).toBeVisible()
    await page.reload()
    await expect(page.getByRole('heading', { name: 'Settings' })).toBeVisible()
  })
})

test('the language changes under an open editor, which keeps its state', async ({ page, troupe }) => {
  const fetched: string[] = []
  page.on('request', (request) => fetched.push(request.url()))
  await openSample(page, troupe, [
    { id: 'draft', kind: 'agent', title: '草稿', prompt: 'Write.' },
    { id: 'check', kind: 'if', condition: 'true', dependsOn: ['draft'] },
  ])
  await select(page, 'draft')
  await editorInspector(page).getByRole('textbox', { name: 'Title', exact: true }).fill('初稿')
  await expectSaved(page)
  expect(fetched.filter((url) => url.includes('/zh-'))).toEqual([])

  await command(page, '简体中文')
  await expect(page.getByRole('textbox', { name: '标题', exact: true })).toHaveValue('初稿')
  expect(fetched.filter((url) => url.includes('/zh-'))).toHaveLength(1)
  await expect(card(page, 'draft')).toHaveClass(/selected/)
  await expectChinese(page)
  await button(page, '撤销').click()
  await expect(card(page, 'draft')).toContainText('草稿')
})

test.describe('with an input method', () => {
  /** Spells pinyin, presses keys that belong to the input method, and picks the characters. */
  async function compose(field: Locator, pinyin: string, characters: string) {
    const cdp = await field.page().context().newCDPSession(field.page())
    const press = async (key: string, windowsVirtualKeyCode: number) => {
      for (const type of ['rawKeyDown', 'keyUp'] as const)
        await cdp.send('Input.dispatchKeyEvent', { type, key, windowsVirtualKeyCode })
    }
    await field.focus()
    for (let end = 1; end <= pinyin.length; end++) {
      await cdp.send('Input.imeSetComposition', { text: pinyin.slice(0, end), selectionStart: end, selectionEnd: end })
    }
    for (const key of ['ArrowDown', 'Escape', 'Enter']) await press(key, 229)
    await cdp.send('Input.insertText', { text: characters })
    // WebKit's order: the key that ended the composition comes after its end.
    for (const key of ['Enter', 'Escape']) await press(key, 229)
  }

  test('its keys neither submit nor close a dialog, nor pick from a list', async ({ page, troupe }) => {
    await troupe.open()
    await button(page, 'New workflow').click()
    await compose(page.getByLabel('Name'), 'zhou bao', '周报')
    await expect(page.getByLabel('Name')).toHaveValue('周报')
    await page.keyboard.press('Enter')
    await expectSaved(page)

    await page.keyboard.press('ControlOrMeta+k')
    const search = page.getByRole('dialog').getByRole('combobox')
    await compose(search, 'zhou', '周')
    await expect(search).toHaveValue('周')
    await expect(page.getByRole('option', { name: /周报/ }).first()).toBeVisible()
    await page.keyboard.press('Escape')

    // Enter in this field opens the first match, and the field knows nothing of input methods.
    await troupe.open('#/workflows')
    await compose(page.getByRole('searchbox', { name: 'Search workflows' }), 'zhou', '周')
    expect(page.url()).toMatch(/#\/workflows$/)
  })

  test('plain fields, fields that trim and code editors get each character once', async ({ page, troupe }) => {
    await openSample(page, troupe, [{ id: 'draft', kind: 'agent', prompt: '请' }])
    await select(page, 'draft')
    const field = (name: string) => editorInspector(page).getByRole('textbox', { name, exact: true })
    await compose(field('Title'), 'cao gao', '草稿')
    await field('Task').click()
    await compose(field('Task'), 'xie shi', '写诗')
    await expect.poll(async () => (await stored(troupe)).nodes).toMatchObject([{ title: '草稿', prompt: '请写诗' }])

    await troupe.open('#/settings/budget')
    await page.getByLabel('Working time').fill('')
    await compose(page.getByLabel('Working time'), 'xiao shi', '小时')
    await expect(page.getByLabel('Working time')).toHaveValue('小时')
  })

  test('the assistant is sent nothing by the Enter that picks characters', async ({ page, troupe, model }) => {
    await troupe.connectModel()
    await troupe.open()
    await button(page, 'Assistant').click()
    const message = page.getByRole('textbox', { name: 'Message' })
    await compose(message, 'ni hao', '你好')
    await expect(message).toHaveValue('你好')
    expect(model.requests).toEqual([])
  })
})
