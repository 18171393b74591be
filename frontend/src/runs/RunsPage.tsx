import { GitCompareArrows, History, ListFilter } from 'lucide-react'
import { useCallback, useState } from 'react'
import { asButton, useOffer } from '@/actions'
import type { service } from '@/api'
import { plural, t } from '@/i18n'
import { clearFilter, isFiltered, useFilter } from '@/places/runs'
import { navigate } from '@/router'
import { Button, EmptyState, ErrorState, Loading, Page } from '@/ui'
import { Filters } from './list/Filters'
import { useFound } from './list/search'
import { Table } from './list/Table'

export function RunsPage() {
  const filter = useFilter()
  const { data: numbers, error, refetch } = useFound(filter)
  const [ticked, setTicked] = useState<service.ListedRun[]>([])
  // A third tick takes the place of the second.
  const tick = useCallback(
    (run: service.ListedRun, on: boolean) =>
      setTicked((was) => (on ? [...was.slice(0, 1), run] : was.filter(({ id }) => id !== run.id))),
    [],
  )
  const [older, newer] = ticked.toSorted((a, b) => a.number - b.number)
  const compare = {
    label: t('Compare'),
    icon: GitCompareArrows,
    disabled: !newer && t('Tick two runs to compare them.'),
    run: () => navigate({ page: 'runs', id: newer?.id, against: older?.id }),
  }
  useOffer(t('Runs'), () => ({ compare }))
  const { icon, disabled, onClick } = asButton(compare)
  const count = numbers?.length ? plural(numbers.length, '{{count}} run', '{{count}} runs') : ''
  return (
    <Page
      title={t('Runs')}
      detail={
        <span aria-live="polite" className="text-faint tabular-nums">
          {!error && count}
        </span>
      }
      actions={
        <Button {...{ icon, disabled, onClick }} variant={newer ? 'primary' : 'secondary'}>
          {compare.label}
        </Button>
      }
    >
      <Filters />
      {error ? (
        <ErrorState error={error} onRetry={refetch} />
      ) : numbers?.length ? (
        <Table filter={filter} numbers={numbers} ticked={ticked} onTick={tick} />
      ) : numbers ? (
        <NoRuns filtered={isFiltered(filter)} />
      ) : (
        <Loading />
      )}
    </Page>
  )
}

function NoRuns({ filtered }: { filtered: boolean }) {
  return filtered ? (
    <EmptyState
      icon={ListFilter}
      title={t('No run matches')}
      action={<Button onClick={clearFilter}>{t('Show all runs')}</Button>}
    />
  ) : (
    <EmptyState
      icon={History}
      title={t('No runs yet')}
      action={
        <Button variant="primary" onClick={() => navigate({ page: 'workflows' })}>
          {t('Go to Workflows')}
        </Button>
      }
    >
      {t('Open a workflow and press Run. Every run is kept here as it was, with each step’s model, output and cost.')}
    </EmptyState>
  )
}
