import { indexOf, titleOf } from '@/canvas/graph/nodes'
import { locate } from '@/canvas/watching/paths'
import { useSnapshot } from '@/steps/queries'
import { type Step, stepTitle } from '@/steps/titles'

/** Like `stepTitle`, for steps that may not have run. Those have a title only in the run's snapshot. */
export function useStepTitle(run: string): (step: Step) => string {
  const snapshot = useSnapshot(run).data
  return ({ path, title }) => {
    if (title || !snapshot?.document) return stepTitle({ path, title })
    const { sheet, id, team } = locate(snapshot, snapshot.document, path)
    const isTask = team !== undefined && team !== path
    const node = isTask ? undefined : indexOf(sheet.document.nodes).get(id)?.node
    return stepTitle({ path, title: node?.title && titleOf(node) })
  }
}
