import { type ReactNode, useState } from 'react'
import type { usage } from '@/api'
import { t } from '@/i18n'
import { Button, cn } from '@/ui'
import { highest, type Metric, metrics } from './metrics'

const page = 31

interface Props {
  label: string
  /** The heading of the first column. */
  heading: string
  rows: usage.Row[]
  nameOf: (row: usage.Row) => ReactNode
  /** The figure that each row has a bar for. */
  metric: Metric
}

export function UsageTable({ label, heading, rows, nameOf, metric }: Props) {
  const [all, setAll] = useState(false)
  const columns = Object.values(metrics())
  const top = highest(metric, rows)
  return (
    <>
      <table aria-label={label} className="w-full table-fixed text-right tabular-nums">
        <thead className="text-xs text-faint">
          <tr className="*:h-8 *:px-4 *:font-medium">
            <th className="text-left">{heading}</th>
            <td className="w-1/6 @max-3xl:hidden" />
            <th className="w-20 @max-3xl:w-14 @max-3xl:pl-0!">{t('Calls')}</th>
            {columns.map(({ label }) => (
              <th key={label} className="w-32 @max-3xl:w-24 @max-3xl:pl-0!">
                {label}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, all ? undefined : page).map((row) => {
            const value = metric.value(row)
            return (
              <tr key={`${row.name} ${row.assistant}`} className="border-t text-muted *:h-9 *:px-4">
                <th scope="row" title={row.name} className="truncate text-left font-normal text-fg">
                  {nameOf(row)}
                </th>
                <td className="px-0! @max-3xl:hidden">
                  {value !== undefined && (
                    <div
                      className="h-1.5 min-w-0.5 rounded-full bg-accent"
                      style={{ width: `${top && (100 * value) / top}%` }}
                    />
                  )}
                </td>
                <td>{row.usage.calls.toLocaleString()}</td>
                {columns.map((column) => (
                  <td
                    key={column.label}
                    title={column.detail(row)}
                    className={cn('pl-0! whitespace-nowrap', column.label === metric.label && 'font-medium text-fg')}
                  >
                    {column.text(row)}
                    {column.count && (
                      <span className="ml-1.5 text-xs font-normal text-faint empty:hidden">{column.count(row)}</span>
                    )}
                  </td>
                ))}
              </tr>
            )
          })}
        </tbody>
      </table>
      {!all && rows.length > page && (
        <Button size="sm" className="m-3" onClick={() => setAll(true)}>
          {t('Show all {{count}}', { count: rows.length.toLocaleString() })}
        </Button>
      )}
    </>
  )
}
