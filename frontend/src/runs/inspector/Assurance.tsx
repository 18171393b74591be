import { ClockAlert, Eye, type LucideIcon, ShieldCheck, ShieldOff, UserCheck } from 'lucide-react'
import type { service } from '@/api'
import { t } from '@/i18n'
import { Badge, type Tone } from '@/ui'

/** The ones that most need a look come first. */
export const assurances = ['stale', 'overridden', 'unchecked', 'reviewed only', 'checks passed']

export function assuranceLook(assurance: string): { label: string; meaning: string; icon: LucideIcon; tone: Tone } {
  switch (assurance) {
    case 'checks passed':
      return {
        label: t('Checks passed'),
        meaning: t('Troupe ran the checks itself, on the files as they are now.'),
        icon: ShieldCheck,
        tone: 'ok',
      }
    case 'reviewed only':
      return {
        label: t('Reviewed only'),
        meaning: t('A reviewer passed it. No check was run.'),
        icon: Eye,
        tone: 'accent',
      }
    case 'overridden':
      return {
        label: t('Overridden'),
        meaning: t('It did not pass, and a person accepted it.'),
        icon: UserCheck,
        tone: 'warn',
      }
    case 'stale':
      return {
        label: t('Stale'),
        meaning: t('The workspace has changed since the checks ran, so they prove nothing about it now.'),
        icon: ClockAlert,
        tone: 'warn',
      }
    default:
      return {
        label: t('Unchecked'),
        meaning: t('No check and no reviewer has passed it.'),
        icon: ShieldOff,
        tone: 'neutral',
      }
  }
}

export function Assurance({ assurance, checkedBy }: service.StepAssurance) {
  const { label, meaning, icon, tone } = assuranceLook(assurance)
  return (
    <div className="flex flex-col items-start gap-1">
      <Badge tone={tone} icon={icon}>
        {label}
      </Badge>
      <p className="text-muted">
        {checkedBy
          ? t('Troupe ran its checks again in “{{step}}”, on the files as they are now.', { step: checkedBy })
          : meaning}
      </p>
    </div>
  )
}
