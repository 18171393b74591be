import { Pencil } from 'lucide-react'
import { useState } from 'react'
import { type Action, asButton, asItem } from '@/actions'
import type { service } from '@/api'
import { t } from '@/i18n'
import { href } from '@/router'
import { RunDialog } from '@/start/RunDialog'
import { cacheHits, Elapsed, tokenDetail, tokensOf } from '@/steps/figures'
import { isLive } from '@/steps/queries'
import {
  Badge,
  Button,
  type ButtonProps,
  formatCost,
  formatTokens,
  IconButton,
  linkStyle,
  Menu,
  Notice,
  PageHeader,
  StatusBadge,
} from '@/ui'
import { ChooseRun } from './compare/ChooseRun'
import { ResumeDialog } from './resume/ResumeDialog'
import { type RunDialogName, useRunActions } from './useRunActions'

export function RunHeader({ run }: { run: service.RunDetail }) {
  const [dialog, setDialog] = useState<RunDialogName>()
  const { actions, workflow, stopping } = useRunActions(run, setDialog)
  const close = () => setDialog(undefined)
  const trial = run.via === 'trial'
  return (
    <>
      <PageHeader
        parent={{ label: t('Runs'), href: href({ page: 'runs' }) }}
        title={
          <>
            {run.workflow}
            {run.title && (
              <span
                title={run.title}
                className="ml-2 inline-block max-w-64 truncate align-bottom font-normal text-muted"
              >
                {run.title}
              </span>
            )}
          </>
        }
        detail={<Figures run={run} />}
        actions={
          <>
            {workflow && (
              <a
                href={href({ page: 'workflows', name: workflow.name })}
                draggable={false}
                className="flex h-8 items-center gap-1.5 rounded-md px-3 font-medium text-muted hover:bg-hover hover:text-fg"
              >
                <Pencil />
                {t('Edit workflow')}
              </a>
            )}
            <IconButton {...asButton(actions.compare)} />
            {isLive(run.status) ? (
              <Command action={actions.stop} busy={stopping} />
            ) : (
              !trial && <Command action={actions.again} />
            )}
            {!actions.continue.disabled && <Command action={actions.continue} variant="primary" />}
            <Menu
              items={[
                ...[actions.board, actions.html, actions.markdown].map(asItem),
                'separator',
                { ...asItem(actions.delete), danger: true },
              ]}
            />
          </>
        }
      />
      {trial && (
        <Notice className={strip}>
          {t('A trial from the editor. It may have run only a part of the workflow, and it wrote no state.')}
        </Notice>
      )}
      <Lineage run={run} />
      {workflow && dialog === 'again' && <RunDialog workflowId={workflow.id} inputs={run.inputs} onClose={close} />}
      {dialog === 'continue' && <ResumeDialog run={run} onClose={close} />}
      {dialog === 'compare' && <ChooseRun run={run} onClose={close} />}
    </>
  )
}

const strip = 'shrink-0 rounded-none border-b bg-canvas px-6 py-1.5'

function Command({ action, ...button }: ButtonProps & { action: Action }) {
  const { label, icon, disabled, onClick } = asButton(action)
  return (
    <Button {...button} {...{ icon, disabled, onClick }}>
      {label}
    </Button>
  )
}

function Figures({ run }: { run: service.RunDetail }) {
  const { usage } = run
  return (
    <>
      {run.via === 'trial' && <Badge>{t('Trial')}</Badge>}
      <span role="status" aria-label={t('Status')} className="flex shrink-0">
        <StatusBadge status={run.status} />
      </span>
      <p className="ml-2 flex h-5 min-w-0 shrink-[100] flex-wrap gap-x-4 overflow-hidden text-muted tabular-nums *:empty:hidden">
        <span>
          <Elapsed of={run} />
        </span>
        {usage.calls > 0 && (
          <>
            <span title={tokenDetail(usage)}>{formatTokens(tokensOf(usage))}</span>
            <span>{t('{{share}} cached', { share: cacheHits(usage) })}</span>
            <span>{run.costUsd == null ? t('Cost unknown') : formatCost(run.costUsd)}</span>
          </>
        )}
      </p>
    </>
  )
}

function Lineage({ run: { resumedFrom, continuedAs } }: { run: service.RunDetail }) {
  const link = (id: string | undefined, label: string) =>
    id && (
      <a href={href({ page: 'runs', id })} className={linkStyle}>
        {label}
      </a>
    )
  return (
    (resumedFrom || continuedAs) && (
      <Notice className={strip}>
        <span className="flex gap-4">
          {continuedAs ? t('This run has been continued.') : t('This run continues an earlier one.')}
          {link(resumedFrom, t('Open the earlier run'))}
          {link(continuedAs, t('Open its continuation'))}
        </span>
      </Notice>
    )
  )
}
