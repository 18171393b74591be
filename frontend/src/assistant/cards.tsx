import { useMutation, useQuery } from '@tanstack/react-query'
import { CalendarClock, Drama, Folder, ShieldQuestion, Undo2, Workflow } from 'lucide-react'
import { Assistant, Runs, type service, Workflows } from '@/api'
import { said, t } from '@/i18n'
import { href, navigate, parseRoute } from '@/router'
import { useStepTitle } from '@/runs/useStepTitle'
import { Abilities } from '@/start/Abilities'
import { tokensOf } from '@/steps/figures'
import { isLive, useGraphSteps, useRun } from '@/steps/queries'
import { Button, cn, formatCost, formatTokens, linkStyle, LongText, StatusBadge, statusLook, toast } from '@/ui'

const cardStyle = 'flex flex-col gap-2 rounded-xl border bg-raised p-3 shadow-card'
const nameStyle = 'min-w-0 flex-1 truncate rounded font-medium hover:underline'
const mostSteps = 8

export function WorkflowCard({ id, revision, schedules }: { id: string; revision: number; schedules?: string[] }) {
  const { data, error } = useQuery({ queryKey: ['workflows', id, 'card'], queryFn: () => Workflows.Get(id) })
  const name = data?.document?.name
  const undo = useMutation({
    mutationFn: () => Assistant.Undo(id, revision),
    onError: (refusal) => toast.error(refusal),
    onSuccess() {
      const route = parseRoute(location.hash)
      if (revision === 1 && route.page === 'workflows' && [id, name].includes(route.name))
        navigate({ page: 'workflows' })
    },
  })
  if (error?.code === 'not-found') return <p className="text-xs text-faint">{t('This workflow has been deleted.')}</p>
  if (!data) return null
  const current = data.revision === revision
  return (
    <article aria-label={name} className={cardStyle}>
      <div className="flex min-h-7 items-center gap-2">
        <Workflow className="text-faint" />
        <a href={href({ page: 'workflows', name: id })} className={nameStyle}>
          {name}
        </a>
        {current ? (
          <Button size="sm" icon={Undo2} busy={undo.isPending} onClick={() => undo.mutate()}>
            {t('Undo')}
          </Button>
        ) : (
          <span className="text-xs text-faint">{undo.isSuccess ? t('Undone') : t('Changed since')}</span>
        )}
      </div>
      {current &&
        schedules?.map((words, index) => (
          <p key={index} className="flex gap-2 text-muted">
            <CalendarClock className="mt-0.5 text-faint" />
            <span>
              {words}.{' '}
              <a href={href({ page: 'schedules' })} className={cn(linkStyle, 'underline')}>
                {t('Only you can switch it on')}
              </a>
            </span>
          </p>
        ))}
    </article>
  )
}

export function RoleCard({ name, change }: { name: string; change?: service.RoleChange }) {
  const undo = useMutation({
    mutationFn: (made: service.RoleChange) => Assistant.UndoRole(made),
    onError: (refusal) => toast.error(refusal),
  })
  const now = undo.isSuccess ? undo.variables.was.name : name
  return (
    <article aria-label={now} className={cn(cardStyle, 'min-h-13 flex-row items-center')}>
      <Drama className="text-faint" />
      <a href={href({ page: 'roles', name: now })} className={nameStyle}>
        {now}
      </a>
      {change && !undo.isSuccess ? (
        <Button size="sm" icon={Undo2} busy={undo.isPending} onClick={() => undo.mutate(change)}>
          {t('Undo')}
        </Button>
      ) : (
        <span className="text-xs text-faint">{change ? t('Undone') : t('New role')}</span>
      )}
    </article>
  )
}

/** Follows a run through events, with no model call. */
export function RunCard({ id }: { id: string }) {
  const { data: run, error } = useRun(id)
  const steps = useGraphSteps(id, '').data?.cards ?? []
  const titleOf = useStepTitle(id)
  if (error?.code === 'not-found') return <p className="text-xs text-faint">{t('This run has been deleted.')}</p>
  if (!run) return null
  const [page, next] =
    run.status === 'waiting'
      ? [href({ page: 'inbox' }), t('Answer in the Inbox')]
      : [href({ page: 'runs', id: run.continuedAs || id }), run.continuedAs ? t('Open its continuation') : t('Open')]
  return (
    <article aria-label={t('Run of {{name}}', { name: run.workflow })} className={cardStyle}>
      <div className="flex items-center gap-2">
        <a href={href({ page: 'runs', id })} className={nameStyle}>
          {run.workflow}
        </a>
        <StatusBadge status={run.status} />
      </div>
      <ul className="flex flex-col gap-1 text-muted">
        {steps.slice(-mostSteps).map((step) => (
          <li key={step.path} className="flex items-center gap-2">
            <StatusBadge iconOnly status={step.status} />
            <span className="truncate">{titleOf(step)}</span>
          </li>
        ))}
      </ul>
      {run.error && <p className="line-clamp-3 wrap-anywhere text-danger">{said(run.error.message)}</p>}
      <div className="flex items-center gap-3 text-xs">
        <span className="flex-1 text-faint tabular-nums">
          {formatTokens(tokensOf(run.usage))}
          {Boolean(run.costUsd) && ` · ${formatCost(run.costUsd)}`}
        </span>
        {isLive(run.status) && (
          <button type="button" className={linkStyle} onClick={() => Runs.Cancel(id).catch(toast.error)}>
            {t('Stop the run')}
          </button>
        )}
        <a href={page} className={linkStyle}>
          {next}
        </a>
      </div>
    </article>
  )
}

/** Where a run's report reached the conversation. */
export function ReportLine({ run, status }: service.ChatReport) {
  const name = useRun(run).data?.workflow ?? t('A run')
  return (
    <p className="mt-2 flex items-center gap-2 text-xs text-muted after:min-w-4 after:flex-1 after:border-t after:border-line">
      <StatusBadge iconOnly status={status} />
      <a href={href({ page: 'runs', id: run })} className="truncate rounded hover:underline">
        {name}
      </a>
      <span className="shrink-0">{statusLook(status).label}</span>
    </p>
  )
}

export function ApprovalCard(props: { chat: string; approval: service.Approval; onAnswered: () => void }) {
  const { title, abilities, workspace, code, given, workflowId, key } = props.approval
  const answer = useMutation({
    mutationFn: (yes: boolean) => Assistant.Answer(props.chat, key, yes),
    onSuccess: props.onAnswered,
    onError: (refusal) => toast.error(refusal),
  })
  // The late half of a double click may land on the next question.
  const give =
    (yes: boolean) =>
    ({ detail }: { detail: number }) =>
      detail < 2 && answer.mutate(yes)
  const answered = answer.isPending || answer.isSuccess
  return (
    <section aria-label={t('Asks for your yes')} className={cn(cardStyle, 'gap-3 border-warn')}>
      <h3 className="flex gap-2 font-semibold wrap-anywhere">
        <ShieldQuestion className="mt-0.5 text-warn" />
        {title}?
      </h3>
      <Abilities abilities={abilities} />
      {workspace && (
        <p className="flex gap-2">
          <Folder className="mt-0.5 text-faint" />
          <code className="font-mono text-xs leading-5 wrap-anywhere">{workspace}</code>
        </p>
      )}
      {code && <LongText text={code} page={1500} className="rounded-lg bg-sunken px-3 py-2 font-mono text-xs" />}
      {given && <LongText text={given} page={1500} className="rounded-lg bg-sunken px-3 py-2 text-xs" />}
      <div className="flex items-center justify-end gap-2">
        {workflowId && (
          <a href={href({ page: 'workflows', name: workflowId })} className={cn(linkStyle, 'mr-auto text-xs')}>
            {t('Look at the workflow')}
          </a>
        )}
        <Button size="sm" disabled={answered} onClick={give(false)}>
          {t('No')}
        </Button>
        <Button size="sm" variant="primary" disabled={answered} onClick={give(true)}>
          {t('Allow')}
        </Button>
      </div>
    </section>
  )
}
