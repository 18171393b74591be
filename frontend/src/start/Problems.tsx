import type { workflow } from '@/api'
import { openInEditor } from '@/places/editor'
import { groupBy, Notice } from '@/ui'
import { FixButton } from './FixButton'
import { problemText } from './problemText'

interface Props {
  problems: workflow.Problem[]
  /** The name of a stored workflow, to edit it by. */
  workflow?: string
  /** Called when a fix is on another page. */
  onLeave: () => void
}

/** What keeps a run from starting, each with the way to mend it. One cause is listed once, however many nodes it stops. */
export function Problems({ problems, workflow, onLeave }: Props) {
  const causes = groupBy(problems, ({ message }) => message)
  return (
    causes.size > 0 && (
      <div className="flex flex-col gap-2">
        {[...causes].map(([message, same]) => {
          const first = same[0]!
          const action = (
            <FixButton
              problem={first}
              onLeave={onLeave}
              onEdit={workflow ? () => openInEditor(workflow, first.node) : undefined}
            />
          )
          return (
            <Notice key={message} tone="danger" action={action}>
              <p>{problemText(first)}</p>
              <p className="truncate font-mono text-xs text-muted">
                {same.flatMap(({ node }) => node ?? []).join(', ')}
              </p>
            </Notice>
          )
        })}
      </div>
    )
  )
}
