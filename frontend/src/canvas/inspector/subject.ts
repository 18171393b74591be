import { createContext, use } from 'react'
import { queryClient, Workflows } from '@/api'
import { problemText } from '@/start/problemText'
import type { Scope } from '../code/suggest'
import { useEditor, useProblems } from '../editing/context'
import type { Node } from '../graph/types'

/** The node in the inspector. With none, it shows the workflow. */
export const SubjectContext = createContext<Node | undefined>(undefined)

/** The node in the inspector, and the way to change its fields. */
export function useNode(): [Node, (patch: Partial<Node>, json?: keyof Node) => void] {
  const editor = useEditor()
  const node = use(SubjectContext)
  if (!node) throw new Error('A node’s field is drawn outside its inspector.')
  return [node, (patch, json) => editor.patch(node.id, patch, json)]
}

/** Gives what is wrong at or under any of some fields, spelled as a file does: "review.role", "checks". */
export function useErrorAt(): (...fields: string[]) => string | undefined {
  const problems = useProblems(use(SubjectContext)?.id ?? '')
  return (...fields) => {
    const found = problems.filter(({ field }) => fields.some((wanted) => `${field}.`.startsWith(`${wanted}.`)))
    return found.map(problemText).join(' ') || undefined
  }
}

/** Fetches what the node's expressions saw in the last run, when a completion first needs it. */
export function useScope(): () => Promise<Scope> {
  const editor = useEditor()
  const node = use(SubjectContext)
  return async () => {
    if (!node) return {}
    const samples = queryClient.fetchQuery({
      queryKey: ['runs', 'samples', editor.id, node.id, node.dependsOn],
      // Go reads the node's ancestors from the stored document.
      queryFn: () => editor.autosave.flush().then(() => Workflows.Samples(editor.id, node.id)),
      staleTime: 5000,
    })
    return samples.then(
      ({ scope }) => scope ?? {},
      () => ({}),
    )
  }
}
