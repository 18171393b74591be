import { CircleX } from 'lucide-react'
import type { ReactNode } from 'react'
import type { workflow } from '@/api'
import { said, t } from '@/i18n'
import { LongText } from '@/ui'

function heading(kind: string, step: string | undefined): string {
  switch (kind) {
    case 'infrastructure':
      return t('Something outside the workflow failed')
    case 'timeout':
      return t('It ran out of time')
    case 'gate':
      return t('The work did not pass')
    case 'budget':
      return t('The budget is spent')
    default:
      return step ? t('“{{step}}” failed', { step }) : t('The run failed')
  }
}

interface Props {
  failure: workflow.Failure
  /** The title of the step at fault. */
  step?: string
  children?: ReactNode
}

/** What went wrong, with the ways on from it as children. */
export function Failure({ failure, step, children }: Props) {
  return (
    <div role="alert" className="flex flex-col gap-2 rounded-lg bg-danger-soft p-3">
      <h3 className="flex items-center gap-2 font-semibold wrap-anywhere text-danger">
        <CircleX />
        {heading(failure.kind, step)}
      </h3>
      <LongText text={said(failure.message)} page={1500} />
      <div className="flex flex-wrap items-center gap-2 empty:hidden">{children}</div>
    </div>
  )
}
