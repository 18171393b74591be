import { ListTodo } from 'lucide-react'
import { type ReactNode, useEffect, useMemo, useRef, useState } from 'react'
import type { service } from '@/api'
import { t } from '@/i18n'
import { tokensOf } from '@/steps/figures'
import { activityOf, verdictOf } from '@/steps/looks'
import { cn, EmptyState, formatTokens, linkStyle, RoleDot, StatusBadge, tones } from '@/ui'
import { layOut, taskSize } from './layout'
import { PlannedTask } from './PlannedTask'

interface Props {
  team: service.Team
  selected?: string
  onSelect: (path: string) => void
  /** Opens a task that is itself a team. */
  onOpen: (path: string) => void
}

export function TaskGraph({ team, ...actions }: Props) {
  const { tasks } = team
  const shape = JSON.stringify(tasks.map(({ id, dependsOn = [] }) => [id, ...new Set(dependsOn)]))
  const { corners, wires, width, height } = useMemo(() => layOut(JSON.parse(shape)), [shape])
  if (tasks.length === 0) {
    return (
      <div className="flex h-full">
        <EmptyState icon={ListTodo} title={t('No tasks')}>
          {team.status === 'running' ? t('They show here as the captain makes them.') : t('The captain made none.')}
        </EmptyState>
      </div>
    )
  }
  const done = new Set(tasks.flatMap(({ id, status }) => (status === 'done' ? id : [])))
  return (
    <Fitted width={width} height={height}>
      <svg aria-hidden width={width} height={height} className="absolute fill-none stroke-[1.5]">
        {wires.map(({ from, to, path }) => (
          <path key={`${from} ${to}`} d={path} className={done.has(from) ? 'stroke-ok/70' : 'stroke-faint/50'} />
        ))}
      </svg>
      <ul aria-label={t('Tasks')}>
        {tasks.map((task, index) => (
          <li key={task.id} className="absolute" style={{ ...taskSize, ...corners[index] }}>
            <Task team={team} task={task} {...actions} />
          </li>
        ))}
      </ul>
    </Fitted>
  )
}

/** Below this, the cards could not be read, so a wider graph scrolls. */
const smallestScale = 0.72

/** Shrinks a drawing to the width that there is, so that its last tasks are not hidden past the edge. */
function Fitted({ width, height, children }: { width: number; height: number; children: ReactNode }) {
  const frame = useRef<HTMLDivElement>(null)
  const [room, setRoom] = useState(Infinity)
  useEffect(() => {
    const observer = new ResizeObserver(([entry]) => setRoom(entry!.contentRect.width))
    observer.observe(frame.current!)
    return () => observer.disconnect()
  }, [])
  const scale = Math.max(smallestScale, Math.min(1, Math.floor(room) / width))
  return (
    <div ref={frame} className="flex h-full overflow-auto">
      <div className="m-auto shrink-0 overflow-clip" style={{ width: width * scale, height: height * scale }}>
        <div className="relative origin-top-left" style={{ width, height, scale }}>
          {children}
        </div>
      </div>
    </div>
  )
}

/** A task's status in a word, and the status of a step that looks like it. */
function lookOf({ status }: service.TeamTask, step?: service.Card): [label: string, like: string] {
  const looks: Record<string, [string, string]> = {
    proposed: [t('Proposed'), 'waiting'],
    waiting: [t('Not yet'), 'pending'],
    ready: [t('Ready'), 'pending'],
    blocked: [t('Blocked'), 'blocked'],
    done: [t('Done'), 'succeeded'],
    failed: [t('Failed'), 'failed'],
    cancelled: [t('Cancelled'), 'cancelled'],
    stopped: [t('Stopped'), 'interrupted'],
  }
  return looks[status] ?? (step ? [activityOf(step), step.status] : [t('Starting'), 'running'])
}

const borders: Record<string, string> = {
  running: 'border-accent ring-4 ring-accent/15',
  waiting: 'border-warn',
  succeeded: 'border-ok/60',
  failed: 'border-danger',
  blocked: 'border-dashed',
  cancelled: 'border-dashed',
}

function Task({ team, task, selected, onSelect, onOpen }: Props & { task: service.TeamTask }) {
  const last = task.attempts.at(-1)
  const step = last?.card
  const [label, like] = lookOf(task, step)
  const name = (last?.revoked ? undefined : last?.member) ?? task.assignee
  const verdict = step && verdictOf(step)
  const tokens = task.attempts.reduce((sum, { card }) => sum + (card ? tokensOf(card.usage) : 0), 0)
  const chosen = task.attempts.some(({ card }) => card && card.path === selected)
  const box = useRef<HTMLDivElement>(null)
  useEffect(() => {
    if (chosen) box.current?.scrollIntoView({ block: 'nearest', inline: 'nearest' })
  }, [chosen])

  const title = (
    <button
      type="button"
      title={task.title}
      aria-current={chosen || undefined}
      className="min-w-0 flex-1 truncate text-left font-semibold outline-none after:absolute after:inset-0 after:rounded-xl after:outline-accent focus-visible:after:outline-2"
      onClick={() => step && onSelect(step.path)}
    >
      {task.title}
    </button>
  )
  return (
    <div
      ref={box}
      className={cn(
        'flex size-full scroll-m-4 flex-col rounded-xl border border-line-strong bg-raised shadow-card',
        borders[like],
        chosen && 'outline-2 outline-offset-2 outline-accent',
      )}
    >
      <div className="flex flex-1 flex-col justify-center gap-1.5 px-2.5">
        <div className="flex items-center gap-1.5">
          {step ? title : <PlannedTask task={task}>{title}</PlannedTask>}
          <span aria-hidden className="flex">
            <StatusBadge iconOnly status={like} />
          </span>
        </div>
        <div className="flex h-5 items-center gap-1.5 text-xs text-muted">
          <RoleDot color={team.members.find((member) => member.name === name)?.color} className="size-2" />
          <span className="flex-1 truncate">{name || t('Any member')}</span>
          {task.attempts.length > 1 && <Attempts task={task} selected={selected} onSelect={onSelect} />}
          {step && Boolean(step.children) && (
            <button
              type="button"
              className={cn(linkStyle, 'relative py-1 font-medium')}
              onClick={() => onOpen(step.path)}
            >
              {t('Open team')}
            </button>
          )}
        </div>
      </div>
      <p className="flex h-6 items-center justify-between gap-2 border-t px-2.5 text-2xs whitespace-nowrap text-faint">
        {verdict && like === 'succeeded' ? (
          <span className={cn(tones[verdict.tone], 'truncate bg-transparent font-medium')}>{verdict.text}</span>
        ) : (
          <span className={cn(like === 'running' && 'font-medium text-accent-text')}>{label}</span>
        )}
        {step?.reused ? t('Reused') : tokens > 0 && formatTokens(tokens)}
      </p>
    </div>
  )
}

function Attempts({ task, selected, onSelect }: Pick<Props, 'selected' | 'onSelect'> & { task: service.TeamTask }) {
  return task.attempts.slice(-3).map(
    ({ number, member, card }) =>
      card && (
        <button
          key={number}
          type="button"
          title={t('Attempt {{number}}, by {{member}}', { number, member })}
          aria-label={t('Attempt {{number}}, by {{member}}', { number, member })}
          aria-current={card.path === selected || undefined}
          className="relative -mr-1 size-6 shrink-0 rounded text-2xs font-medium hover:bg-hover aria-[current]:bg-accent-soft aria-[current]:text-accent-text"
          onClick={() => onSelect(card.path)}
        >
          #{number}
        </button>
      ),
  )
}
