import type { schedule } from '@/api'
import { plural, t } from '@/i18n'
import { Input, Select } from '@/ui'

/** Go reads a period's days in the zone that this gives it. */
export const inOwnZone = (period: schedule.Period): schedule.Period => ({
  ...period,
  zone: Intl.DateTimeFormat().resolvedOptions().timeZone,
})

function today() {
  const now = new Date()
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10)
}

interface Props {
  value: schedule.Period
  onChange: (period: schedule.Period) => void
  /** The numbers of days on offer. 0 is all time. */
  choices: number[]
}

export function PeriodPicker({ value, onChange, choices }: Props) {
  const dated = value.from !== undefined
  const labelOf = (days: number) =>
    days === 0 ? t('Any time') : days === 1 ? t('Today') : plural(days, 'Last {{count}} day', 'Last {{count}} days')
  const day = (end: 'from' | 'to', label: string) => (
    <Input
      type="date"
      aria-label={label}
      className="w-36"
      max="9999-12-31"
      value={value[end]}
      onChange={(event) => onChange({ ...value, [end]: event.target.value })}
    />
  )
  return (
    <>
      <Select
        aria-label={t('Period')}
        className="w-36"
        value={dated ? 'dates' : String(value.last ?? 0)}
        options={[
          ...choices.map((days) => ({ value: String(days), label: labelOf(days) })),
          { value: 'dates', label: t('Between dates') },
        ]}
        onChange={(choice) => onChange(choice === 'dates' ? { from: today(), to: today() } : { last: Number(choice) })}
      />
      {dated && day('from', t('First day'))}
      {dated && day('to', t('Last day'))}
    </>
  )
}
