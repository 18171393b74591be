import { create } from 'zustand'
import type { service } from '@/api'
import { navigate } from '@/router'
import { useSnapshot } from '@/steps/queries'

export interface Draft {
  request: string
  tier: string
  /** Until a person picks these, they are what Go remembers. */
  folder?: string
  choice?: string
}

export const blank: Draft = { request: '', tier: 'auto' }

/** What is in the box. It outlives the page, so that a look elsewhere does not lose what was typed. */
export const useDraft = create(() => blank)

/** A delivery with no stored workflow is run again by putting its request back in the box. */
export function useDeliverAgain({ id, workflowId, workspace, inputs }: service.RunDetail) {
  const isolated = useSnapshot(id).data?.document?.isolation
  const { request, tier = blank.tier } = inputs ?? {}
  if (workflowId || !isolated || typeof request !== 'string') return undefined
  return () => {
    useDraft.setState({ request, tier: String(tier), folder: workspace }, true)
    navigate({ page: 'workflows' })
  }
}
