import { create } from 'zustand'
import type { schedule } from '@/api'
import { navigate } from '@/router'

/** `started` is a trigger, or `real` for anything but a trial. */
const everything = { text: '', workflowId: '', status: '', started: '', period: {} as schedule.Period }
export type Filter = typeof everything

/** Outlives the page, so that it is still set on the way back from a run. */
export const useFilter = create(() => everything)
export const clearFilter = () => useFilter.setState(everything)

export const isFiltered = ({ period, ...rest }: Filter) =>
  [...Object.values(rest), ...Object.values(period)].some(Boolean)

export function showRuns(filter: Partial<Filter>): void {
  useFilter.setState({ ...everything, ...filter })
  navigate({ page: 'runs' })
}
