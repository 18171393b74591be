import type { workflow } from '@/api'
import { roleLabel, t } from '@/i18n'
import { toolPresets } from '@/roles/presets'
import { Facts, LongText, RoleDot } from '@/ui'

/** From the run's own record, so it stays true when the role is changed or deleted. */
export function RanWith({ ranWith }: { ranWith: workflow.RanWith }) {
  const { role, color, model, effort, maxOutputTokens, tools, persona } = ranWith
  const unset = (text: string) => <span className="text-faint">{text}</span>
  const named = role && (
    <span className="flex items-center gap-1.5">
      <RoleDot color={color} />
      {roleLabel(role)}
    </span>
  )
  return (
    <Facts
      facts={[
        [t('Role'), named || unset(t('None'))],
        [t('Model'), model],
        [t('Effort'), effort || unset(t('The model’s default'))],
        [
          t('Output cap'),
          maxOutputTokens
            ? t('{{tokens}} tokens', { tokens: maxOutputTokens.toLocaleString() })
            : unset(t('The model’s default')),
        ],
        [t('Tools'), toolPresets().find(({ value }) => value === tools)?.label],
        [t('Persona'), persona ? <LongText text={persona.trim()} page={280} /> : unset(t('None'))],
      ]}
    />
  )
}
