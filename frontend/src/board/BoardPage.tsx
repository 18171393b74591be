import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { Plus, SquareKanban } from 'lucide-react'
import { useEffect, useMemo, useState } from 'react'
import { useOffer } from '@/actions'
import { listed } from '@/actions/action'
import { Board, Runs, type service } from '@/api'
import { t } from '@/i18n'
import { Button, EmptyState, ErrorState, Loading, Page } from '@/ui'
import { show, useShown } from './actions'
import { CardDetails } from './CardDetails'
import { CardEditor } from './CardEditor'
import { Lifted } from './CardItem'
import { Column } from './Column'
import { clearFilters, Filters, useFilters } from './Filters'
import { HandDialog } from './HandDialog'

const page = 25
const mostShown = 500

/** A busy run announces many changes a second, so while any is at work the Board looks once a second instead. */
function useColumns(query: service.BoardQuery) {
  const atWork = useQuery({ queryKey: ['runs', 'at work'], queryFn: () => Runs.List({ status: 'running', limit: 1 }) })
  return useQuery({
    queryKey: ['board', query],
    queryFn: () => Board.List(query),
    meta: { topics: ['runs', 'inbox', 'roles'] },
    placeholderData: keepPreviousData,
    refetchInterval: Boolean(atWork.data?.length) && 1000,
    gcTime: 0,
  })
}

export function BoardPage({ run }: { run?: string }) {
  const filters = { ...useFilters(), run }
  const [limit, setLimit] = useState(page)
  const { data: columns, error, refetch } = useColumns({ ...filters, limit })
  const order = columns?.map(({ state }) => state).join(' ')
  const states = useMemo(() => order?.split(' ') ?? [], [order])
  const moved = useShown((shown) => shown.moved)
  useEffect(() => () => useShown.setState({}, true), [])

  const begin = () => show({ dialog: 'add', state: 'todo' })
  useOffer(t('Board'), () => ({
    add: { label: t('New card'), icon: Plus, keys: ['N'], run: begin },
    move: listed(t('Move the card to another column'), 'Shift+ArrowLeft', 'Shift+ArrowRight'),
  }))
  const add = (variant: 'primary' | 'secondary') => (
    <Button variant={variant} icon={Plus} onClick={begin}>
      {t('New card')}
    </Button>
  )
  const more = limit < mostShown ? () => setLimit(Math.min(mostShown, limit + 3 * page)) : undefined
  return (
    <Page title={t('Board')} actions={add('primary')} className="overflow-hidden bg-canvas">
      <Filters run={run} />
      {error ? (
        <ErrorState error={error} onRetry={refetch} />
      ) : !columns ? (
        <Loading />
      ) : columns.some(({ total }) => total > 0) ? (
        <div className="flex min-h-0 flex-1 gap-2 overflow-x-auto p-3">
          {columns.map((column) => (
            <Column key={column.state} column={column} states={states} onMore={more} />
          ))}
        </div>
      ) : Object.values(filters).some(Boolean) ? (
        <EmptyState
          icon={SquareKanban}
          title={t('No card matches')}
          action={<Button onClick={clearFilters}>{t('Show all cards')}</Button>}
        />
      ) : (
        <EmptyState icon={SquareKanban} title={t('No cards yet')} action={add('secondary')}>
          {t(
            'Every agent’s step and every team’s task shows here. Or write a card of your own, and hand it to a role.',
          )}
        </EmptyState>
      )}
      <p role="status" className="sr-only">
        {moved?.words}
      </p>
      <Lifted />
      <Dialogs columns={columns} />
    </Page>
  )
}

function Dialogs({ columns = [] }: { columns?: service.BoardColumn[] }) {
  const open = useShown((shown) => shown.open)
  switch (open?.dialog) {
    case 'add':
      return <CardEditor state={open.state} />
    case 'edit':
      return <CardEditor card={open.card} />
    case 'hand':
      return <HandDialog card={open.card} />
    case 'details':
      return (
        <CardDetails card={columns.flatMap(({ cards }) => cards).find(({ id }) => id === open.card.id) ?? open.card} />
      )
  }
}
