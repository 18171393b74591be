import { Plus, ShieldCheck, Terminal, X } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { type service, useRoles } from '@/api'
import { plural, roleLabel, t } from '@/i18n'
import { Badge, Button, Fold, IconButton, RoleDot, Section } from '@/ui'
import { type Draft, draftIn, freeName, keyOf, useDrafts, withoutMember, withoutTask } from './plan'
import { MemberFields, TaskFields } from './PlanFields'
import { useTeam } from './queries'

/** The members and tasks that a captain proposes, for a person to change before approving. */
export function PlanEditor({ item }: { item: service.InboxItem }) {
  const draft = draftIn(useDrafts(), item)
  const { members, tasks } = draft
  const set = (patch: Partial<Draft>) => useDrafts.setState({ [item.id]: { ...draft, ...patch } })
  const [added, setAdded] = useState<string>()
  const library = useRoles().data

  // What was approved earlier stays as it is, and new tasks can build on it.
  const team = useTeam(item.run, item.step).data
  const roles = team?.roles ?? []
  const assignees = [
    ...members.map(({ key, name }) => ({ value: key, label: name })),
    ...(team?.members ?? []).flatMap(({ name, proposed }) => (proposed ? [] : { value: name, label: name })),
  ]
  const others = [...(team?.tasks.filter(({ proposed }) => !proposed) ?? []), ...tasks]
  const colorOf = (role?: string) =>
    (team?.members.find((each) => role && each.role === role) ?? library?.find(({ name }) => name === role))?.color
  const titleOf = (id: string) => others.find((task) => task.id === id)?.title || id

  const addMember = () => {
    const name = freeName('member', (name) =>
      assignees.some(({ value, label }) => value === keyOf(name) || label === name),
    )
    set({ members: [...members, { key: keyOf(name), name, model: '' }] })
    setAdded(keyOf(name))
  }
  const addTask = () => {
    const id = freeName('task', (id) => others.some((task) => task.id === id))
    set({ tasks: [...tasks, { id, title: '', instructions: '', state: 'open' }] })
    setAdded(id)
  }
  return (
    <div className="@container flex flex-col gap-4">
      <Section title={t('Members')} action={<Add onClick={addMember}>{t('Add a member')}</Add>}>
        {members.map((member, index) => (
          <Row
            key={member.key}
            name={member.name}
            open={member.key === added}
            onRemove={() => set(withoutMember(draft, member.key))}
            before={<RoleDot color={colorOf(member.role)} />}
            detail={[member.role, member.model, member.effort].filter(Boolean).join(' · ')}
          >
            <MemberFields
              member={member}
              roles={roles}
              onChange={(patch) => set({ members: members.with(index, { ...member, ...patch }) })}
            />
          </Row>
        ))}
      </Section>
      <Section title={t('Tasks')} action={<Add onClick={addTask}>{t('Add a task')}</Add>}>
        {tasks.map((task, index) => (
          <Row
            key={task.id}
            name={titleOf(task.id)}
            open={task.id === added}
            onRemove={() => set(withoutTask(draft, task.id))}
            detail={[
              assignees.find(({ value }) => value === task.assignee)?.label ?? t('Any member'),
              task.dependsOn?.length && t('after {{tasks}}', { tasks: task.dependsOn.map(titleOf).join(', ') }),
            ]
              .filter(Boolean)
              .join(' · ')}
            after={
              <>
                {task.reviewer && <Badge icon={ShieldCheck}>{roleLabel(task.reviewer)}</Badge>}
                {task.checks && task.checks.length > 0 && (
                  <Badge icon={Terminal}>{plural(task.checks.length, '{{count}} check', '{{count}} checks')}</Badge>
                )}
              </>
            }
          >
            <TaskFields
              task={task}
              roles={roles}
              assignees={assignees}
              others={others.flatMap(({ id }) => (id === task.id ? [] : { value: id, label: titleOf(id) }))}
              onChange={(patch) => set({ tasks: tasks.with(index, { ...task, ...patch }) })}
            />
          </Row>
        ))}
      </Section>
    </div>
  )
}

function Add({ onClick, children }: { onClick: () => void; children: string }) {
  return (
    <Button size="sm" variant="ghost" icon={Plus} className="-my-1" onClick={onClick}>
      {children}
    </Button>
  )
}

interface RowProps {
  name: string
  detail: string
  before?: ReactNode
  after?: ReactNode
  open: boolean
  onRemove: () => void
  children: ReactNode
}

function Row({ name, detail, before, after, open, onRemove, children }: RowProps) {
  const summary = (
    <>
      {before}
      <span className="max-w-3/5 shrink-0 truncate font-medium">{name}</span>
      <span className="flex-1 truncate text-xs text-muted">{detail}</span>
      {after}
    </>
  )
  return (
    <div className="flex items-start gap-1 not-first-of-type:-mt-1">
      <Fold boxed open={open} summary={summary} className="flex-1">
        <div className="grid gap-3 p-3 @lg:grid-cols-2">{children}</div>
      </Fold>
      <IconButton icon={X} label={t('Remove {{name}}', { name })} className="w-6" onClick={onRemove} />
    </div>
  )
}
