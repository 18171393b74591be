import { useMutation } from '@tanstack/react-query'
import { ArrowRight, MailIcon, MailX, Send } from 'lucide-react'
import { useEffect, useRef } from 'react'
import { type service, Teams } from '@/api'
import { plural, t } from '@/i18n'
import {
  Badge,
  Button,
  confirm,
  EmptyState,
  LongText,
  Menu,
  Refusal,
  RelativeTime,
  Select,
  Textarea,
  toast,
} from '@/ui'
import { plainNews } from './MailLine'
import { hasFinished, itself } from './queries'

export interface Letter {
  to: string
  text: string
}

interface Props {
  run: string
  path: string
  team: service.Team
  letter: Letter
  onChange: (letter: Letter) => void
}

const nameOf = (name: string) => (name === 'user' ? t('You') : name === itself ? t('The team') : name)

export const recipientsOf = ({ members }: service.Team) => members.map(({ name }) => ({ value: name, label: name }))

export function Mailbox(props: Props) {
  const { mail } = props.team
  const list = useRef<HTMLDivElement>(null)
  useEffect(() => void list.current?.scrollTo(0, list.current.scrollHeight), [mail.length])
  return (
    <div className="flex h-full flex-col">
      <div ref={list} tabIndex={0} className="flex min-h-0 flex-1 flex-col overflow-y-auto -outline-offset-2">
        {mail.length === 0 ? (
          <EmptyState icon={MailIcon} title={t('No mail')}>
            {t('What you and the members write to each other shows here. A member reads it between its turns.')}
          </EmptyState>
        ) : (
          <ul aria-label={t('Mail')} className="flex flex-col gap-2 p-4">
            {mail.map(({ id, from, to, text, at, read }) => (
              <li key={id} className="rounded-lg border bg-raised px-3 py-2 shadow-card">
                <p className="flex h-5 items-center gap-1.5 text-xs font-medium">
                  {nameOf(from)}
                  <ArrowRight role="img" aria-label={t('to')} className="size-3 text-faint" />
                  {to}
                  {!read && <Badge tone="accent">{t('Unread')}</Badge>}
                  <RelativeTime time={at} className="ml-auto font-normal text-faint" />
                </p>
                <LongText text={from === itself ? plainNews(text) : text} page={700} />
              </li>
            ))}
          </ul>
        )}
      </div>
      <Compose {...props} />
    </div>
  )
}

function Compose({ run, path, team, letter, onChange }: Props) {
  const send = useMutation({
    mutationFn: () => Teams.Send(run, path, letter.to, letter.text),
    onSuccess: () => onChange({ ...letter, text: '' }),
  })
  const finished = team.led ? team.disbanded : hasFinished(team)
  const unready = !letter.text.trim() && t('Write something first.')
  return (
    <div className="flex shrink-0 flex-col gap-2 border-t bg-surface p-3">
      {!finished && (
        <Textarea
          rows={2}
          aria-label={t('Message')}
          placeholder={t('Write to {{name}}', { name: letter.to })}
          readOnly={send.isPending}
          value={letter.text}
          onChange={({ target }) => onChange({ ...letter, text: target.value })}
          onKeyDown={({ key, ctrlKey, metaKey }) => {
            if (key === 'Enter' && (ctrlKey || metaKey) && !unready && !send.isPending) send.mutate()
          }}
        />
      )}
      <Refusal error={send.error} />
      <div className="flex items-center gap-2">
        {finished ? (
          <p className="text-muted">
            {team.led
              ? t('This team ended when its conversation was deleted.')
              : t('This team has finished. To write to it, use Follow up.')}
          </p>
        ) : (
          <>
            <Select
              aria-label={t('To')}
              className="w-40"
              value={letter.to}
              options={recipientsOf(team)}
              onChange={(to) => onChange({ ...letter, to })}
            />
            <Button
              variant="primary"
              icon={Send}
              busy={send.isPending}
              disabled={unready}
              onClick={() => send.mutate()}
            >
              {t('Send')}
            </Button>
          </>
        )}
        <Clear run={run} path={path} team={team} />
      </div>
    </div>
  )
}

function Clear({ run, path, team }: Pick<Props, 'run' | 'path' | 'team'>) {
  const behind = team.members.filter(({ unread }) => unread > 0)
  const clear = (name: string, count: number) => async () => {
    const sure = await confirm({
      title: plural(count, 'Clear {{count}} unread message?', 'Clear {{count}} unread messages?'),
      message: t('Cleared mail is never delivered.'),
      action: t('Clear'),
      danger: true,
    })
    if (sure) await Teams.ClearMail(run, path, name).catch(toast.error)
  }
  const items = [
    ...behind.map(({ name, unread }) => ({ label: t('For {{name}}', { name }), onSelect: clear(name, unread) })),
    { label: t('For everyone'), onSelect: clear('', team.mail.filter(({ read }) => !read).length) },
  ]
  const trigger = (
    <Button variant="ghost" icon={MailX} className="ml-auto">
      {t('Clear unread')}
    </Button>
  )
  return behind.length > 0 && <Menu items={items} trigger={trigger} />
}
