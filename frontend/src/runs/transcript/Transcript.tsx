import { useQuery } from '@tanstack/react-query'
import { ArrowDown, LoaderCircle } from 'lucide-react'
import { Fragment, useMemo, useState } from 'react'
import { Runs, type service } from '@/api'
import { kindOf } from '@/canvas/kinds'
import { plural, roleLabel, t } from '@/i18n'
import { Button, ErrorState, Loading, RoleDot } from '@/ui'
import { useFollow } from '@/ui/useFollow'
import { callKey, itemsOf } from './items'
import { ToolCall } from './ToolCall'
import { Reply, Turn } from './Turn'

const page = 100

/** Asks only for the lines that it lacks. What is still being written is in no event, so it is polled. */
function useTranscript(run: string, path: string, running: boolean) {
  return useQuery({
    queryKey: [`run:${run}`, 'transcript', path],
    structuralSharing: false,
    gcTime: 0,
    refetchInterval: running && 150,
    async queryFn({ client, queryKey }): Promise<service.Transcript> {
      const had = client.getQueryData<service.Transcript>(queryKey)?.lines ?? []
      const { lines, streams } = await Runs.Transcript(run, path, had.at(-1)?.id ?? 0)
      return { lines: lines?.length ? [...had, ...lines] : had, streams: streams ?? [] }
    },
  })
}

export function Transcript({ run, step }: { run: string; step: service.StepDetail }) {
  const { data, error, refetch } = useTranscript(run, step.path, step.status === 'running')
  if (data) return <Conversation step={step} {...data} />
  return error ? <ErrorState error={error} onRetry={refetch} /> : <Loading />
}

function Conversation({ step, lines, streams }: service.Transcript & { step: service.StepDetail }) {
  const running = step.status === 'running'
  const items = useMemo(() => itemsOf(lines), [lines])
  const [first, setFirst] = useState(Math.max(0, items.length - page))
  const { box, content, following, setFollowing, onScroll } = useFollow(running || first > 0)
  // Nobody reads what has scrolled far away while they follow the end.
  if (following && items.length - first > 2 * page) setFirst(items.length - page)

  const live = running ? streams : []
  const printing = new Map(live.map(({ seat, callId, text }) => [callKey(seat, callId), text]))
  const speaking = live.find(({ callId }) => !callId)
  const phases: Record<string, string> = { checking: t('Running the checks…'), reviewing: t('Reviewing…') }
  const showEarlier = () => {
    setFollowing(false)
    setFirst(Math.max(0, first - page))
  }
  return (
    <div className="relative h-full">
      <div ref={box} tabIndex={0} onScroll={onScroll} className="h-full overflow-y-auto -outline-offset-2">
        <div ref={content} className="flex flex-col gap-2 p-4">
          {first > 0 && (
            <Button size="sm" className="self-center" onClick={showEarlier}>
              {plural(first, 'Show earlier ({{count}} more)', 'Show earlier ({{count}} more)')}
            </Button>
          )}
          {items.slice(first).map(({ key, line, call, result }, index, shown) => (
            <Fragment key={key}>
              {line.seat !== shown[index - 1]?.line.seat && <Seat seat={line.seat} step={step} />}
              {call ? (
                <ToolCall
                  call={call}
                  result={result}
                  running={running && !result}
                  printing={result ? undefined : printing.get(callKey(line.seat, call.id))}
                />
              ) : (
                <Turn line={line} />
              )}
            </Fragment>
          ))}
          {speaking && <Reply live text={speaking.text} reasoning={speaking.reasoning} />}
          {running && (
            <p role="status" className="flex items-center gap-1.5 text-xs text-faint">
              <LoaderCircle className="size-3.5 animate-spin" />
              {phases[step.phase ?? ''] ??
                (kindOf(step.kind).opens === 'team' ? t('The team is at work…') : t('Working…'))}
            </p>
          )}
          {!running && !items.length && <p className="text-muted">{t('This step has called no model.')}</p>}
        </div>
      </div>
      {running && !following && (
        <Button size="sm" icon={ArrowDown} className="absolute right-4 bottom-3" onClick={() => setFollowing(true)}>
          {t('Latest')}
        </Button>
      )}
    </div>
  )
}

function Seat({ seat, step }: { seat: string; step: service.StepDetail }) {
  const round = Number(/\d+$/.exec(seat)?.[0])
  const who = round ? (step.rounds?.[round - 1]?.reviewer ?? undefined) : step.ranWith
  return (
    <h3 className="flex items-center gap-2 text-xs font-semibold not-first:mt-3 after:flex-1 after:border-t after:border-line">
      <RoleDot color={who?.color} />
      {round ? t('Reviewer, round {{round}}', { round }) : t('Worker')}
      <span className="truncate font-normal text-faint">{roleLabel(who?.role ?? '')}</span>
    </h3>
  )
}
