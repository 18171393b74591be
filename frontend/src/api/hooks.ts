import { useQuery } from '@tanstack/react-query'
import * as Inbox from '../../wailsjs/go/service/Inbox'
import * as Providers from '../../wailsjs/go/service/Providers'
import * as Roles from '../../wailsjs/go/service/Roles'
import * as Schedules from '../../wailsjs/go/service/Schedules'
import * as Secrets from '../../wailsjs/go/service/Secrets'
import * as Settings from '../../wailsjs/go/service/Settings'
import * as Workflows from '../../wailsjs/go/service/Workflows'

/** Events keep these lists fresh, so that any number of components can use one without a call each. */
function useList<T>(topic: string, list: () => Promise<T[] | null>, topics?: string[]) {
  return useQuery({
    queryKey: [topic],
    queryFn: async () => (await list()) ?? [],
    staleTime: Infinity,
    meta: { topics },
  })
}

export const useRoles = () => useList('roles', Roles.List, ['workflows'])
export const useProviders = () => useList('providers', Providers.List, ['roles', 'workflows', 'settings'])
export const useSecrets = () => useList('secrets', Secrets.List, ['workflows'])
export const useWorkflows = () => useList('workflows', Workflows.List, ['runs'])
export const useInbox = () => useList('inbox', Inbox.List)

export const usePreferences = () =>
  useQuery({ queryKey: ['settings'], queryFn: Settings.Get, staleTime: Infinity, meta: { topics: ['providers'] } })

/** A server that dies says nothing, so this is also asked again now and then. */
export const useBackground = () =>
  useQuery({
    queryKey: ['serving'],
    queryFn: Schedules.Background,
    refetchInterval: 10_000,
    meta: { topics: ['providers'] },
  })

export const useEfforts = () =>
  useQuery({ queryKey: ['efforts'], queryFn: Roles.Efforts, staleTime: Infinity }).data ?? []
