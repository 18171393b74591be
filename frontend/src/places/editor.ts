import { create } from 'zustand'
import { navigate } from '@/router'

export const useWanted = create<{ node?: string }>(() => ({}))

/** Goes to a workflow's editor, which may be open already, and selects a node there. */
export function openInEditor(workflow: string, node: string | undefined): void {
  useWanted.setState({ node })
  navigate({ page: 'workflows', name: workflow })
}
