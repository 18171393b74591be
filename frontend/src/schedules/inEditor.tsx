import { useState } from 'react'
import { useEditor } from '@/canvas/editing/context'
import { said, t } from '@/i18n'
import { Button, Notice, Switch, toast } from '@/ui'
import { pause } from './actions'
import { NextTime } from './NextTime'
import { useSchedules } from './queries'
import { ScheduleDialog } from './ScheduleDialog'
import { UpdateButton } from './UpdateButton'
import { WebhookAddress } from './WebhookAddress'

/** Says when the draft is not what its schedules and webhooks run. */
export function DraftBanner() {
  const editor = useEditor()
  if (!useSchedules(editor.id).data?.some(({ outdated }) => outdated)) return null
  return (
    <Notice
      tone="accent"
      className="rounded-none border-b pr-5 pl-6"
      action={<UpdateButton workflowId={editor.id} flush={() => editor.autosave.flush()} />}
    >
      {t('Its schedules and webhooks still run the version from before these edits.')}
    </Notice>
  )
}

/** The inspector's switch for a schedule node or a webhook's trigger. */
export function NodeSwitch({ node, webhook = false }: { node: string; webhook?: boolean }) {
  const editor = useEditor()
  const schedule = useSchedules(editor.id).data?.find((each) => each.node === node && each.webhook === webhook)
  const [open, setOpen] = useState<'edit' | 'switch'>()
  // The dialog reads and writes the stored document.
  const show = (dialog: typeof open) => () =>
    editor.autosave.flush().then((saved) => (saved ? setOpen(dialog) : toast.error(t('Your edits are not saved yet.'))))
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
