import { useMutation } from '@tanstack/react-query'
import { useState } from 'react'
import { Runs, Schedules, type service } from '@/api'
import { t } from '@/i18n'
import { Consent, needsConsent } from '@/start/Consent'
import { Button, Dialog, Refusal } from '@/ui'

interface Props {
  workflowId: string
  /** Stores edits that are still on their way. */
  first?: () => Promise<void>
}

/** Publishes a workflow to its schedules and webhooks. It asks only when that takes a new consent. */
export function UpdateButton({ workflowId, first }: Props) {
  const [asking, setAsking] = useState<service.Preflight>()
  const [accept, setAccept] = useState(false)
  const update = useMutation({
    async mutationFn() {
      await first?.()
      const preflight = await Runs.Preflight(workflowId)
      if (needsConsent(preflight) && !accept) return setAsking(preflight)
      await Schedules.Update(workflowId, accept)
      close()
    },
  })
  function close() {
    setAsking(undefined)
    setAccept(false)
    update.reset()
  }
  const button = (
    <Button variant="primary" disabled={!accept && t('Tick the box to allow it.')} onClick={() => update.mutate()}>
      {t('Update')}
    </Button>
  )
  return (
    <>
      <Button size="sm" busy={update.isPending} onClick={() => update.mutate()}>
        {t('Update')}
      </Button>
      {(asking || update.error) && (
        <Dialog
          title={t('Update what runs')}
          description={t('Until then, the earlier version goes on running.')}
          onClose={close}
          footer={asking && button}
        >
          <Refusal error={update.error} />
          {asking && <Consent preflight={asking} accepted={accept} onChange={setAccept} />}
        </Dialog>
      )}
    </>
  )
}
