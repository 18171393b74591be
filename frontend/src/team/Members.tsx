import { Crown, Mail } from 'lucide-react'
import { type service, useTail } from '@/api'
import { plural, roleLabel, t } from '@/i18n'
import { tokensOf } from '@/steps/figures'
import { Badge, Button, cn, formatCost, formatTokens, RoleDot, StatusBadge } from '@/ui'
import { captain } from './queries'

interface Props {
  run: string
  team: service.Team
  selected?: string
  onSelect: (path: string) => void
  onWrite: (to: string) => void
}

export function Members(props: Props) {
  return (
    <ul
      aria-label={t('Members')}
      className="shrink-0 overflow-auto bg-surface @max-xl:flex @max-xl:h-34 @max-xl:divide-x @max-xl:border-b @xl:w-56 @xl:divide-y @xl:border-r"
    >
      {props.team.members.map((member) => (
        <Member key={member.name} member={member} {...props} />
      ))}
    </ul>
  )
}

function Member({ run, team, member, selected, onSelect, onWrite }: Props & { member: service.TeamMember }) {
  const { name, step, status, unread, model, usage, costUsd } = member
  const running = status === 'running'
  const tail = useTail(run, step ?? '')
  const task = team.tasks.find(({ attempts }) => attempts.some(({ card }) => card && card.path === step))
  const tokens = tokensOf(usage)
  const spent = [tokens > 0 && formatTokens(tokens), tokens > 0 && costUsd != null && formatCost(costUsd)]
  const idle = member.proposed ? t('Proposed') : status === 'idle' ? t('Idle') : t('Ready')
  return (
    <li
      className={cn(
        'relative flex shrink-0 flex-col gap-0.5 px-3 py-2 @max-xl:w-40',
        step && (step === selected ? 'bg-accent-soft' : 'hover:bg-hover'),
      )}
    >
      <div className="flex items-center gap-1.5">
        {name === captain ? <Crown className="-mx-0.5 size-3.5 text-muted" /> : <RoleDot color={member.color} />}
        {step ? (
          <button
            type="button"
            className="min-w-0 flex-1 truncate text-left font-medium outline-none after:absolute after:inset-0 after:-outline-offset-2 after:outline-accent focus-visible:after:outline-2"
            onClick={() => onSelect(step)}
          >
            {name}
          </button>
        ) : (
          <span className="flex-1 truncate font-medium">{name}</span>
        )}
        {running ? <StatusBadge status="running" /> : <Badge>{idle}</Badge>}
      </div>
      <p className="truncate text-xs text-faint">
        {[member.role && roleLabel(member.role), model.slice(model.indexOf('/') + 1), member.effort]
          .filter(Boolean)
          .join(' · ')}
      </p>
      {task && (
        <p className={cn('truncate text-xs', !running && 'text-muted')}>
          {running ? task.title : t('Last: {{task}}', { task: task.title })}
        </p>
      )}
      {running && tail && (
        <div className="flex max-h-8 flex-col justify-end overflow-hidden text-xs break-words text-muted">
          <p>{tail.slice(-120)}</p>
        </div>
      )}
      <div className="mt-auto flex h-5 items-center justify-between text-2xs text-faint tabular-nums">
        {spent.filter(Boolean).join(' · ')}
        <Button
          size="sm"
          variant="ghost"
          icon={Mail}
          tooltip={t('Write to {{name}}', { name })}
          aria-label={
            unread
              ? plural(unread, 'Mail for {{name}}, {{count}} unread', 'Mail for {{name}}, {{count}} unread', { name })
              : t('Mail for {{name}}', { name })
          }
          className={cn('relative -mr-1.5 ml-auto h-6 gap-1 px-1.5', unread > 0 && 'text-accent-text')}
          onClick={() => onWrite(name)}
        >
          {unread > 0 && unread}
        </Button>
      </div>
    </li>
  )
}
