import type { service } from '@/api'
import { t } from '@/i18n'
import { chargedTokens } from '@/steps/figures'
import { Field, Fold, formatCost, Input } from '@/ui'

interface Props {
  plan: service.ResumePlan
  open: boolean
  /** The new limits, as typed. */
  typed: Record<string, string>
  onChange: (typed: Record<string, string>) => void
}

export function Budget({ plan: { limits, spent, costUsd }, open, typed, onChange }: Props) {
  const used = (amount: string) => t('Used: {{amount}}', { amount })
  const fields = [
    ['tokens', t('Tokens'), used(chargedTokens(spent).toLocaleString())],
    ['costUsd', t('Cost in US dollars'), used(formatCost(spent.calls ? costUsd : 0))],
    ['calls', t('Model calls'), used(spent.calls.toLocaleString())],
    ['time', t('Working time'), t('Such as 90m or 4h')],
    ['rework', t('Reworks'), undefined],
  ] as const
  return (
    <Fold open={open} summary={<span className="text-xs font-medium">{t('Raise the budget')}</span>}>
      <p className="mb-3 text-xs text-muted">{t('Each limit is a total, which includes what has been used.')}</p>
      <div className="grid grid-cols-3 gap-3">
        {fields.map(([key, label, hint]) => (
          <Field key={key} label={label} hint={hint}>
            <Input
              value={typed[key] ?? ''}
              placeholder={String(limits[key] ?? t('No limit'))}
              onChange={(event) => onChange({ ...typed, [key]: event.target.value })}
            />
          </Field>
        ))}
      </div>
    </Fold>
  )
}
