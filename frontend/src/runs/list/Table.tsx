import { useVirtualizer } from '@tanstack/react-virtual'
import { Check, Trash2 } from 'lucide-react'
import { type CSSProperties, memo, useEffect, useRef } from 'react'
import type { service } from '@/api'
import { said, t, useLanguage } from '@/i18n'
import { href, navigate } from '@/router'
import { Elapsed, tokenDetail, tokensOf } from '@/steps/figures'
import { Badge, formatCost, formatCount, IconButton, Notice, RelativeTime, StatusBadge } from '@/ui'
import { deleteRun } from '../deleteRun'
import { Continue } from '../resume/Continue'
import { useListed } from './search'

const rowHeight = 44
const columns = 8
const block = 25

type Tick = (run: service.ListedRun, on: boolean) => void

interface Props {
  numbers: number[]
  /** A new one starts from the top. */
  filter: object
  ticked: service.ListedRun[]
  onTick: Tick
}

/** Only the rows in sight are rendered, and only those near them are read. */
export function Table({ numbers, filter, ticked, onTick }: Props) {
  const box = useRef<HTMLDivElement>(null)
  useEffect(() => void box.current?.scrollTo(0, 0), [filter])
  const list = useVirtualizer({
    count: numbers.length,
    getScrollElement: () => box.current,
    estimateSize: () => rowHeight,
    initialRect: { width: 0, height: innerHeight },
    overscan: 4,
  })
  const items = list.getVirtualItems()
  const [first, last] = [items[0]?.index ?? 0, items.at(-1)?.index ?? 0]
  const from = Math.max(0, Math.floor(first / block) - 1) * block
  const { data, error } = useListed(numbers.slice(from, (Math.floor(last / block) + 2) * block))
  const runs = new Map(data?.map((run) => [run.number, run]))
  const room = { '--above': `${first * rowHeight}px`, '--below': `${(numbers.length - 1 - last) * rowHeight}px` }
  return (
    <div
      ref={box}
      data-testid="runs"
      className="@container min-h-0 flex-1 scroll-pt-8 overflow-y-auto [overflow-anchor:none]"
    >
      {error && <Notice tone="danger">{error.message}</Notice>}
      <table
        aria-rowcount={numbers.length + 1}
        className="w-full table-fixed border-separate border-spacing-0 @max-3xl:[&_tr>:nth-child(n+5):nth-child(-n+7)]:hidden"
      >
        <thead className="sticky top-0 z-10 bg-surface text-left text-xs text-faint">
          <tr aria-rowindex={1} className="*:h-8 *:border-b *:px-2 *:font-medium">
            <th className="w-12">
              <span className="sr-only">{t('Compare')}</span>
            </th>
            <th className="w-32">{t('Status')}</th>
            <th>{t('Workflow')}</th>
            <th className="w-32">{t('Started')}</th>
            <th className="w-24 text-right">{t('Time')}</th>
            <th className="w-20 text-right">{t('Tokens')}</th>
            <th className="w-24 text-right">{t('Cost')}</th>
            <th className="w-40">
              <span className="sr-only">{t('Actions')}</span>
            </th>
          </tr>
        </thead>
        <tbody
          style={room as CSSProperties}
          className="before:table-row before:h-(--above) before:[--above:inherit] after:table-row after:h-(--below) after:[--below:inherit]"
        >
          {items.map(({ index }) => {
            const number = numbers[index]!
            const run = runs.get(number)
            const on = ticked.some((each) => each.number === number)
            return run ? (
              <Row key={number} run={run} index={index} ticked={on} onTick={onTick} />
            ) : (
              <tr key={number} aria-hidden>
                {Array.from({ length: columns }, (_, n) => (
                  <td key={n} className="h-11 border-b" />
                ))}
              </tr>
            )
          })}
        </tbody>
      </table>
    </div>
  )
}

interface RowProps {
  run: service.ListedRun
  index: number
  ticked: boolean
  onTick: Tick
}

const Row = memo(function Row({ run, index, ticked, onTick }: RowProps) {
  useLanguage()
  const { id, usage } = run
  const triggers: Record<string, string> = {
    assistant: t('By the assistant'),
    schedule: t('On schedule'),
    webhook: t('By webhook'),
  }
  const note = [
    triggers[run.via ?? run.trigger],
    run.resumedFrom && t('Continues an earlier run'),
    run.continuedAs && t('Continued'),
    run.error && said(run.error.message).slice(0, 300),
  ]
  const figure = 'truncate text-right text-muted tabular-nums'
  return (
    <tr
      aria-rowindex={index + 2}
      className="cursor-pointer *:h-11 *:border-b *:px-2 hover:bg-hover has-checked:bg-accent-soft/50"
      onClick={() => navigate({ page: 'runs', id })}
    >
      <td className="p-0!" onClick={(event) => event.stopPropagation()}>
        <label className="flex h-10 items-center pl-6">
          <input
            type="checkbox"
            aria-label={t('Compare this run')}
            className="peer size-4 appearance-none rounded border border-faint/70 checked:border-accent checked:bg-accent"
            checked={ticked}
            onChange={(event) => onTick(run, event.target.checked)}
          />
          <Check className="-ml-3.5 hidden size-3! stroke-3! text-white peer-checked:block pointer-events-none" />
        </label>
      </td>
      <td>
        <StatusBadge status={run.status} className="align-middle" />
      </td>
      <td className="truncate text-muted">
        {run.via === 'trial' && <Badge className="mr-2 align-middle">{t('Trial')}</Badge>}
        <a href={href({ page: 'runs', id })} draggable={false} className="mr-3 rounded font-medium text-fg">
          {run.workflow}
          {run.title && <span className="font-normal text-muted"> · {run.title}</span>}
        </a>
        <span className="text-xs">{note.filter(Boolean).join(' · ')}</span>
      </td>
      <td className="truncate text-muted">
        <RelativeTime time={run.startedAt} />
      </td>
      <td className={figure}>
        <Elapsed of={run} />
      </td>
      <td className={figure} title={usage.calls > 0 ? tokenDetail(usage) : undefined}>
        {usage.calls > 0 && formatCount(tokensOf(usage))}
      </td>
      <td className={figure}>{usage.calls > 0 && formatCost(run.costUsd)}</td>
      <td className="cursor-auto pr-3!" onClick={(event) => event.stopPropagation()}>
        <div className="flex items-center justify-end gap-2">
          <Continue run={run} size="sm" variant="secondary" />
          <IconButton
            size="sm"
            icon={Trash2}
            label={t('Delete run')}
            disabled={run.undeletable && said(run.undeletable)}
            onClick={() => deleteRun(run)}
          />
        </div>
      </td>
    </tr>
  )
})
