import { CalendarClock, Plus, SearchX } from 'lucide-react'
import { useState } from 'react'
import { useBackground } from '@/api'
import { t } from '@/i18n'
import { navigate } from '@/router'
import { Button, EmptyState, ErrorState, Loading, matches, Notice, Page, SearchInput } from '@/ui'
import { type Schedule, useSchedules } from './queries'
import { NewScheduleDialog } from './ScheduleDialog'
import { ScheduleRow } from './ScheduleRow'

const PAGE = 50

export function SchedulesPage() {
  const { data, error, refetch } = useSchedules()
  const [search, setSearch] = useState('')
  const [most, setMost] = useState(PAGE)
  const [adding, setAdding] = useState(false)
  const found = data?.filter(({ workflow, title, words }) => matches(search, workflow, title, words)) ?? []
  const add = (
    <Button variant="primary" icon={Plus} onClick={() => setAdding(true)}>
      {t('New schedule')}
    </Button>
  )
  const actions = Boolean(data?.length) && (
    <>
      <SearchInput label={t('Search schedules')} className="w-56" value={search} onChange={setSearch} />
      {add}
    </>
  )
  return (
    <Page title={t('Schedules')} actions={actions}>
      {data && <Unserved schedules={data} />}
      {found.length > 0 ? (
        <ul>
          {found.slice(0, most).map((each) => (
            <ScheduleRow key={`${each.workflowId} ${each.node} ${each.webhook}`} schedule={each} />
          ))}
        </ul>
      ) : data?.length ? (
        <EmptyState icon={SearchX} title={t('No schedule matches')} />
      ) : data ? (
        <EmptyState icon={CalendarClock} title={t('No schedules yet')} action={add}>
          {t('A schedule runs a workflow at set times. For a webhook, add a trigger on a workflow’s canvas.')}
        </EmptyState>
      ) : error ? (
        <ErrorState error={error} onRetry={refetch} />
      ) : (
        <Loading />
      )}
      {found.length > most && (
        <Button className="m-4 self-center" onClick={() => setMost(most + PAGE)}>
          {t('Show more')}
        </Button>
      )}
      {adding && <NewScheduleDialog onClose={() => setAdding(false)} />}
    </Page>
  )
}

function Unserved({ schedules }: { schedules: Schedule[] }) {
  const background = useBackground().data
  const on = schedules.filter(({ enabled }) => enabled)
  if (!background || background.served || on.length === 0) return null
  const hooked = on.some(({ webhook }) => webhook)
  const action = (
    <Button size="sm" onClick={() => navigate({ page: 'settings', section: 'background' })}>
      {t('Keep them going…')}
    </Button>
  )
  return (
    <Notice tone={hooked ? 'warn' : 'neutral'} className="rounded-none border-b pr-5 pl-6" action={action}>
      {t('Schedules fire only while this window is open.')} {hooked && t('Nothing takes webhooks now.')}
    </Notice>
  )
}
