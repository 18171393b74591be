/** An acceptance criterion, and what acceptance made of it. */
interface Criterion {
  name: string
  text?: string
  conclusion?: string
  evidence?: string
}

export interface Task {
  name: string
  title: string
  instructions: string
  files: string[]
  checks: string[]
  criteria: string[]
  after: string[]
}

export interface Outline {
  goal?: string
  criteria: Criterion[]
  outOfScope: string[]
  tasks: Task[]
}

type Fields = Record<string, unknown>

/** Past this, a value is data rather than something to read. */
const mostItems = 100

const isText = (value: unknown) => typeof value === 'string'
const isFields = (value: unknown): value is Fields => typeof value === 'object' && value !== null
const textOf = (value: unknown) => (isText(value) ? value : undefined)

/** Undefined unless each item can be read. What is absent is an empty list. */
function each<T>(list: unknown, read: (item: unknown, index: number) => T | undefined): T[] | undefined {
  if (list === undefined) return []
  if (!Array.isArray(list) || list.length > mostItems) return undefined
  const all = list.map(read)
  return all.every((item) => item !== undefined) ? all : undefined
}

function criterionOf(item: unknown, index: number): Criterion | undefined {
  const fields = isFields(item) ? item : { criterion: item }
  const whole = textOf(fields.criterion)
  const [, number, rest] = /^(AC\d+): (.*)$/s.exec(whole ?? '') ?? []
  const { id, conclusion, evidence } = fields
  if (isFields(item) ? !isText(conclusion) || !isText(whole ?? id) : !whole) return undefined
  const name = number ?? textOf(id) ?? `AC${index + 1}`
  return { name, text: rest ?? whole, conclusion: textOf(conclusion), evidence: textOf(evidence) }
}

function taskOf(item: unknown, index: number): Task | undefined {
  if (!isFields(item) || !isText(item.title) || !isText(item.instructions)) return undefined
  const named = (prefix: string) => (value: unknown) =>
    typeof value === 'number' ? prefix + value : textOf(value)?.split(':')[0]
  const files = each(item.files, textOf)
  const checks = each(item.checks, (check) => textOf(isFields(check) ? check.run : check))
  const criteria = each(item.criteria, named('AC'))
  const after = each(item.after, named('T'))
  const { title, instructions } = item
  return files && checks && criteria && after
    ? { name: textOf(item.id) ?? `T${index + 1}`, title, instructions, files, checks, criteria, after }
    : undefined
}

/** Reads requirements, a plan or acceptance's conclusions, if that is what a value holds. */
export function outlineOf(value: unknown): Outline | undefined {
  if (Array.isArray(value)) return value.every(isFields) ? outlineOf({ criteria: value }) : undefined
  if (!isFields(value)) return undefined
  if (!Object.keys(value).every((key) => ['goal', 'criteria', 'outOfScope', 'tasks', 'checks'].includes(key))) return
  const criteria = each(value.criteria, criterionOf)
  const outOfScope = each(value.outOfScope, textOf)
  const tasks = each(value.tasks, taskOf)
  if (!criteria || !outOfScope || !tasks || criteria.length + tasks.length === 0) return undefined
  return { goal: textOf(value.goal), criteria, outOfScope, tasks }
}
