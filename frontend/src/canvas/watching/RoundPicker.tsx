import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { ChevronDown, ChevronLeft, ChevronRight } from 'lucide-react'
import { Popover } from 'radix-ui'
import { useState } from 'react'
import { Runs, type service } from '@/api'
import { t } from '@/i18n'
import {
  Button,
  cn,
  formatCount,
  IconButton,
  Notice,
  NumberInput,
  optionStyle,
  Popup,
  StatusBadge,
  statusLook,
} from '@/ui'
import type { Node } from '../graph/types'
import { kindOf } from '../kinds'
import { useShown, useWatch } from './watch'

const PAGE = 50
const count = (rounds: number) => (rounds < 10_000 ? rounds.toLocaleString() : formatCount(rounds))
const bars = { neutral: 'bg-faint', accent: 'bg-accent', ok: 'bg-ok', warn: 'bg-warn', danger: 'bg-danger' }

/** A loop's progress, and the way to any of its rounds. People count rounds from 1, and paths from 0. */
export function RoundPicker({ loop, card }: { loop: Node; card: service.Card }) {
  const { pickRound } = useWatch()
  const { index = 0, picked = false } = useShown(({ rounds }) => rounds.get(loop.id)) ?? {}
  const [open, setOpen] = useState(false)
  const { children: total = 0, settled = 0 } = card
  const pick = (round: number | undefined) => {
    setOpen(false)
    pickRound(loop.id, round)
  }
  return (
    <>
      {/* A click or a key here, the list's included, would otherwise select the loop. */}
      <div
        className="nopan nokey -ml-1.5 flex shrink-0 items-center"
        onClick={(event) => event.stopPropagation()}
        onKeyDown={(event) => event.stopPropagation()}
      >
        <IconButton
          size="sm"
          className="size-6"
          icon={ChevronLeft}
          label={t('Previous round')}
          disabled={index <= 0}
          onClick={() => pick(index - 1)}
        />
        <Popover.Root open={open} onOpenChange={setOpen}>
          <Popover.Trigger className="flex h-6 items-center gap-1 rounded-md px-1.5 font-medium text-fg tabular-nums hover:bg-hover">
            {t('Round {{round}}', { round: (index + 1).toLocaleString() })}
            <ChevronDown className="size-3 text-faint" />
          </Popover.Trigger>
          <Popup
            aria-label={t('Rounds')}

            className="w-88"
          >
            <RoundList card={card} current={index} onPick={pick} />
            {picked && card.status === 'running' && (
              <Button variant="ghost" className="w-full rounded-t-none border-t" onClick={() => pick(undefined)}>
                {t('Follow the running round')}
              </Button>
            )}
          </Popup>
        </Popover.Root>
        <IconButton
          size="sm"
          className="size-6"
          icon={ChevronRight}
          label={t('Next round')}
          disabled={index >= total - 1}
          onClick={() => pick(index + 1)}
        />
      </div>
      <div className="ml-auto h-1 max-w-40 flex-1 overflow-hidden rounded-full bg-line">
        <div
          className={cn('h-full', bars[statusLook(card.status).tone])}
          style={{ width: `${(100 * settled) / total}%` }}
        />
      </div>
      <span className="truncate text-2xs tabular-nums">
        {kindOf(loop.kind).feedsBack
          ? t('{{settled}} done', { settled })
          : t('{{settled}} of {{total}} done', { settled: count(settled), total: count(total) })}
      </span>
    </>
  )
}

function RoundList({
  card,
  current,
  onPick,
}: {
  card: service.Card
  current: number
  onPick: (index: number) => void
}) {
  const { run } = useWatch()
  const [{ status, offset }, setPage] = useState({ status: '', offset: current - (current % PAGE) })
  const [typed, setTyped] = useState<number>()
  const { data, error } = useQuery({
    queryKey: [`run:${run}`, 'rounds', card.path, status, offset],
    queryFn: async () => (await Runs.Children(run, card.path, status, offset, PAGE + 1)) ?? [],
    placeholderData: keepPreviousData,
  })
  const more = (data?.length ?? 0) > PAGE
  return (
    <>
      <div className="flex gap-0.5 border-b p-1">
        {['', 'failed', 'waiting', 'running'].map((each) => (
          <Button
            key={each}
            size="sm"
            variant="ghost"
            aria-pressed={each === status}
            onClick={() => setPage({ status: each, offset: 0 })}
          >
            {each ? statusLook(each).label : t('All')}
          </Button>
        ))}
        <NumberInput
          aria-label={t('Go to round')}
          placeholder={t('Go to')}
          className="ml-auto h-7 w-20 text-xs"
          min={1}
          max={card.children}
          value={typed}
          onChange={setTyped}
          onKeyDown={({ key, currentTarget }) =>
            key === 'Enter' && typed && currentTarget.validity.valid && onPick(typed - 1)
          }
        />
      </div>
      <div key={`${status}${offset}`} className="max-h-64 overflow-y-auto p-1">
        {error && <Notice tone="danger">{error.message}</Notice>}
        {data?.length === 0 && <p className="px-2 py-3 text-faint">{t('There is no such round.')}</p>}
        {data?.slice(0, PAGE).map(({ index, status, preview }) => (
          <button
            key={index}
            type="button"
            aria-current={index === current}
            className={cn(
              optionStyle,
              'w-full text-left hover:bg-hover focus-visible:bg-hover aria-[current=true]:bg-accent-soft',
            )}
            onClick={() => onPick(index)}
          >
            <StatusBadge iconOnly status={status} />
            <span className="shrink-0 tabular-nums">
              {t('Round {{round}}', { round: (index + 1).toLocaleString() })}
            </span>
            <span className="truncate text-xs text-muted">{preview}</span>
          </button>
        ))}
      </div>
      {(more || offset > 0) && (
        <div className="flex justify-between border-t p-1">
          <Button
            size="sm"
            variant="ghost"
            disabled={offset === 0}
            onClick={() => setPage({ status, offset: offset - PAGE })}
          >
            {t('Earlier')}
          </Button>
          <Button size="sm" variant="ghost" disabled={!more} onClick={() => setPage({ status, offset: offset + PAGE })}>
            {t('Later')}
          </Button>
        </div>
      )}
    </>
  )
}
