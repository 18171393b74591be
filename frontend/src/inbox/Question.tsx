import { useMutation } from '@tanstack/react-query'
import { CircleHelp, Hand, type LucideIcon, MessageCircleQuestion, Undo2, Users, Wrench } from 'lucide-react'
import { create } from 'zustand'
import { Inbox, type service, Teams } from '@/api'
import { said, t } from '@/i18n'
import { href, navigate } from '@/router'
import { Findings } from '@/steps/Findings'
import { Output } from '@/steps/Output'
import { roundsOf, stepTitle } from '@/steps/titles'
import { editedPlan } from '@/team/plan'
import { PlanEditor } from '@/team/PlanEditor'
import {
  Badge,
  Button,
  cn,
  Fold,
  linkStyle,
  LongText,
  Markdown,
  Notice,
  RelativeTime,
  Textarea,
  toast,
  ValueView,
} from '@/ui'

interface Wording {
  name: string
  icon: LucideIcon
  note: string
  value: string
  /** The answer that its button puts forward, if one is safe to. */
  usual?: string
  actions: Record<string, string>
  /** Troupe wrote the message, and the commands and patterns in it are no Markdown. */
  verbatim?: boolean
}

function wordingOf(topic: string): Wording {
  const actions = { approve: t('Approve'), reject: t('Reject'), retry: t('Try again'), reply: t('Reply') }
  const plain = { note: t('Note (optional)'), value: t('Under decision'), actions }
  switch (topic) {
    case 'rework':
      return {
        name: t('Rework ran out'),
        icon: Undo2,
        verbatim: true,
        note: t('Note for the next round (optional)'),
        value: t('The work as it stands'),
        usual: 'retry',
        actions: { ...actions, approve: t('Accept as it is'), retry: t('One more round') },
      }
    case 'question':
      return {
        ...plain,
        name: t('Question'),
        icon: MessageCircleQuestion,
        note: t('Your reply'),
        value: t('Context'),
        usual: 'reply',
      }
    case 'plan':
      return {
        ...plain,
        name: t('Plan'),
        icon: Users,
        note: t('Note for the captain, if you send it back'),
        usual: 'approve',
        actions: { ...actions, approve: t('Approve the plan'), retry: t('Send it back') },
      }
    case 'setup':
      return {
        ...plain,
        name: t('Setup command'),
        icon: Wrench,
        verbatim: true,
        value: t('The command'),
        usual: 'approve',
        actions: { ...actions, approve: t('Approve and run it') },
      }
    case 'environment':
      return {
        ...plain,
        name: t('Checks fail already'),
        icon: Wrench,
        verbatim: true,
        actions: { ...actions, approve: t('Go on'), reject: t('Stop here') },
      }
    case 'unknown-outcome':
      return {
        ...plain,
        name: t('Unknown outcome'),
        icon: CircleHelp,
        verbatim: true,
        actions: { ...actions, retry: t('Do it again'), reject: t('Fail the step') },
      }
    default:
      return { ...plain, name: t('Approval'), icon: Hand, usual: 'approve' }
  }
}

/** Notes by item, so that a look at the step does not lose what was typed. */
const useNotes = create<Record<string, string>>(() => ({}))

const isEmpty = (value: unknown) =>
  value == null || value === '' || (typeof value === 'object' && !Object.keys(value).length)

/** Something that waits for a person, to be answered where it is shown. */
export function Question({ item, place }: { item: service.InboxItem; place: 'inbox' | 'run' | 'step' }) {
  const wording = wordingOf(item.topic)
  const note = useNotes((notes) => notes[item.id] ?? '')
  const answer = useMutation({
    mutationFn: (action: string) =>
      item.topic === 'plan' && action === 'approve'
        ? Teams.ApprovePlan(item.id, editedPlan(item))
        : Inbox.Answer(item.id, action, note),
    onSuccess(id) {
      if (place !== 'inbox') return
      toast(t('Your answer has reached {{workflow}}.', { workflow: item.workflow }), {
        label: t('Open the run'),
        onSelect: () => navigate({ page: 'runs', id }),
      })
    },
  })
  const sent = answer.isPending || answer.isSuccess
  const unready = (action: string) => action === 'reply' && !note.trim() && t('Write a reply first.')
  const title = stepTitle({ path: item.step, title: item.title })
  // The rest of a plan's message lists what its editor shows.
  const message = item.topic === 'plan' ? said(item.message.split('\n\n')[0]) : item.message
  const actions = item.actions.toSorted((a, b) => Number(b === wording.usual) - Number(a === wording.usual))
  return (
    <article
      aria-label={`${wording.name}: ${title}`}
      className={cn(
        'flex flex-col gap-3 rounded-xl border bg-surface shadow-card',
        place === 'inbox' ? 'p-4' : 'border-warn/40 p-3',
      )}
    >
      <div className="flex items-center gap-2">
        <Badge tone="warn" icon={wording.icon}>
          {wording.name}
        </Badge>
        {place === 'inbox' && item.trial && <Badge>{t('Trial')}</Badge>}
        {place === 'inbox' && <h2 className="truncate font-semibold">{item.workflow}</h2>}
        {place !== 'step' && (
          <a
            href={href({ page: 'runs', id: item.run, step: item.step })}
            title={item.step}
            className={cn(linkStyle, 'truncate', place === 'inbox' && 'max-w-1/3 shrink-0')}
          >
            {title}
          </a>
        )}
        {place === 'inbox' && <span className="truncate text-xs text-faint">{roundsOf(item.step)}</span>}
        <RelativeTime time={item.askedAt} className="ml-auto shrink-0 text-xs text-faint" />
      </div>
      {wording.verbatim ? <LongText text={said(item.message)} /> : message && <Markdown text={message} />}
      {item.findings && item.findings.length > 0 && <Findings findings={item.findings} />}
      {item.topic === 'plan' && <PlanEditor item={item} />}
      {item.topic !== 'plan' && !isEmpty(item.value) && (
        <Fold open summary={<span className="text-xs font-medium">{wording.value}</span>}>
          {item.topic === 'setup' ? (
            <Output text={String(item.value)} className="rounded-lg border" />
          ) : (
            <ValueView value={item.value} className="max-h-72 overflow-y-auto" />
          )}
        </Fold>
      )}
      <Textarea
        rows={item.actions.includes('reply') ? 3 : 1}
        aria-label={wording.note}
        placeholder={wording.note}
        value={note}
        onChange={(event) => useNotes.setState({ [item.id]: event.target.value })}
        onKeyDown={({ key, ctrlKey, metaKey }) => {
          const sends = key === 'Enter' && (ctrlKey || metaKey) && wording.usual === 'reply'
          if (sends && !sent && !unready('reply')) answer.mutate('reply')
        }}
      />
      {answer.error && <Notice tone="danger">{answer.error.message}</Notice>}
      <div className="flex flex-wrap gap-2">
        {actions.map((action) => (
          <Button
            key={action}
            variant={action === wording.usual ? 'primary' : 'secondary'}
            busy={sent && action === answer.variables}
            disabled={sent || unready(action)}
            // The next item slides under the pointer, and the second half of a double click must not answer it.
            onClick={({ detail }) => detail < 2 && answer.mutate(action)}
          >
            {wording.actions[action] ?? action}
          </Button>
        ))}
      </div>
    </article>
  )
}
