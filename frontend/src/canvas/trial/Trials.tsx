import { FlaskConical, Pin, X } from 'lucide-react'
import { useEffect } from 'react'
import { asButton, useOffer } from '@/actions'
import type { service } from '@/api'
import { plural, said, t } from '@/i18n'
import { href } from '@/router'
import { Elapsed, tokensOf } from '@/steps/figures'
import { isLive } from '@/steps/queries'
import { Button, formatCost, formatTokens, IconButton, StatusBadge } from '@/ui'
import { useEditor } from '../editing/context'
import { benchActions, pinsIn, trialActions } from './actions'
import { OutputDialog } from './OutputDialog'
import { PlanDialog } from './PlanDialog'
import { PromptDialog } from './PromptDialog'
import { trialsOf, useTrials } from './state'
import { useFeeds } from './useFeeds'
import { ValuesDialog } from './Values'

/** All of trials that is not on a card or in the inspector: the bar under the canvas, the dialogs and the keys. */
export function Trials() {
  const editor = useEditor()
  const store = trialsOf(editor)
  const dialog = useTrials((state) => state.dialog)
  const close = () => store.setState({ dialog: undefined })
  useFeeds(editor)
  useOffer(t('Trials'), () => trialActions(editor), editor.store)
  useOffer(t('Trials'), () => benchActions(editor), store)
  useEffect(() => () => store.setState({ dialog: undefined }), [store])
  return (
    <>
      <Bar />
      {dialog?.name === 'plan' && <PlanDialog node={dialog.node} mode={dialog.mode} onClose={close} />}
      {dialog?.name === 'edit' && <OutputDialog node={dialog.node} onClose={close} />}
      {dialog?.name === 'prompt' && <PromptDialog node={dialog.node} onClose={close} />}
      {dialog?.name === 'values' && <ValuesDialog node={dialog.node} onClose={close} />}
    </>
  )
}

function Bar() {
  const editor = useEditor()
  const run = useTrials(({ latest, started }) =>
    isLive(latest?.status) || latest?.id === started ? latest : undefined,
  )
  const pins = useTrials(({ outputs }) => pinsIn(outputs))
  if (!run && pins === 0) return null
  const { onClick } = asButton(benchActions(editor).unpinAll)
  return (
    <section
      aria-label={t('Trial')}
      className="@container flex h-10 shrink-0 items-center gap-3 border-t bg-surface pr-2 pl-4"
    >
      {run && <Latest run={run} />}
      {pins > 0 && (
        <div className="ml-auto flex shrink-0 items-center gap-1.5 text-xs text-muted">
          <Pin className="size-3.5" />
          {plural(pins, '{{count}} pin, for trials only', '{{count}} pins, for trials only')}
          <Button size="sm" variant="ghost" onClick={onClick}>
            {t('Unpin all')}
          </Button>
        </div>
      )}
    </section>
  )
}

function Latest({ run }: { run: service.RunSummary }) {
  const editor = useEditor()
  const waitsAt = useTrials(({ cards }) => [...cards.values()].findLast(({ status }) => status === 'waiting')?.path)
  const { icon, onClick } = asButton(benchActions(editor).stopTrial)
  return (
    <>
      <span className="flex shrink-0 items-center gap-1.5 font-medium">
        <FlaskConical />
        {t('Trial')}
      </span>
      <span role="status" aria-label={t('The trial’s status')} className="flex">
        <StatusBadge status={run.status} />
      </span>
      <span className="flex shrink-0 gap-3 text-xs text-muted tabular-nums @max-3xl:hidden">
        <span>
          <Elapsed of={run} />
        </span>
        {run.usage.calls > 0 && <span>{formatTokens(tokensOf(run.usage))}</span>}
        {Boolean(run.costUsd) && <span>{formatCost(run.costUsd)}</span>}
      </span>
      {run.error && <span className="truncate text-xs text-danger">{said(run.error.message)}</span>}
      <a
        href={href({ page: 'runs', id: run.id, step: waitsAt ?? run.failedStep })}
        draggable={false}
        className="shrink-0 rounded text-xs font-medium text-accent-text hover:underline"
      >
        {waitsAt ? t('Answer its question') : t('Open its record')}
      </a>
      {isLive(run.status) ? (
        <Button size="sm" icon={icon} onClick={onClick}>
          {t('Stop')}
        </Button>
      ) : (
        <IconButton
          size="sm"
          icon={X}
          label={t('Hide the trial')}
          onClick={() => trialsOf(editor).setState({ started: undefined })}
        />
      )}
    </>
  )
}
