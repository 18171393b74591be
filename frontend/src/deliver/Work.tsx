import type { ReactNode } from 'react'
import { t } from '@/i18n'
import { Facts, Fold, LongText, Section, ValueView } from '@/ui'
import { Conclusion } from './Conclusion'
import { outlineOf, type Task } from './shapes'

/** A step's output: requirements, a plan and conclusions as lists to read, and anything else as data. */
export function Work({ value }: { value: unknown }) {
  const outline = outlineOf(value)
  if (!outline) return <ValueView value={value} />
  const { goal, criteria, outOfScope, tasks } = outline
  return (
    <div className="flex min-w-0 flex-col gap-3">
      {goal && <LongText text={goal} page={700} />}
      <List title={t('Acceptance criteria')}>
        {criteria.map(({ name, text, conclusion, evidence }, index) => (
          <Row key={index} name={name}>
            {text && <LongText text={text} page={700} />}
            {conclusion && <Conclusion of={conclusion} />}
            {evidence && (
              <div className="text-xs text-muted">
                <LongText text={evidence} page={400} />
              </div>
            )}
          </Row>
        ))}
      </List>
      <List title={t('Out of scope')}>
        {outOfScope.map((text, index) => (
          <li key={index} className="px-3 py-2 wrap-anywhere">
            {text}
          </li>
        ))}
      </List>
      <List title={t('Tasks')}>
        {tasks.map((task, index) => (
          <TaskRow key={index} task={task} />
        ))}
      </List>
      <Fold summary={t('As data')}>
        <ValueView value={value} />
      </Fold>
    </div>
  )
}

function List({ title, children }: { title: string; children: ReactNode[] }) {
  if (!children.length) return null
  return (
    <Section title={title}>
      <ul aria-label={title} className="divide-y rounded-lg border">
        {children}
      </ul>
    </Section>
  )
}

function Row({ name, children }: { name: string; children: ReactNode }) {
  return (
    <li className="flex items-baseline gap-2 px-3 py-2">
      <span className="w-8 shrink-0 font-mono text-xs wrap-anywhere text-muted">{name}</span>
      <div className="flex min-w-0 flex-1 flex-col items-start gap-1 wrap-anywhere">{children}</div>
    </li>
  )
}

function TaskRow({ task }: { task: Task }) {
  const code = (lines: string[]) =>
    lines.length > 0 && <code className="font-mono whitespace-pre-wrap">{lines.join('\n')}</code>
  return (
    <Row name={task.name}>
      <p className="font-medium">{task.title}</p>
      <LongText text={task.instructions} page={400} />
      <div className="text-xs">
        <Facts
          facts={[
            [t('Criteria'), task.criteria.join(', ')],
            [t('Comes after'), task.after.join(', ')],
            [t('Files'), code(task.files)],
            [t('Checks'), code(task.checks)],
          ]}
        />
      </div>
    </Row>
  )
}
