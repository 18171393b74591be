import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { Runs } from '@/api'
import type { Filter } from '@/places/runs'
import { inOwnZone } from './PeriodPicker'

/** The numbers of all the runs that match. */
export function useFound(filter: Partial<Filter>) {
  const { started, period = {}, ...rest } = filter
  const trigger = started === 'real' ? { noTrials: true } : { trigger: started }
  return useQuery({
    queryKey: ['runs', 'found', filter],
    queryFn: () => Runs.Find({ ...rest, ...trigger, period: inOwnZone(period) }),
    placeholderData: keepPreviousData,
    gcTime: 0,
  })
}

export const useListed = (numbers: number[]) =>
  useQuery({
    queryKey: ['runs', 'listed', numbers],
    queryFn: () => Runs.Listed(numbers),
    placeholderData: keepPreviousData,
    gcTime: 0,
  })
