import type { ApiError, service } from '@/api'
import { said, t, useLanguage } from '@/i18n'
import { Button, cn, Combobox, errorAt, Field, Input, type Option, Select, perLanguage } from '@/ui'
import { cronOf, type Preset } from './timing'
import type { Draft } from './useRule'

interface Props {
  draft: Draft
  set: (change: Partial<Draft>) => void
}

const zones = [...new Set(['UTC', ...Intl.supportedValuesOf('timeZone')])].map((value) => ({
  value,
  label: value.replaceAll('_', ' '),
}))

export function TimingFields({ draft, set, error }: Props & { error: ApiError | null }) {
  const presets: Option<Preset>[] = [
    { value: 'interval', label: t('Every few minutes or hours') },
    { value: 'daily', label: t('Daily') },
    { value: 'weekdays', label: t('On weekdays') },
    { value: 'weekly', label: t('Weekly') },
    { value: 'monthly', label: t('Monthly') },
    { value: 'once', label: t('Once') },
    { value: 'cron', label: t('Cron expression') },
  ]
  return (
    <>
      <div className="grid grid-cols-2 gap-3">
        <Field label={t('Repeat')}>
          <Select value={draft.preset} options={presets} onChange={(preset) => set({ preset, cron: cronOf(draft) })} />
        </Field>
        <Field label={t('Time zone')} error={errorAt(error, 'zone')}>
          <Combobox
            allowCustom
            value={draft.zone}
            options={[{ value: '', label: t('The machine’s') }, ...zones]}
            onChange={(zone) => set({ zone })}
          />
        </Field>
      </div>
      <PresetFields draft={draft} set={set} error={errorAt(error, 'cron', 'at')} />
    </>
  )
}

function PresetFields({ draft, set, error }: Props & { error?: string }) {
  const text = (name: 'every' | 'time' | 'day' | 'date' | 'cron', label: string, fault?: string, hint?: string) => (
    <Field label={label} hint={hint} error={fault}>
      <Input
        className={cn(name === 'cron' && 'font-mono text-xs')}
        value={draft[name]}
        onChange={({ target }) => set({ [name]: target.value })}
      />
    </Field>
  )
  if (draft.preset === 'cron') {
    const hint = t('Minute, hour, day of month, month and day of week. Or @daily, or @every 10m.')
    return text('cron', t('Expression'), error, hint)
  }
  const units: Option<Draft['unit']>[] = [
    { value: 'm', label: t('Minutes') },
    { value: 'h', label: t('Hours') },
  ]
  const aboutDay = draft.preset === 'monthly' && !/(hour|minute) field/.test(error ?? '')
  const shortMonths = Number(draft.day) > 28 ? t('A month without this day is left out.') : undefined
  return (
    <div className="grid grid-cols-2 gap-3">
      {draft.preset === 'interval' && text('every', t('Every'), error)}
      {draft.preset === 'once' && text('date', t('Date'), error, t('Year, month and day.'))}
      {draft.preset === 'monthly' && text('day', t('Day of the month'), aboutDay ? error : undefined, shortMonths)}
      {draft.preset === 'weekly' && <Weekdays draft={draft} set={set} />}
      {draft.preset === 'interval' ? (
        <Field label={t('Unit')}>
          <Select value={draft.unit} options={units} onChange={(unit) => set({ unit })} />
        </Field>
      ) : (
        text('time', t('Time'), aboutDay || draft.preset === 'once' ? undefined : error)
      )}
    </div>
  )
}

function Weekdays({ draft: { weekdays }, set }: Props) {
  const language = useLanguage()
  // 7 January 2024 was a Sunday.
  const name = (day: number, weekday: 'long' | 'narrow') =>
    new Date(2024, 0, 7 + day).toLocaleString(language, { weekday })
  const toggle = (day: number) => {
    const others = weekdays.filter((each) => each !== day)
    if (others.length > 0) set({ weekdays: weekdays.includes(day) ? others : [...weekdays, day] })
  }
  return (
    <Field label={t('Days')}>
      <div role="group" aria-label={t('Days')} className="flex gap-1">
        {[1, 2, 3, 4, 5, 6, 0].map((day) => (
          <Button
            key={day}
            aria-label={name(day, 'long')}
            aria-pressed={weekdays.includes(day)}
            variant={weekdays.includes(day) ? 'primary' : 'secondary'}
            className="flex-1 px-0"
            onClick={() => toggle(day)}
          >
            {name(day, 'narrow')}
          </Button>
        ))}
      </div>
    </Field>
  )
}

// Go has written each time in the rule's zone, so it is shown as written.
const asWritten = perLanguage(
  (locale) =>
    new Intl.DateTimeFormat(locale, {
      timeZone: 'UTC',
      weekday: 'short',
      day: 'numeric',
      month: 'short',
      year: 'numeric',
    }),
)

export function Preview({ preview }: { preview?: service.SchedulePreview }) {
  return (
    <section aria-label={t('Next times')} className="flex min-h-44 flex-col gap-2 self-start rounded-lg bg-sunken p-3">
      <p className="font-medium">{preview && said(preview.words)}</p>
      <ol className="flex flex-col gap-1 text-muted tabular-nums">
        {preview?.next.map((time) => (
          <li key={time} className="flex justify-between gap-2">
            {asWritten().format(new Date(time.slice(0, 10)))}
            <span className="text-fg">{time.slice(11, 19).replace(/:00$/, '')}</span>
          </li>
        ))}
      </ol>
      {!preview && <p className="text-muted">{t('The next times show once the rule can be read.')}</p>}
      {preview?.next.length === 0 && <p className="text-warn">{t('That time has passed.')}</p>}
    </section>
  )
}

export function ConductFields({ draft, set }: Props) {
  return (
    <div className="grid grid-cols-2 gap-3">
      <Field label={t('After times missed while asleep or closed')}>
        <Select
          value={draft.missed ?? 'latest'}
          options={[
            { value: 'latest', label: t('Run once, to catch up') },
            { value: 'skip', label: t('Wait for the next time') },
          ]}
          onChange={(missed) => set({ missed: missed === 'latest' ? undefined : missed })}
        />
      </Field>
      <Field label={t('If the last run is still going')}>
        <Select
          value={draft.overlap ?? 'skip'}
          options={[
            { value: 'skip', label: t('Skip this time') },
            { value: 'queue', label: t('Run when it ends') },
          ]}
          onChange={(overlap) => set({ overlap: overlap === 'skip' ? undefined : overlap })}
        />
      </Field>
    </div>
  )
}
