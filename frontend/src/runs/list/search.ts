import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { create } from 'zustand'
import { Runs, type service } from '@/api'
import { navigate } from '@/router'
import { inOwnZone } from '../parts/PeriodPicker'

/** `started` is a trigger, or `real` for anything but a trial. */
const everything = { text: '', workflowId: '', status: '', started: '', period: {} as service.Period }
type Filter = typeof everything

/** Outlives the page, so that it is still set on the way back from a run. */
export const useFilter = create(() => everything)
export const clearFilter = () => useFilter.setState(everything)

export const isFiltered = ({ period, ...rest }: Filter) =>
  [...Object.values(rest), ...Object.values(period)].some(Boolean)

export function showRuns(filter: Partial<Filter>): void {
  useFilter.setState({ ...everything, ...filter })
  navigate({ page: 'runs' })
}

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
