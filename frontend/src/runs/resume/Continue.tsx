import { StepForward } from 'lucide-react'
import { useState } from 'react'
import type { service } from '@/api'
import { t } from '@/i18n'
import { canContinue } from '@/steps/queries'
import { Button, type ButtonProps } from '@/ui'
import { ResumeDialog } from './ResumeDialog'

/** Shows only for a run that can be continued. */
export function Continue({ run, ...button }: ButtonProps & { run: service.RunSummary }) {
  const [open, setOpen] = useState(false)
  return (
    <>
      {canContinue(run) && (
        <Button variant="primary" icon={StepForward} {...button} onClick={() => setOpen(true)}>
          {t('Continue')}
        </Button>
      )}
      {open && <ResumeDialog run={run} onClose={() => setOpen(false)} />}
    </>
  )
}
