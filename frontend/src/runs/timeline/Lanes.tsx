import { ZoomIn, ZoomOut } from 'lucide-react'
import { type KeyboardEvent, useLayoutEffect, useRef, useState } from 'react'
import { flushSync } from 'react-dom'
import { Runs, type service, type timeline } from '@/api'
import { plural, roleLabel, t } from '@/i18n'
import { roundUp } from '@/steps/figures'
import { useOverview } from '@/steps/queries'
import { navigateToStep, roundsOf } from '@/steps/titles'
import { cn, formatDuration, IconButton, statusLook } from '@/ui'
import { useStepTitle } from '../useStepTitle'
import { type Drawn, drawn, neighbour } from './bars'

const [laneHeight, axisHeight, nameWidth, margin] = [26, 20, 112, 16]
const arrows: Record<string, [across: number, down: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
}

interface Props {
  run: service.RunSummary
  selected?: string
}

export function Lanes(props: Props) {
  const { data, error } = useOverview(props.run, 'lanes', Runs.Timeline)
  if (data?.lanes.length) return <Chart {...props} timeline={data} />
  return <p className="px-3 text-muted">{error?.message ?? (data && t('No step has done work in this run.'))}</p>
}

/** Draws only what is in sight. */
function Chart({ run, selected, timeline: { lanes, span, atOnce } }: Props & { timeline: timeline.Timeline }) {
  const box = useRef<HTMLDivElement>(null)
  const [zoom, setZoom] = useState(1)
  const [sight, setSight] = useState({ x: 0, y: 0, width: 0, height: 0 })
  const look = () => {
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = box.current!
    setSight({ x: scrollLeft, y: scrollTop, width: clientWidth - nameWidth - margin, height: clientHeight })
  }
  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => box.current && look())
    observer.observe(box.current!)
    return () => observer.disconnect()
  }, [])
  const scale = (sight.width * zoom) / Math.max(1, span)
  const titleOf = useStepTitle(run.id)

  const zoomBy = (factor: number) => {
    const chosen = lanes.flatMap(({ bars }) => bars).find(({ path }) => path === selected)
    const middle = chosen ? chosen.from * scale : sight.x + sight.width / 2
    flushSync(() => setZoom(zoom * factor))
    box.current!.scrollLeft = middle * factor - sight.width / 2
  }
  const move = (event: KeyboardEvent) => {
    const way = arrows[event.key]
    if (!way || event.altKey || event.ctrlKey || event.metaKey) return
    event.preventDefault()
    const bar = neighbour(lanes, selected, ...way)
    if (!bar) return
    navigateToStep(run.id, bar.path)
    box.current!.focus()
    const lane = lanes.findIndex(({ bars }) => bars.includes(bar))
    box.current!.scrollTo(bar.from * scale - sight.width / 2, lane * laneHeight - sight.height / 2 + axisHeight)
  }

  const first = Math.floor(sight.y / laneHeight)
  const tick = roundUp(90 / scale)
  const ticks = Array.from(
    { length: sight.width && Math.ceil(sight.width / 90) + 1 },
    (_, n) => (Math.floor(sight.x / scale / tick) + n) * tick,
  )
  return (
    <div className="flex h-full flex-col">
      <div
        ref={box}
        role="group"
        tabIndex={0}
        aria-label={t('Lanes. The arrow keys go from step to step.')}
        className="min-h-0 flex-1 overflow-auto -outline-offset-2"
        onScroll={look}
        onKeyDown={move}
      >
        <div
          className="relative overflow-clip"
          style={{ width: nameWidth + sight.width * zoom + margin, height: axisHeight + lanes.length * laneHeight }}
        >
          <div
            aria-hidden
            className="sticky top-0 z-20 border-b bg-surface text-2xs text-faint tabular-nums"
            style={{ height: axisHeight }}
          >
            {ticks
              .filter((at) => at <= span && at * scale >= sight.x)
              .map((at) => (
                <span
                  key={at}
                  className="absolute bottom-0 border-l pl-1 whitespace-nowrap"
                  style={{ left: nameWidth + at * scale }}
                >
                  {formatDuration(at)}
                </span>
              ))}
          </div>
          {lanes
            .slice(first, first + Math.ceil(sight.height / laneHeight) + 1)
            .map(({ role, agents, bars }, offset) => {
              const [index, above] = [first + offset, lanes[first + offset - 1]]
              const starts = above?.role !== role || above.agents !== agents
              const name = agents ? roleLabel(role) || t('No role') : t('Other steps')
              return (
                <div
                  key={index}
                  role="group"
                  aria-label={name}
                  className={cn('absolute inset-x-0', starts && above && 'border-t')}
                  style={{ top: axisHeight + index * laneHeight, height: laneHeight }}
                >
                  <span
                    className="sticky left-0 z-10 block h-full truncate bg-surface px-3 text-xs leading-6 text-muted"
                    style={{ width: nameWidth }}
                  >
                    {(starts || offset === 0) && name}
                  </span>
                  {drawn(bars, scale, sight.x - 100, sight.x + sight.width + 100, selected).map((each) => (
                    <Bar
                      key={each.bar.path}
                      {...each}
                      run={run.id}
                      title={titleOf(each.bar)}
                      selected={each.bar.path === selected}
                    />
                  ))}
                </div>
              )
            })}
        </div>
      </div>
      <div className="flex h-7 shrink-0 items-center gap-2 border-t pr-1 pl-3 text-xs text-faint">
        <span className="h-2.5 w-5 rounded-xs bg-accent" />
        <span className="truncate">{t('Critical path: the steps that the run’s end waited for')}</span>
        <span className="ml-auto shrink-0">
          {plural(atOnce, 'One step at a time', 'Up to {{count}} steps at once')}
        </span>
        <IconButton
          size="sm"
          className="size-6"
          icon={ZoomOut}
          label={t('Zoom the lanes out')}
          disabled={zoom === 1}
          onClick={() => zoomBy(1 / 4)}
        />
        <IconButton
          size="sm"
          className="size-6"
          icon={ZoomIn}
          label={t('Zoom the lanes in')}
          disabled={zoom === 4096}
          onClick={() => zoomBy(4)}
        />
      </div>
    </div>
  )
}

function Bar({
  run,
  bar,
  count,
  left,
  right,
  title,
  selected,
}: Drawn & { run: string; title: string; selected: boolean }) {
  const { label, icon: Icon, tone } = statusLook(bar.status)
  const said = [
    title,
    roundsOf(bar.path),
    label,
    formatDuration(bar.to - bar.from),
    bar.critical && t('On the critical path'),
    count > 1 && t('and {{count}} more', { count: count - 1 }),
  ]
    .filter(Boolean)
    .join(' · ')
  return (
    <button
      type="button"
      tabIndex={-1}
      title={said}
      aria-label={said}
      aria-current={selected || undefined}
      style={{ left: nameWidth + left, width: right - left }}
      onClick={() => navigateToStep(run, bar.path)}
      className={cn(
        'absolute top-[3px] flex h-5 items-center overflow-hidden rounded-sm border text-2xs',
        bar.critical ? 'border-surface bg-accent font-semibold text-white' : 'border-line-strong bg-sunken text-muted',
        tone === 'danger' && (bar.critical ? 'bg-danger text-surface' : 'border-danger bg-danger-soft text-danger'),
        selected && 'z-5 outline-2 outline-fg',
      )}
    >
      {right - left > 28 && bar.status !== 'succeeded' && <Icon className="ml-1 size-3!" />}
      {right - left > 28 && <span className="truncate px-1">{title}</span>}
    </button>
  )
}
