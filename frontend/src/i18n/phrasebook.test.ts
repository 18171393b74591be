import { expect, test } from 'vitest'
import { messages, phrasebook } from './zh'

test.each([
  ['There is no role named writer.', '没有名为 writer 的角色。'],
  ['line 3: node draft: timeout cannot be negative', '第 3 行：节点 draft：timeout 不能为负数'],
  ['unknown key "promt"; did you mean prompt?', '未知的键 "promt"；你是想写 prompt 吗？'],
  ['The reply was empty.', '回复为空。'],
  ['“QA: login” was skipped.', '“QA: login”被跳过了。'],
  ['count must be a whole number, not "x"', 'count 必须是整数，而不是 "x"'],
  ['effort must be low, medium or high, not "x"', 'effort 必须是 low、medium 或 high，而不是 "x"'],
  ['Troupe could not lock the workspace: open /a/b: permission denied', 'Troupe 无法锁定工作区：open /a/b：没有权限'],
  ['The run cannot be deleted. It is still running. Stop it first.', '无法删除这次运行。它还在运行。请先停止。'],
  ['the script exited with status 2\nthe file is empty!', '脚本退出码为 2\nthe file is empty!'],
])('a message is translated with the messages in it: %s', (english, chinese) => {
  expect(phrasebook(english)).toBe(chinese)
})

test.each([
  ['Every 10 minutes', '每 10 分钟'],
  ['At 09:00, on Monday to Friday', '每周一至周五 09:00'],
  ['At 09:00, 12:00 and 18:30, every day', '每天 09:00、12:00、18:30'],
  ['At 09:00, on day 1 and 15 of the month in January, March and May', '1月、3月、5月的 1、15 日 09:00'],
  ['Every 15 minutes in the hours 09 to 17, on Saturday and Sunday', '每周六、周日 09至17 点，每 15 分钟'],
  ['At minute 5 of every hour', '每小时的第 5 分'],
  ['Once, on Wednesday 1 May 2030 at 09:00', '仅一次：2030年5月1日（周三）09:00'],
])('a schedule is put in words: %s', (english, chinese) => {
  expect(phrasebook(english)).toBe(chinese)
})

test('what a message quotes stays as it is, even if Go could have said it', () => {
  expect(phrasebook('There is no role named the reply was empty.')).toBe('没有名为 the reply was empty 的角色。')
  expect(phrasebook('a person rejected the work: The file is empty.')).toBe('成果被人工拒绝：The file is empty.')
  expect(phrasebook('There is no role named {1} $& %s.')).toBe('没有名为 {1} $& %s 的角色。')
})

test.each([
  'cats and dogs',
  'At least one, on Monday',
  'Every day',
  'Error: 404',
  '1, 2',
  'Monday',
  'build failed',
  '你好',
])('text that Go did not make stays as it is: %s', (text) => expect(phrasebook(text)).toBe(text))

test('text with very many readings is given up on, and spoils nothing after it', () => {
  const text = 'a: b, on c in d. '.repeat(5000)
  expect(phrasebook(text)).toBe(text)
  expect(phrasebook('x: the reply was empty')).toBe('x: 回复为空')
})

test('every message of Go is recognised, with each of its arguments kept', () => {
  const lost = messages
    .filter(([format, translation]) => !/^[;, ]/.test(format) && !/\d[!#]\}/.test(translation))
    .filter(([format]) => {
      let n = 0
      const message = format.replace(/%[sqd]/g, (verb) => ({ '%s': `x${++n}07`, '%q': `"${n}07"` })[verb] ?? `${n}07`)
      const translated = phrasebook(message)
      return !/\p{Script=Han}/u.test(translated) || message.match(/\d+07/g)?.some((each) => !translated.includes(each))
    })
  expect(lost).toEqual([])
})

test('no name is lost, however messages are nested and joined', () => {
  let seed = 1
  let names = 0
  const pick = <T>(choices: T[]) => choices[(seed = (seed * 48271) % 2147483647) % choices.length] as T
  const made = (depth: number): string =>
    pick(messages)[0].replace(/%[sqd]/g, (verb) => {
      const name = `${++names}0907`
      if (verb !== '%s') return verb === '%q' ? `"${name}"` : name
      return depth && pick([true, false]) ? made(depth - 1) : name + pick(['', ': x', '. X', ', x', ' $&', '\n', '{1}'])
    })
  for (let round = 0; round < 500; round++) {
    const text = made(2) + pick(['', '.', '\n', '. ', ': ']) + pick(['', made(1)])
    const namesIn = (each: string) => each.match(/\d+0907/g)?.sort()
    expect(new Set(namesIn(phrasebook(text))), text).toEqual(new Set(namesIn(text)))
  }
})
