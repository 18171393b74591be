import { useState } from 'react'
import { said, t } from '@/i18n'
import { pause } from '@/schedules/actions'
import { NextTime } from '@/schedules/NextTime'
import { useSchedules } from '@/schedules/queries'
import { ScheduleDialog } from '@/schedules/ScheduleDialog'
import { WebhookAddress } from '@/schedules/WebhookAddress'
import { Button, Switch, toast } from '@/ui'
import { useEditor } from '../editing/context'

/** The inspector's switch for a schedule node or a webhook's trigger. */
export function NodeSwitch({ node, webhook = false }: { node: string; webhook?: boolean }) {
  const editor = useEditor()
  const schedule = useSchedules(editor.id).data?.find((each) => each.node === node && each.webhook === webhook)
  const [open, setOpen] = useState<'edit' | 'switch'>()
  // The dialog reads and writes the stored document.
  const show = (dialog: typeof open) => () => editor.saved().then(() => setOpen(dialog), toast.error)
  const on = schedule?.enabled ? schedule : undefined
  return (
    <div className="flex flex-col gap-3 rounded-lg border p-3">
      <Switch
        label={webhook ? t('Take calls') : t('Run on this schedule')}
        hint={said(schedule?.words)}
        checked={Boolean(on)}
        onChange={on ? () => pause(on).catch(toast.error) : show('switch')}
      />
      {on && (webhook ? <WebhookAddress schedule={on} /> : <NextTime schedule={on} />)}
      <Button size="sm" onClick={show('edit')}>
        {webhook ? t('Inputs and budget…') : t('Times, inputs and budget…')}
      </Button>
      {open && (
        <ScheduleDialog
          workflowId={editor.id}
          node={node}
          switchOn={open === 'switch'}
          onClose={() => setOpen(undefined)}
        />
      )}
    </div>
  )
}
