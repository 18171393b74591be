import { LoaderCircle } from 'lucide-react'
import { memo, useEffect, useMemo, useRef, useState } from 'react'
import { Assistant, type service } from '@/api'
import { plural, said, t, useLanguage } from '@/i18n'
import { openChat } from '@/places/assistant'
import { navigate, parseRoute } from '@/router'
import { itemsOf } from '@/runs/transcript/items'
import { Reply, Turn } from '@/runs/transcript/Turn'
import { Letter } from '@/team/MailLine'
import { Button, ErrorState, Loading, LongText, Notice, toast } from '@/ui'
import { useFollow } from '@/ui/useFollow'
import { Action } from './Action'
import { ApprovalCard, ReportLine } from './cards'
import { Composer } from './Composer'
import { useChat } from './queries'
import { TeamBar } from './TeamBar'

const page = 100

/** A new one's first answer may be whole before it has been read at all. */
export function Conversation({ id, isNew }: { id: string; isNew: boolean }) {
  const { data, error, refetch } = useChat(id)
  const gone = error?.code === 'not-found'
  useEffect(() => void (gone && openChat()), [gone])
  if (data) return <Messages id={id} isNew={isNew} chat={data} />
  return error ? <ErrorState error={error} onRetry={refetch} /> : <Loading />
}

/** A workflow that has just been saved comes onto the canvas, unless the person is busy on another page. */
function useNewestWorkflow(lines: service.ChatLine[], isNew: boolean) {
  const saved = lines.findLast(({ link }) => link?.workflowId)
  const seen = useRef(isNew ? undefined : saved)
  useEffect(() => {
    if (saved === seen.current) return
    seen.current = saved
    if (parseRoute(location.hash).page === 'workflows') navigate({ page: 'workflows', name: saved?.link?.workflowId })
  }, [saved])
}

function isUnfinished(lines: service.ChatLine[]) {
  const last = lines.at(-1)
  return last !== undefined && (last.message.author !== 'assistant' || Boolean(last.message.calls?.length))
}

function Messages({ id, isNew, chat }: { id: string; isNew: boolean; chat: service.Chat }) {
  const { lines, working, streams } = chat
  const items = useMemo(() => itemsOf(lines).filter(({ line }) => line.kind !== 'system'), [lines])
  const [first, setFirst] = useState(Math.max(0, items.length - page))
  const { box, content, setFollowing, onScroll } = useFollow(true)
  useNewestWorkflow(lines, isNew)
  const last = lines.at(-1)
  const follow = () => setFollowing(true)
  const retry = (
    <Button size="sm" onClick={() => Assistant.Retry(id).then(follow, toast.error)}>
      {t('Continue')}
    </Button>
  )
  const stopped = !working && !last?.approval && isUnfinished(lines)
  return (
    <>
      <div ref={box} tabIndex={0} onScroll={onScroll} className="min-h-0 flex-1 overflow-y-auto -outline-offset-2">
        <div ref={content} role="log" aria-busy={working} className="flex flex-col gap-2 p-4">
          {first > 0 && (
            <Button size="sm" className="self-center" onClick={() => setFirst(Math.max(0, first - page))}>
              {plural(first, 'Show earlier ({{count}} more)', 'Show earlier ({{count}} more)')}
            </Button>
          )}
          {items
            .slice(first)
            .map(({ key, line, call, result }) =>
              call ? (
                <Action key={key} call={call} result={result} running={working} />
              ) : (
                !(stopped && line === last && line.kind === 'stop') && <Message key={key} line={line} />
              ),
            )}
          {streams.map(({ text, reasoning }, index) => (
            <Reply key={index} live text={text} reasoning={reasoning} />
          ))}
          {working && (
            <p className="flex items-center gap-1.5 text-xs text-faint">
              <LoaderCircle className="size-3.5 animate-spin" />
              {t('Working…')}
            </p>
          )}
          {!working && last?.approval && (
            <ApprovalCard key={last.id} chat={id} approval={last.approval} onAnswered={follow} />
          )}
          {stopped && (
            <Notice tone="warn" action={retry}>
              <p>{last?.kind === 'stop' ? said(last.message.text) : t('This answer was cut off.')}</p>
            </Notice>
          )}
        </div>
      </div>
      {chat.team && <TeamBar run={chat.team} />}
      <Composer id={id} chat={chat} onSent={follow} />
    </>
  )
}

const Message = memo(function Message({ line }: { line: service.ChatLine }) {
  useLanguage()
  if (line.kind === 'stop') return <p className="text-xs text-faint">{said(line.message.text)}</p>
  // A turn that no model wrote only closes one that was given up.
  if (!line.prompt) return line.message.author === 'assistant' && !line.model ? null : <Turn line={line} />
  return (
    <>
      {line.letters?.map(({ id, from, text }) => (
        <Letter key={id} from={from} text={text} />
      ))}
      {line.reports?.map((report) => (
        <ReportLine key={report.run} {...report} />
      ))}
      {line.said && (
        <LongText
          text={line.said}
          page={1500}
          className="max-w-[88%] self-end rounded-xl bg-accent-soft px-3 py-2 not-first:mt-2"
        />
      )}
    </>
  )
})
