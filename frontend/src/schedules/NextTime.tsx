import { t } from '@/i18n'
import { formatDateTime, perLanguage, useNow } from '@/ui'
import type { Schedule } from './queries'

const relative = perLanguage((locale) => new Intl.RelativeTimeFormat(locale))
const short = perLanguage(
  (locale) =>
    new Intl.DateTimeFormat(locale, {
      weekday: 'short',
      month: 'short',
      day: 'numeric',
      hour: '2-digit',
      minute: '2-digit',
      hourCycle: 'h23',
    }),
)

function until(ms: number): string {
  const minutes = Math.round(ms / 60_000)
  if (ms < 60_000) return t('within a minute')
  if (minutes < 90) return relative().format(minutes, 'minute')
  if (minutes < 48 * 60) return relative().format(Math.round(minutes / 60), 'hour')
  return relative().format(Math.round(minutes / (24 * 60)), 'day')
}

/** When a schedule that is on fires next, where the viewer is. */
export function NextTime({ schedule: { next } }: { schedule: Schedule }) {
  const now = useNow(10_000)
  if (!next) return <span className="text-xs text-faint">{t('No time is left')}</span>
  return (
    <time dateTime={next} title={formatDateTime(next)} className="block">
      {t('Next {{when}}', { when: until(Date.parse(next) - now) })}
      <span className="block text-xs text-faint">{short().format(new Date(next))}</span>
    </time>
  )
}
