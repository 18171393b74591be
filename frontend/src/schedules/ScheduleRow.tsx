import { CalendarClock, CircleStop, Link, Pause, Pencil, Play, Trash2, Webhook } from 'lucide-react'
import { memo, useState } from 'react'
import { Runs } from '@/api'
import { said, t, useLanguage } from '@/i18n'
import { href, navigate } from '@/router'
import { Badge, Button, cn, Dialog, Menu, type MenuItem, Notice, toast, tones } from '@/ui'
import { pause, remove, runNow } from './actions'
import { NextTime } from './NextTime'
import { HistoryDialog, Recent } from './Outcomes'
import type { Schedule } from './queries'
import { ScheduleDialog } from './ScheduleDialog'
import { UpdateButton } from './UpdateButton'
import { WebhookAddress } from './WebhookAddress'

export const ScheduleRow = memo(function ScheduleRow({ schedule }: { schedule: Schedule }) {
  const { workflowId, workflow: name, node, webhook, enabled, current, rule } = schedule
  useLanguage()
  const [open, setOpen] = useState<'edit' | 'switch' | 'history' | 'address'>()
  const close = () => setOpen(undefined)
  const doing = (action: (schedule: Schedule) => Promise<unknown>) => () => void action(schedule).catch(toast.error)
  const Icon = webhook ? Webhook : CalendarClock
  const words = webhook ? t('When its webhook is called') : said(schedule.words ?? '') || t('Its rule cannot be read')
  const gone = schedule.removed && t('Its node is no longer in the workflow.')
  const more: (MenuItem | 'separator')[] = [
    { label: t('Edit…'), icon: Pencil, onSelect: () => setOpen('edit') },
    {
      label: t('Cancel the current run'),
      icon: CircleStop,
      disabled: !current,
      onSelect: doing(async () => current && Runs.Cancel(current.id)),
    },
    'separator',
    { label: t('Delete…'), icon: Trash2, danger: true, onSelect: doing(remove) },
  ]
  return (
    <li aria-label={name} className="@container flex flex-col gap-2 border-b py-3 pr-3 pl-6">
      <div className="flex min-h-10 items-center gap-x-4 gap-y-2 @max-3xl:flex-wrap">
        <span
          className={cn('grid size-8 shrink-0 place-items-center rounded-lg', tones[enabled ? 'accent' : 'neutral'])}
        >
          <Icon />
        </span>
        <div className="min-w-0 flex-1 @max-3xl:basis-4/5">
          <a
            href={href({ page: 'workflows', name })}
            draggable={false}
            className="block w-fit max-w-full truncate rounded font-medium"
          >
            {name}
          </a>
          <p className="truncate text-faint">{[schedule.title, words, rule.zone].filter(Boolean).join(' · ')}</p>
        </div>
        <div className="w-40 shrink-0 @max-3xl:ml-12">
          {!enabled ? (
            <Badge>{t('Off')}</Badge>
          ) : webhook ? (
            <Badge tone="ok">{t('On')}</Badge>
          ) : (
            <NextTime schedule={schedule} />
          )}
        </div>
        <div className="w-44 shrink-0">
          <Recent slots={schedule.recent} onOpen={() => setOpen('history')} />
        </div>
        <div className="ml-auto flex shrink-0 items-center justify-end gap-1 @3xl:w-52">
          {enabled ? (
            <>
              <Button
                size="sm"
                icon={webhook ? Link : Play}
                onClick={webhook ? () => setOpen('address') : doing(runNow)}
              >
                {webhook ? t('Address') : t('Run now')}
              </Button>
              <Button size="sm" icon={Pause} onClick={doing(pause)}>
                {t('Pause')}
              </Button>
            </>
          ) : (
            <Button size="sm" disabled={gone} onClick={() => setOpen('switch')}>
              {t('Switch on…')}
            </Button>
          )}
          <Menu label={t('More for {{name}}', { name })} items={more} />
        </div>
      </div>
      <Troubles schedule={schedule} />
      {(open === 'edit' || open === 'switch') && (
        <ScheduleDialog workflowId={workflowId} node={node} switchOn={open === 'switch'} onClose={close} />
      )}
      {open === 'history' && <HistoryDialog schedule={schedule} onClose={close} />}
      {open === 'address' && (
        <Dialog size="lg" title={t('Webhook of {{name}}', { name })} onClose={close}>
          <WebhookAddress schedule={schedule} />
        </Dialog>
      )}
    </li>
  )
})

function Troubles({ schedule }: { schedule: Schedule }) {
  const { workflowId, current, heldUp, outdated, removed, enabled, recent } = schedule
  const openRun = (
    <Button size="sm" onClick={() => navigate({ page: 'runs', id: current?.id })}>
      {t('Open the run')}
    </Button>
  )
  const refusal = enabled && recent[0]?.outcome === 'failed' && recent[0].reason
  return (
    <>
      {current?.status === 'waiting' && (
        <Notice tone="warn" className="ml-12" action={openRun}>
          {heldUp
            ? t('Held up by a run that waits for you. No other starts until you answer it or cancel it.')
            : t('A run waits for you.')}
        </Notice>
      )}
      {refusal && (
        <Notice tone="danger" className="ml-12 whitespace-pre-line">
          {said(refusal)}
        </Notice>
      )}
      {outdated && (
        <Notice className="ml-12" action={<UpdateButton workflowId={workflowId} />}>
          {removed
            ? t('Its node has been removed from the workflow, but it goes on running. Updating ends it.')
            : t('The workflow has been edited. This still runs the earlier version.')}
        </Notice>
      )}
    </>
  )
}
