import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { ChartColumn } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { create } from 'zustand'
import { Runs, type schedule, type usage } from '@/api'
import { roleLabel, t } from '@/i18n'
import { showRuns } from '@/places/runs'
import { href } from '@/router'
import { inOwnZone, PeriodPicker } from '@/runs/list/PeriodPicker'
import { WorkflowFilter } from '@/runs/list/WorkflowFilter'
import { cn, EmptyState, ErrorState, linkStyle, Loading, Page } from '@/ui'
import { Switcher } from '@/ui/Switcher'
import { DayChart, dayName } from './DayChart'
import { type MetricName, metrics } from './metrics'
import { UsageTable } from './UsageTable'

const useChoice = create(() => ({
  workflowId: '',
  period: { last: 30 } as schedule.Period,
  metric: undefined as MetricName | undefined,
}))
const choose = useChoice.setState

export function UsagePage() {
  const { workflowId, period } = useChoice()
  const { data, error, refetch } = useQuery({
    queryKey: ['runs', 'usage', workflowId, period],
    queryFn: () => Runs.Usage({ workflowId, period: inOwnZone(period) }),
    placeholderData: keepPreviousData,
    // A single call announces no change of the list of runs.
    refetchInterval: 5000,
  })
  const filters = (
    <>
      <WorkflowFilter value={workflowId} onChange={(workflowId) => choose({ workflowId })} />
      <PeriodPicker value={period} choices={[1, 7, 30, 90, 365]} onChange={(period) => choose({ period })} />
    </>
  )
  return (
    <Page title={t('Usage')} actions={filters}>
      {error ? (
        <ErrorState error={error} onRetry={refetch} />
      ) : !data ? (
        <Loading />
      ) : data.models.length > 0 ? (
        <Report report={data} />
      ) : (
        <EmptyState icon={ChartColumn} title={t('No model was called in this period')}>
          {t('Run a workflow, or choose a longer period. Tokens, cost and how often work passes review show here.')}
        </EmptyState>
      )}
    </Page>
  )
}

function Report({ report }: { report: usage.Report }) {
  const { metric: chosen = report.total.knownUsd > 0 ? 'cost' : 'tokens', workflowId } = useChoice()
  const [view, setView] = useState<'chart' | 'table'>('chart')
  const metric = metrics()[chosen]
  const openDay = (day: string) => showRuns({ workflowId, period: { from: day, to: day } })
  const dayLink = ({ name }: usage.Row) => (
    <button type="button" className={linkStyle} onClick={() => openDay(name)}>
      {dayName(name)}
    </button>
  )
  const table = (label: string, heading: string, rows: usage.Row[], nameOf: (name: string) => string) => (
    <Box title={label}>
      <UsageTable
        {...{ label, heading, metric }}
        rows={rows.toSorted((a, b) => (metric.value(b) ?? -1) - (metric.value(a) ?? -1))}
        nameOf={(row) => (row.assistant ? t('The assistant') : nameOf(row.name))}
      />
    </Box>
  )
  const views: [typeof view, string][] = [
    ['chart', t('Chart')],
    ['table', t('Table')],
  ]
  return (
    <div className="mx-auto flex w-full max-w-6xl flex-col gap-4 p-6">
      <Totals total={report.total} chosen={chosen} />
      <Box
        title={t('By day')}
        action={<Switcher label={t('Show as')} value={view} options={views} onChange={setView} />}
      >
        {view === 'chart' ? (
          <DayChart days={report.days} metric={metric} onOpen={openDay} />
        ) : (
          <UsageTable
            label={t('By day')}
            heading={t('Day')}
            rows={report.days.toReversed()}
            nameOf={dayLink}
            metric={metric}
          />
        )}
      </Box>
      {table(t('By workflow'), t('Workflow'), report.workflows, (name) => name || t('Trying roles'))}
      {table(t('By role'), t('Role'), report.roles, (name) => roleLabel(name) || t('No role'))}
      {table(t('By model'), t('Model'), report.models, (name) => name)}
      <p className="text-xs text-faint">
        {t('Days are those of {{zone}}. The figures stay when runs are deleted, and a reused step counts once.', {
          zone: inOwnZone({}).zone ?? '',
        })}{' '}
        {report.total.unpriced > 0 && (
          <a href={href({ page: 'settings', section: 'models' })} className={cn(linkStyle, 'underline')}>
            {t('Set prices for later calls')}
          </a>
        )}
      </p>
    </div>
  )
}

function Totals({ total, chosen }: { total: usage.Row; chosen: MetricName }) {
  return (
    <div role="group" aria-label={t('Figure to chart')} className="grid grid-cols-4 gap-4">
      {Object.entries(metrics()).map(([name, metric]) => (
        <button
          key={name}
          type="button"
          aria-pressed={name === chosen}
          onClick={() => choose({ metric: name as MetricName })}
          className="flex flex-col gap-1 rounded-lg border bg-surface px-4 py-3 text-left hover:border-line-strong aria-pressed:border-accent aria-pressed:ring-1 aria-pressed:ring-accent"
        >
          <span className="text-xs font-medium text-muted">{metric.label}</span>
          <span className="text-xl font-semibold tabular-nums">{metric.text(total)}</span>
          <span className="text-xs text-faint">{metric.detail(total)}</span>
        </button>
      ))}
    </div>
  )
}

function Box({ title, action, children }: { title: string; action?: ReactNode; children: ReactNode }) {
  return (
    <section className="@container rounded-lg border bg-surface">
      <div className="flex h-10 items-center justify-between pr-2 pl-4">
        <h2 className="font-semibold">{title}</h2>
        {action}
      </div>
      {children}
    </section>
  )
}
