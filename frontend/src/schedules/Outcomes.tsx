import { useQuery } from '@tanstack/react-query'
import { CircleSlash, CircleX, Hourglass, Moon } from 'lucide-react'
import { Schedules, type service } from '@/api'
import { said, t } from '@/i18n'
import { href } from '@/router'
import { chargedTokens } from '@/steps/figures'
import { Badge, cn, Dialog, formatCost, formatCount, formatDateTime, Loaded, statusLook, tones } from '@/ui'
import type { Schedule } from './queries'

const MOST_COUNTED = 1000

function lookOf({ outcome, reason = '', late, runStatus }: service.Slot) {
  const reasons: Record<string, string> = {
    overlap: t('The last run was still going.'),
    waiting: t('The last run was waiting for you.'),
    budget: t('The daily budget was used up.'),
    paused: t('It was paused.'),
  }
  switch (outcome) {
    case 'ran':
      return {
        ...statusLook(runStatus),
        ...(!runStatus && { label: t('Ran') }),
        why: [late && t('It ran late.'), !runStatus && t('The run has been deleted.')].filter(Boolean).join(' '),
      }
    case 'missed':
      return {
        label: t('Missed'),
        icon: Moon,
        tone: 'warn',
        why: t('Troupe was closed, or the machine asleep.'),
      } as const
    case 'queued':
      return {
        label: t('Queued'),
        icon: Hourglass,
        tone: 'neutral',
        why: t('It starts when the last run ends.'),
      } as const
    case 'skipped':
      return { label: t('Skipped'), icon: CircleSlash, tone: 'neutral', why: reasons[reason] } as const
    default:
      return { label: t('Could not start'), icon: CircleX, tone: 'danger', why: said(reason) } as const
  }
}

const timesOf = ({ count }: service.Slot) =>
  count > 1 ? ` ×${count.toLocaleString()}${count >= MOST_COUNTED ? '+' : ''}` : ''

/** The last few outcomes as icons, oldest first, with the newest in words. */
export function Recent({ slots, onOpen }: { slots: service.Slot[]; onOpen: () => void }) {
  const [last] = slots
  if (!last) return <span className="text-xs text-faint">{t('Not run yet')}</span>
  return (
    <button type="button" className="-m-1 flex flex-col gap-1 rounded-md p-1 text-left hover:bg-hover" onClick={onOpen}>
      <span className="flex gap-0.5">
        {slots.toReversed().map((slot, i) => {
          const { icon: Icon, tone } = lookOf(slot)
          return <Icon key={i} className={cn('size-3.5', tones[tone], 'bg-transparent')} />
        })}
      </span>
      <span className="text-xs text-faint">
        {t('Last: {{outcome}}', { outcome: lookOf(last).label + timesOf(last) })}
      </span>
    </button>
  )
}

export function HistoryDialog({ schedule, onClose }: { schedule: Schedule; onClose: () => void }) {
  const { workflowId, workflow, node, daily } = schedule
  const history = useQuery({
    queryKey: ['schedules', workflowId, node],
    queryFn: () => Schedules.History(workflowId, node),
    gcTime: 0,
    meta: { topics: ['runs'] },
  })
  const { today, todayUsd } = history.data ?? {}
  const spent =
    today &&
    t('Today: {{cost}} of {{mostCost}} at known prices, and {{tokens}} of {{mostTokens}} tokens.', {
      cost: formatCost(todayUsd),
      mostCost: formatCost(daily.costUsd),
      tokens: formatCount(chargedTokens(today)),
      mostTokens: formatCount(daily.tokens ?? 0),
    })
  return (
    <Dialog size="lg" title={t('Outcomes of {{name}}', { name: workflow })} description={spent} onClose={onClose}>
      <Loaded query={history}>
        {({ slots }) => (
          <ul tabIndex={0} className="divide-y">
            {slots.map((slot, i) => (
              <Outcome key={i} slot={slot} />
            ))}
          </ul>
        )}
      </Loaded>
    </Dialog>
  )
}

function Outcome({ slot }: { slot: service.Slot }) {
  const { label, icon, tone, why } = lookOf(slot)
  return (
    <li className="grid grid-cols-[11.5rem_9rem_1fr_auto] items-start gap-3 py-2">
      <span className="text-muted tabular-nums">
        {formatDateTime(slot.at)}
        {slot.count > 1 && (
          <span className="block text-xs">{t('to {{time}}', { time: formatDateTime(slot.until) })}</span>
        )}
      </span>
      <Badge tone={tone} icon={icon} className="justify-self-start">
        {label + timesOf(slot)}
      </Badge>
      <span className="min-w-0 break-words whitespace-pre-line text-muted">{why}</span>
      {slot.runStatus && (
        <a href={href({ page: 'runs', id: slot.run })} className="rounded text-accent-text hover:underline">
          {t('Open the run')}
        </a>
      )}
    </li>
  )
}
