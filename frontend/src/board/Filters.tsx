import { useQuery } from '@tanstack/react-query'
import { create } from 'zustand'
import { Board, Runs } from '@/api'
import { t } from '@/i18n'
import { navigate } from '@/router'
import { Button, cn, Combobox, formatDateTime, lastName, type Option, StatusBadge } from '@/ui'

/** The run is part of the address. These last until Troupe closes. */
export const useFilters = create<{ workspace?: string; workflow?: string; role?: string }>(() => ({}))

const showRun = (id?: string) => navigate({ page: 'board', id }, { replace: true })

export function clearFilters() {
  useFilters.setState({}, true)
  showRun()
}

const named = (names: string[] = []): Option[] => names.map((value) => ({ value, label: value }))

export function Filters({ run }: { run?: string }) {
  const filters = useFilters()
  const choices = useQuery({ queryKey: ['board', 'choices'], queryFn: Board.Choices, meta: { topics: ['runs'] } }).data
  const runs = useQuery({ queryKey: ['runs', 'for the board'], queryFn: () => Runs.List({ limit: 100 }) }).data
  const filter = (label: string, all: string, value: string, options: Option[], onChange: (value: string) => void) => (
    <Combobox
      aria-label={label}
      className={cn('h-7 w-44 text-xs', value && 'border-accent')}
      value={value}
      options={[{ value: '', label: all }, ...options]}
      onChange={onChange}
    />
  )
  const runOptions = (runs ?? []).map(({ id, workflow, title, startedAt, status }) => ({
    value: id,
    label: title ?? workflow,
    hint: formatDateTime(startedAt),
    icon: <StatusBadge iconOnly status={status} />,
  }))
  const folders = (choices?.workspaces ?? []).map((value) => ({
    value,
    label: lastName(value),
    hint: value,
  }))
  const { workspace = '', workflow = '', role = '' } = filters
  const set = useFilters.setState
  return (
    <div role="group" aria-label={t('Filters')} className="flex shrink-0 items-center gap-2 px-3 pt-3">
      {filter(t('Run'), t('All runs'), run ?? '', runOptions, showRun)}
      {filter(t('Workspace'), t('All workspaces'), workspace, folders, (workspace) => set({ workspace }))}
      {filter(t('Workflow'), t('All workflows'), workflow, named(choices?.workflows), (workflow) => set({ workflow }))}
      {filter(t('Role'), t('All roles'), role, named(choices?.roles), (role) => set({ role }))}
      {(run || workspace || workflow || role) && (
        <Button size="sm" variant="ghost" onClick={clearFilters}>
          {t('Clear filters')}
        </Button>
      )}
    </div>
  )
}
