import { CircleOff, Pin } from 'lucide-react'
import { createContext, use } from 'react'
import type { service } from '@/api'
import { t } from '@/i18n'
import { Badge, StatusBadge } from '@/ui'

type Step = Pick<service.Card, 'status' | 'pinned' | 'disabled' | 'reused'>

/** Whether the run that is showing is a trial, which disables the nodes that it leaves out. */
export const InTrial = createContext(false)
export const offLabel = (inTrial: boolean) => (inTrial ? t('Left out') : t('Disabled'))

/** A pinned or disabled step is stored as a success, but did no work, and must not look as if it had. */
export function standIn(step: Step | undefined, inTrial = false) {
  if (step?.status !== 'succeeded') return undefined
  if (step.pinned) {
    return { label: t('Pinned'), icon: Pin, meaning: t('This step did not run. Its output was pinned in the editor.') }
  }
  if (step.disabled && !step.reused) {
    return {
      label: offLabel(inTrial),
      icon: CircleOff,
      meaning: t('This step did not run. It was disabled, or left out of a trial.'),
    }
  }
}

export function StepStatus({ step, iconOnly }: { step: Step | undefined; iconOnly?: boolean }) {
  const look = standIn(step, use(InTrial))
  if (!look) return <StatusBadge status={step?.status} iconOnly={iconOnly} />
  return iconOnly ? (
    <span role="img" aria-label={look.label} title={look.label} className="inline-flex text-muted">
      <look.icon />
    </span>
  ) : (
    <Badge icon={look.icon}>{look.label}</Badge>
  )
}
