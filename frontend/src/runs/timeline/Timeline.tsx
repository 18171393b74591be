import { ChevronDown, ChevronUp } from 'lucide-react'
import { useMemo } from 'react'
import { create } from 'zustand'
import type { service } from '@/api'
import { t } from '@/i18n'
import { isLive, useGraphSteps } from '@/steps/queries'
import { IconButton, useNow } from '@/ui'
import { Switcher } from '@/ui/Switcher'
import { Lanes } from './Lanes'
import { Span, StepRows } from './Rows'

type View = 'steps' | 'lanes'
const sizes = ['h-0', 'h-44 max-h-[25vh]', 'h-[50vh]']
const usePanel = create(() => ({ view: 'steps' as View, size: 1 }))

export const showTimeline = (view: View) => usePanel.setState(({ size }) => ({ view, size: size || 1 }))

interface Props {
  run: service.RunDetail
  selected?: string
}

export function Timeline(props: Props) {
  const { view, size } = usePanel()
  const views: [View, string][] = [
    ['steps', t('Steps')],
    ['lanes', t('Lanes')],
  ]
  const resize = (by: number) => ({
    disabled: !sizes[size + by],
    onClick: () => usePanel.setState({ size: size + by }),
  })
  return (
    <section aria-label={t('Timeline')} className="@container shrink-0 border-t bg-surface">
      <div className="flex h-8 items-center gap-1 pr-1 pl-3">
        <h2 className="mr-1 border-r pr-3 text-xs font-semibold">{t('Timeline')}</h2>
        <Switcher label={t('Show as')} value={view} options={views} onChange={showTimeline} />
        <IconButton
          size="sm"
          className="ml-auto size-6"
          icon={ChevronDown}
          label={t('Make the timeline smaller')}
          {...resize(-1)}
        />
        <IconButton
          size="sm"
          className="size-6"
          icon={ChevronUp}
          label={t('Make the timeline taller')}
          {...resize(1)}
        />
      </div>
      {size > 0 && <div className={sizes[size]}>{view === 'steps' ? <Steps {...props} /> : <Lanes {...props} />}</div>}
    </section>
  )
}

function Steps({ run, selected }: Props) {
  const live = isLive(run.status)
  const now = useNow(live && 1000)
  const cards = useGraphSteps(run.id, '').data?.cards
  const span = useMemo(() => {
    const from = Date.parse(run.startedAt)
    // A run whose process died has no end of its own.
    const latest = (cards ?? []).reduce(
      (most, card) => Math.max(most, Date.parse(card.endedAt ?? card.startedAt) || 0),
      from,
    )
    return { from, to: Math.max(latest, live ? now : Date.parse(run.endedAt) || 0) }
  }, [run.startedAt, run.endedAt, cards, live, now])
  return (
    <div data-scrolls className="h-full overflow-y-auto pb-1">
      <Span value={span}>
        <StepRows run={run.id} graph="" depth={0} selected={selected} />
      </Span>
    </div>
  )
}
