import { ListFilter, Search } from 'lucide-react'
import { useEffect, useRef, useState } from 'react'
import { useOffer } from '@/actions'
import { t } from '@/i18n'
import { clearFilter, isFiltered, useFilter } from '@/places/runs'
import { Button, SearchInput, Select, statusLook } from '@/ui'
import { PeriodPicker } from './PeriodPicker'
import { WorkflowFilter } from './WorkflowFilter'

const statuses = ['running', 'waiting', 'succeeded', 'failed', 'interrupted', 'cancelled']
const set = useFilter.setState

export function Filters() {
  const filter = useFilter()
  const bar = useRef<HTMLDivElement>(null)
  useOffer(t('Runs'), () => ({
    search: {
      label: t('Search runs'),
      icon: Search,
      keys: ['/', 'Mod+F'],
      run: () => bar.current?.querySelector('input')?.select(),
    },
    clear: { label: t('Clear the filters'), icon: ListFilter, disabled: !isFiltered(filter), run: clearFilter },
  }))
  return (
    <div ref={bar} role="search" className="flex shrink-0 flex-wrap items-center gap-2 border-b py-2 pr-3 pl-6">
      <Words text={filter.text} />
      <WorkflowFilter value={filter.workflowId} onChange={(workflowId) => set({ workflowId })} />
      <Select
        aria-label={t('Status')}
        className="w-32"
        value={filter.status}
        options={[
          { value: '', label: t('Any status') },
          ...statuses.map((value) => ({ value, label: statusLook(value).label })),
        ]}
        onChange={(status) => set({ status })}
      />
      <Select
        aria-label={t('Started by')}
        className="w-38"
        value={filter.started}
        options={[
          { value: '', label: t('Any trigger') },
          { value: 'manual', label: t('By hand') },
          { value: 'assistant', label: t('By the assistant') },
          { value: 'schedule', label: t('On schedule') },
          { value: 'webhook', label: t('By webhook') },
          { value: 'trial', label: t('Only trials') },
          { value: 'real', label: t('No trials') },
        ]}
        onChange={(started) => set({ started })}
      />
      <PeriodPicker value={filter.period} choices={[0, 1, 7, 30]} onChange={(period) => set({ period })} />
      {isFiltered(filter) && (
        <Button variant="ghost" onClick={clearFilter}>
          {t('Clear')}
        </Button>
      )}
    </div>
  )
}

/** Searches once typing pauses. */
function Words({ text }: { text: string }) {
  const [typed, setTyped] = useState<string>()
  useEffect(() => {
    if (typed === undefined) return
    const timer = setTimeout(() => {
      set({ text: typed })
      setTyped(undefined)
    }, 150)
    return () => clearTimeout(timer)
  }, [typed])
  return <SearchInput label={t('Search runs')} className="w-60" value={typed ?? text} onChange={setTyped} />
}
