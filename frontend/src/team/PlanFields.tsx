import { X } from 'lucide-react'
import { type team, useEfforts } from '@/api'
import { t } from '@/i18n'
import { Button, Combobox, Field, Input, ModelPicker, type Option, Select, Textarea } from '@/ui'

const choices = (none: string, names: string[]) => [
  { value: '', label: none },
  ...names.map((value) => ({ value, label: value })),
]

interface MemberProps {
  member: team.Member
  roles: string[]
  onChange: (patch: Partial<team.Member>) => void
}

export function MemberFields({ member, roles, onChange }: MemberProps) {
  const efforts = useEfforts()
  return (
    <>
      <Field label={t('Name')}>
        <Input value={member.name} onChange={({ target }) => onChange({ name: target.value })} />
      </Field>
      <Field label={t('Role')}>
        <Combobox
          value={member.role ?? ''}
          options={choices(t('A persona of its own'), roles)}
          onChange={(role) => onChange({ role })}
        />
      </Field>
      <Field label={t('Model')}>
        <ModelPicker
          emptyLabel={t('The team’s usual')}
          value={member.model}
          onChange={(model) => onChange({ model })}
        />
      </Field>
      <Field label={t('Effort')}>
        <Select
          value={member.effort ?? ''}
          options={choices(t('The usual'), efforts)}
          onChange={(effort) => onChange({ effort })}
        />
      </Field>
      {!member.role && (
        <Field label={t('Persona')} className="col-span-full">
          <Textarea
            rows={2}
            value={member.persona ?? ''}
            onChange={({ target }) => onChange({ persona: target.value })}
          />
        </Field>
      )}
    </>
  )
}

interface TaskProps {
  task: team.Task
  roles: string[]
  assignees: Option[]
  /** The tasks that it can wait for. */
  others: Option[]
  onChange: (patch: Partial<team.Task>) => void
}

export function TaskFields({ task, roles, assignees, others, onChange }: TaskProps) {
  const { dependsOn = [] } = task
  return (
    <>
      <Field label={t('Title')}>
        <Input placeholder={task.id} value={task.title} onChange={({ target }) => onChange({ title: target.value })} />
      </Field>
      <Field label={t('Assignee')}>
        <Select
          value={task.assignee ?? ''}
          options={[{ value: '', label: t('Any member') }, ...assignees]}
          onChange={(assignee) => onChange({ assignee })}
        />
      </Field>
      <Field label={t('Instructions')} className="col-span-full">
        <Textarea value={task.instructions} onChange={({ target }) => onChange({ instructions: target.value })} />
      </Field>
      <Field label={t('Starts after')}>
        <Combobox
          value=""
          placeholder={t('Add a task to wait for')}
          options={others.filter(({ value }) => !dependsOn.includes(value))}
          onChange={(id) => onChange({ dependsOn: [...dependsOn, id] })}
        />
        <div className="flex flex-wrap gap-1 empty:hidden">
          {others
            .filter(({ value }) => dependsOn.includes(value))
            .map(({ value, label }) => (
              <Button
                key={value}
                size="sm"
                className="max-w-full"
                aria-label={t('Do not wait for {{task}}', { task: label })}
                onClick={() => onChange({ dependsOn: dependsOn.filter((id) => id !== value) })}
              >
                <span className="truncate">{label}</span>
                <X className="size-3 text-faint" />
              </Button>
            ))}
        </div>
      </Field>
      <Field label={t('Reviewer')}>
        <Combobox
          value={task.reviewer ?? ''}
          options={choices(t('No reviewer'), roles)}
          onChange={(reviewer) => onChange({ reviewer })}
        />
      </Field>
      {task.reviewer && (
        <Field label={t('Criteria')} hint={t('One on each line.')} className="col-span-full">
          <Textarea
            rows={2}
            value={task.criteria?.join('\n') ?? ''}
            onChange={({ target }) => onChange({ criteria: target.value.split('\n') })}
          />
        </Field>
      )}
      {task.checks && <Checks checks={task.checks} onChange={(checks) => onChange({ checks })} />}
    </>
  )
}

/** A command can span lines, so each has a box of its own. */
function Checks({ checks, onChange }: { checks: string[]; onChange: (checks: string[]) => void }) {
  return checks.map((check, index) => (
    <Field
      key={index}
      label={t('Check {{n}}', { n: index + 1 })}
      hint={t('Troupe runs this command. Empty it to drop it.')}
      className="col-span-full"
    >
      <Textarea
        rows={check.split('\n').length}
        className="font-mono text-xs"
        value={check}
        onChange={({ target }) => onChange(checks.with(index, target.value))}
      />
    </Field>
  ))
}
