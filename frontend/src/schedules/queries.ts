import { useQuery } from '@tanstack/react-query'
import { Schedules, type service } from '@/api'

export type Schedule = service.Schedule

/** One workflow's schedules and webhooks or, with no id, everyone's. */
export const useSchedules = (workflowId = '') =>
  useQuery({
    queryKey: ['schedules', workflowId],
    queryFn: () => Schedules.List(workflowId),
    gcTime: 0,
    meta: { topics: ['runs', 'workflows', 'roles', 'settings'] },
  })
