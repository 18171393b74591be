import { ChevronRight, MessageSquare, MessageSquareReply, Users, Workflow } from 'lucide-react'
import { Fragment, useEffect, useRef, useState } from 'react'
import { flushSync } from 'react-dom'
import type { service } from '@/api'
import { t } from '@/i18n'
import { useAssistant } from '@/places/assistant'
import { navigate } from '@/router'
import { tokenDetail, tokensOf } from '@/steps/figures'
import { isLive, useRun, useStep } from '@/steps/queries'
import { stepTitle } from '@/steps/titles'
import { Button, EmptyState, ErrorState, formatCost, formatTokens, Loading, Tabs } from '@/ui'
import { FollowUpDialog, SaveDialog } from './dialogs'
import { type Letter, Mailbox } from './Mail'
import { Members } from './Members'
import { captain, hasFinished, teamsDownTo, useTeam } from './queries'
import { TaskGraph } from './TaskGraph'

interface Props {
  run: string
  path: string
  /** The team on the canvas that this one is, or is a task of. */
  outermost: string
  /** The name of the workflow that it stands in, and the way back to its canvas. */
  workflow: string
  onLeave: () => void
  selected?: string
  onSelect: (path: string) => void
  onOpen: (path: string) => void
}

/** A team, live or finished, in the canvas's place. */
export function TeamView(given: Props) {
  const { run, path, outermost, workflow, onLeave, onOpen } = given
  const { data: team, error, refetch } = useTeam(run, path)
  useNextWaking(run, team?.led)
  const onSelect = (step: string) =>
    team?.earlier[step] ? navigate({ page: 'runs', id: team.earlier[step], step }) : given.onSelect(step)
  const props = { ...given, onSelect }
  const [tab, setTab] = useState('tasks')
  const [letter, setLetter] = useState({ to: captain, text: '' })
  const box = useRef<HTMLElement>(null)
  const write = (to: string) => {
    setLetter({ ...letter, to })
    flushSync(() => setTab('mail'))
    box.current?.querySelector('textarea')?.focus()
  }
  return (
    <section ref={box} aria-label={t('Team')} className="@container flex min-h-0 flex-1 flex-col">
      <div className="flex h-11 shrink-0 items-center gap-2 border-b bg-surface px-2">
        <nav aria-label={t('Teams')} className="flex min-w-0 items-center">
          <Button
            size="sm"
            variant="ghost"
            className="min-w-0 shrink"
            tooltip={t('Back to the canvas')}
            onClick={onLeave}
          >
            <span className="truncate">{workflow}</span>
          </Button>
          {teamsDownTo(path, outermost).map((each) => (
            <Fragment key={each}>
              <ChevronRight className="size-3.5 text-faint" />
              {each === path ? (
                <h2 className="flex min-w-0 items-center gap-1.5 px-2 text-xs font-semibold">
                  <Users className="size-3.5" />
                  <Title run={run} path={each} />
                </h2>
              ) : (
                <Button size="sm" variant="ghost" className="min-w-0 shrink" onClick={() => onOpen(each)}>
                  <Title run={run} path={each} />
                </Button>
              )}
            </Fragment>
          ))}
        </nav>
        {team && <Summary {...props} team={team} letter={letter} />}
      </div>
      {team ? (
        <div className="flex min-h-0 flex-1 @max-xl:flex-col">
          <Members {...props} team={team} onWrite={write} />
          <Tabs
            label={t('About the team')}
            className="min-h-0 min-w-0 flex-1 *:first:bg-surface"
            tabs={[
              { value: 'tasks', label: t('Tasks'), count: team.tasks.length },
              { value: 'mail', label: t('Mail'), count: team.mail.length },
            ]}
            value={tab}
            onChange={setTab}
          >
            {tab === 'tasks' ? (
              <TaskGraph {...props} team={team} />
            ) : (
              <Mailbox run={run} path={path} team={team} letter={letter} onChange={setLetter} />
            )}
          </Tabs>
        </div>
      ) : error?.code === 'not-found' ? (
        <EmptyState icon={Users} title={t('This team has not started')}>
          {t('Its members and tasks show here once it does.')}
        </EmptyState>
      ) : error ? (
        <ErrorState error={error} onRetry={refetch} />
      ) : (
        <Loading />
      )}
    </section>
  )
}

/** A conversation's team goes on in a new run each time that it is woken. A view of its latest goes with it. */
function useNextWaking(run: string, led = false) {
  const summary = useRun(run).data
  const wasLatest = useRef(false)
  useEffect(() => {
    if (!summary?.continuedAs) wasLatest.current = summary !== undefined
    else if (led && wasLatest.current) navigate({ page: 'runs', id: summary.continuedAs }, { replace: true })
  }, [summary, led])
}

function Title({ run, path }: { run: string; path: string }) {
  return <span className="truncate">{stepTitle(useStep(run, path).data ?? { path })}</span>
}

function Summary({ run, path, workflow, team, letter }: Props & { team: service.Team; letter: Letter }) {
  const [dialog, setDialog] = useState<'follow' | 'save'>()
  const close = () => setDialog(undefined)
  const status = useRun(run).data?.status ?? 'running'
  const showing = useAssistant(({ open, chat }) => open && chat === team.chat)
  const { usage, costUsd, tasks } = team
  return (
    <>
      <p className="flex h-4 min-w-0 flex-1 basis-0 flex-wrap gap-x-3 overflow-hidden text-xs text-muted tabular-nums">
        {usage.calls > 0 && (
          <>
            <span title={tokenDetail(usage)}>{formatTokens(tokensOf(usage))}</span>
            <span>{costUsd == null ? t('Cost unknown') : formatCost(costUsd)}</span>
          </>
        )}
      </p>
      {team.chat && !team.disbanded && !showing && (
        <Button size="sm" icon={MessageSquare} onClick={() => useAssistant.setState({ open: true, chat: team.chat })}>
          {t('Conversation')}
        </Button>
      )}
      {hasFinished(team) && !team.led && (
        <Button
          size="sm"
          icon={MessageSquareReply}
          disabled={isLive(status) && t('Wait for the rest of the run to end.')}
          onClick={() => setDialog('follow')}
        >
          {t('Follow up')}
        </Button>
      )}
      <Button
        size="sm"
        icon={Workflow}
        disabled={!tasks.length && t('It has no tasks.')}
        onClick={() => setDialog('save')}
      >
        {t('Save as workflow')}
      </Button>
      {dialog === 'follow' && <FollowUpDialog run={run} path={path} team={team} draft={letter} onClose={close} />}
      {dialog === 'save' && (
        <SaveDialog run={run} path={path} usual={t('{{workflow}} plan', { workflow })} onClose={close} />
      )}
    </>
  )
}
