import { useMutation, useQuery } from '@tanstack/react-query'
import { ArrowUp, Eraser, Square, X } from 'lucide-react'
import { useEffect, useState } from 'react'
import { type service, Trials, type workflow } from '@/api'
import { t } from '@/i18n'
import { Problems } from '@/start/Problems'
import { tokensOf } from '@/steps/figures'
import { formatCost, formatTokens, IconButton, Markdown, Notice, Textarea } from '@/ui'
import { useFollow } from '@/ui/useFollow'

interface Exchange {
  said: string
  reply: service.RoleReply
}

/** A conversation with a role as it stands in the form. It lasts as long as the panel. */
export function RoleChat({ role, onClose }: { role: workflow.Role; onClose: () => void }) {
  const [id] = useState(() => crypto.getRandomValues(new Uint32Array(2)).join())
  const [exchanges, setExchanges] = useState<Exchange[]>([])
  const [text, setText] = useState('')
  const { box, content, onScroll, setFollowing } = useFollow(true)
  const say = useMutation({
    mutationFn: (said: string) =>
      Trials.Say({ id, role, turns: [...exchanges.flatMap(({ said, reply }) => [said, reply.text || '…']), said] }),
    onSuccess: (reply, said) => setExchanges([...exchanges, { said, reply }]),
    onError: (_, said) => setText((typed) => typed || said),
  })
  // Nobody is left to read a reply once the panel has gone.
  useEffect(() => () => void Trials.Hush(id), [id])
  const send = () => {
    if (say.isPending || !text.trim()) return
    say.mutate(text)
    setText('')
    setFollowing(true)
  }
  return (
    <aside aria-label={t('Quick chat')} className="flex w-[340px] shrink-0 flex-col border-l bg-surface @max-3xl:w-68">
      <div className="flex h-12 shrink-0 items-center border-b pr-2 pl-4">
        <h2 className="flex-1 font-semibold">{t('Quick chat')}</h2>
        <IconButton
          icon={Eraser}
          label={t('Start afresh')}
          disabled={say.isPending || exchanges.length === 0}
          onClick={() => setExchanges([])}
        />
        <IconButton icon={X} label={t('Close the chat')} onClick={onClose} />
      </div>
      <div
        ref={box}
        role="log"
        aria-label={t('Conversation')}
        tabIndex={0}
        onScroll={onScroll}
        className="flex-1 overflow-y-auto -outline-offset-2"
      >
        <div ref={content} className="flex flex-col gap-3 p-4">
          <p className="text-xs text-muted">
            {t(
              'The role answers as it stands in the form, saved or not. It has no tools here, and the chat is not kept.',
            )}
          </p>
          {exchanges.map(({ said, reply }, index) => (
            <Turn key={index} said={said} answer={reply.text}>
              <Spent reply={reply} />
            </Turn>
          ))}
          {say.isPending && <Saying id={id} said={say.variables} />}
          {say.error?.problems?.length ? (
            <Problems problems={say.error.problems} onLeave={onClose} />
          ) : (
            say.error && <Notice tone="danger">{say.error.message}</Notice>
          )}
        </div>
      </div>
      <div className="flex items-end gap-2 border-t p-3">
        <Textarea
          autoFocus
          rows={2}
          aria-label={t('Message')}
          placeholder={t('Say something to the role')}
          value={text}
          onChange={({ target }) => setText(target.value)}
          onKeyDown={(event) => {
            if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return
            event.preventDefault()
            send()
          }}
        />
        {say.isPending ? (
          <IconButton variant="secondary" icon={Square} label={t('Stop')} onClick={() => void Trials.Hush(id)} />
        ) : (
          <IconButton variant="primary" icon={ArrowUp} label={t('Send')} disabled={!text.trim()} onClick={send} />
        )}
      </div>
    </aside>
  )
}

function Turn({ said, answer, children }: { said: string; answer?: string; children?: React.ReactNode }) {
  return (
    <>
      <p className="ml-8 self-end rounded-xl bg-hover px-3 py-2 wrap-anywhere whitespace-pre-wrap">{said}</p>
      <div className="flex min-w-0 flex-col gap-1">
        {answer && <Markdown text={answer} />}
        {children}
      </div>
    </>
  )
}

function Saying({ id, said }: { id: string; said: string }) {
  const { data } = useQuery({
    queryKey: ['saying', id],
    queryFn: () => Trials.Saying(id),
    refetchInterval: 100,
    gcTime: 0,
  })
  return (
    <Turn said={said} answer={data}>
      {!data && <p className="animate-pulse text-muted">{t('Thinking…')}</p>}
    </Turn>
  )
}

function Spent({ reply: { model, usage, costUsd, stopped } }: { reply: service.RoleReply }) {
  return (
    <p className="flex flex-wrap gap-x-3 text-xs text-faint">
      <span>{model}</span>
      {usage.calls > 0 && <span>{formatTokens(tokensOf(usage))}</span>}
      {Boolean(costUsd) && <span>{formatCost(costUsd)}</span>}
      {stopped && <span>{t('Stopped')}</span>}
    </p>
  )
}
