import { useState } from 'react'
import type { usage } from '@/api'
import { t } from '@/i18n'
import { roundUp } from '@/steps/figures'
import { cn, perLanguage } from '@/ui'
import { highest, type Metric } from './metrics'

// A day has no zone of its own, and is read and written as UTC.
const shortDay = perLanguage(
  (locale) => new Intl.DateTimeFormat(locale, { month: 'short', day: 'numeric', timeZone: 'UTC' }),
)
const longDay = perLanguage((locale) => new Intl.DateTimeFormat(locale, { dateStyle: 'medium', timeZone: 'UTC' }))
export const dayName = (day: string) => longDay().format(new Date(day))

const hatched = 'bg-[repeating-linear-gradient(135deg,var(--color-faint)_0_1.5px,transparent_1.5px_5px)]'

interface Props {
  days: usage.Row[]
  metric: Metric
  onOpen: (day: string) => void
}

/** For the pointer. The table beside it has the same figures and links. */
export function DayChart({ days, metric, onOpen }: Props) {
  const [pointed, setPointed] = useState<string>()
  const top = metric.most ?? 2 * roundUp(highest(metric, days) / 2)
  const labelEvery = Math.ceil(days.length / 8)
  const day = days.find(({ name }) => name === pointed)
  return (
    <figure className="px-4 pb-3">
      <figcaption className="flex h-8 items-start gap-3 text-xs text-muted">
        {day && (
          <>
            <span>{dayName(day.name)}</span>
            <span className="font-medium text-fg">{metric.text(day)}</span>
            <span>{metric.detail(day)}</span>
          </>
        )}
        {days.some((each) => metric.partial?.(each)) && (
          <span className="ml-auto flex items-center gap-1.5">
            <span className={cn('size-3', hatched)} />
            {t('Calls with no known price')}
          </span>
        )}
      </figcaption>
      <div
        role="img"
        aria-label={t('{{figure}} by day, as a chart', { figure: metric.label })}
        className="relative mb-6 ml-14 h-40 text-2xs text-faint tabular-nums"
      >
        {(top ? [0, 0.5, 1] : [0]).map((share) => (
          <div key={share} className="absolute inset-x-0 border-t" style={{ bottom: `${100 * share}%` }}>
            <span className="absolute -top-2 right-full pr-2 whitespace-nowrap">
              {top > 0 && metric.axis(top * share)}
            </span>
          </div>
        ))}
        <div className="relative flex h-full" onPointerLeave={() => setPointed(undefined)}>
          {days.map((each, index) => {
            const value = metric.value(each)
            const bar = 'w-2/3 max-w-10 min-w-px shrink-0'
            return (
              <div
                key={each.name}
                className="relative flex min-w-0 flex-1 cursor-pointer flex-col items-center justify-end rounded-t hover:bg-hover"
                onPointerEnter={() => setPointed(each.name)}
                onClick={() => onOpen(each.name)}
              >
                {metric.partial?.(each) && <div className={cn(bar, 'h-3', hatched)} />}
                {value !== undefined && (
                  <div
                    className={cn(bar, 'min-h-0.5 rounded-t-xs bg-accent')}
                    style={{ height: `${top && (100 * value) / top}%` }}
                  />
                )}
                {(days.length - 1 - index) % labelEvery === 0 && (
                  <span className="absolute top-full pt-1.5 whitespace-nowrap">
                    {shortDay().format(new Date(each.name))}
                  </span>
                )}
              </div>
            )
          })}
        </div>
      </div>
    </figure>
  )
}
