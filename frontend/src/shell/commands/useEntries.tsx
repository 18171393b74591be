import { useQuery } from '@tanstack/react-query'
import { Drama, History, Play, Workflow } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Action } from '@/actions/action'
import { offered } from '@/actions/offers'
import { useOpened } from '@/actions/overview'
import { Runs, useRoles, useWorkflows } from '@/api'
import { roleLabel, t } from '@/i18n'
import { settingsSections } from '@/places/pages'
import { runName } from '@/steps/titles'
import { Badge, RelativeTime, StatusBadge, statusLook } from '@/ui'
import { goTo } from './global'
import { found } from './search'

/** A row of the palette. */
export type Entry = Action & { id: string; title: string; detail?: ReactNode }

const RECENT_RUNS = 50
const MOST = { unasked: 4, found: 8, toRun: 50 }

/** The actions on offer and what the library holds, as far as they match. */
export function useEntries(search: string, toRun: boolean): Entry[] {
  const workflows = useWorkflows().data ?? []
  const roles = useRoles().data ?? []
  const runs = useQuery({ queryKey: ['runs', 'recent'], queryFn: () => Runs.List({ limit: RECENT_RUNS }) }).data ?? []

  const toWorkflows = workflows.map(({ id, name, description }): Entry => ({
    id: `workflow ${id}`,
    title: t('Workflows'),
    label: name,
    icon: toRun ? Play : Workflow,
    keywords: description,
    detail: description,
    run: toRun ? () => useOpened.setState({ toRun: id }) : goTo({ page: 'workflows', name }),
  }))
  if (toRun) return found(toWorkflows, search).slice(0, MOST.toRun)

  const toRuns = runs.map((run): Entry => ({
    id: `run ${run.id}`,
    title: t('Recent runs'),
    label: runName(run),
    icon: History,
    keywords: `${run.id} ${statusLook(run.status).label}`,
    detail: (
      <span className="flex items-center gap-2">
        {run.via === 'trial' && <Badge>{t('Trial')}</Badge>}
        <StatusBadge status={run.status} />
        <RelativeTime time={run.startedAt} />
      </span>
    ),
    run: goTo({ page: 'runs', id: run.id }),
  }))
  const toRoles = roles.map(({ name }): Entry => ({
    id: `role ${name}`,
    title: t('Roles'),
    label: roleLabel(name),
    keywords: name,
    icon: Drama,
    run: goTo({ page: 'roles', name }),
  }))
  const toSettings = settingsSections().map(({ id, label, icon, holds }): Entry => ({
    id: `settings ${id}`,
    title: t('Settings'),
    label,
    icon,
    keywords: holds,
    detail: holds,
    run: goTo({ page: 'settings', section: id }),
  }))

  const actions = offered().filter(({ keysOnly }) => !keysOnly)
  const few = (entries: Entry[]) => found(entries, search).slice(0, search.trim() ? MOST.found : MOST.unasked)
  const everywhere = [t('General'), t('Go to')]
  const ofPage = actions.filter(({ title }) => !everywhere.includes(title))
  const general = actions.filter(({ title }) => everywhere.includes(title))
  const onlyFound = search.trim() ? [...few(toRoles), ...toSettings] : []
  return found([...ofPage, ...few(toWorkflows), ...few(toRuns), ...general, ...onlyFound], search)
}
