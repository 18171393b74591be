import { useMutation } from '@tanstack/react-query'
import { GitBranch, GitMerge, type LucideIcon, Trash2 } from 'lucide-react'
import { useId } from 'react'
import { Branches, queryClient, type service } from '@/api'
import { t } from '@/i18n'
import { Button, confirm, Refusal } from '@/ui'

interface Decision {
  action: string
  icon: LucideIcon
  label: string
  /** What it will do. */
  effect: string
  act: (run: string) => Promise<service.Branch>
}

function decisionsOn({ state, into, actions, unmerged }: service.Branch): Decision[] {
  const taken = state === 'kept' || state === 'merged'
  const all: Decision[] = [
    {
      action: 'merge',
      icon: GitMerge,
      label: into ? t('Merge into {{into}}', { into }) : t('Merge'),
      effect: t('Updates your checkout, unless that would conflict or overwrite your uncommitted work.'),
      act: Branches.Merge,
    },
    {
      action: 'keep',
      icon: GitBranch,
      label: taken ? t('Keep the unfinished work') : t('Keep the branch'),
      effect: unmerged.some(({ folder }) => folder)
        ? t('Commits all that is shown, with a branch for each unfinished step. Your checkout stays as it is.')
        : state === 'committed'
          ? t('Leaves it in the repository, to push or merge later. Your checkout stays as it is.')
          : t('Commits the changes shown on a branch, marked as unfinished. Your checkout stays as it is.'),
      act: Branches.Keep,
    },
    {
      action: 'discard',
      icon: Trash2,
      label: taken ? t('Discard the worktrees') : t('Discard'),
      effect: taken
        ? t('Deletes the worktrees, with the work in them. The commit stays.')
        : t('Deletes the branch and all its work. The run can then not be continued.'),
      act: Branches.Discard,
    },
  ]
  return all.filter(({ action }) => actions.includes(action))
}

interface Props {
  run: service.RunSummary
  branch: service.Branch
  onDone: () => void
}

export function Decisions({ run, branch, onDone }: Props) {
  const id = useId()
  const decide = useMutation({
    mutationFn: ({ act }: Decision) => act(run.id),
    onSuccess(next) {
      queryClient.setQueryData(['branch', run.id, run.status], next)
      onDone()
    },
  })
  const choose = async (decision: Decision) => {
    const question = { title: t('Discard this work?'), message: decision.effect, action: t('Discard'), danger: true }
    if (decision.action !== 'discard' || (await confirm(question))) decide.mutate(decision)
  }
  return (
    <div className="flex min-w-0 flex-1 flex-col gap-3 py-1">
      <Refusal error={decide.error} />
      <div className="grid grid-cols-3 gap-6">
        {decisionsOn(branch).map((decision) => (
          <div key={decision.action} className="flex flex-col items-start gap-1.5">
            <Button
              icon={decision.icon}
              variant={decision.action === 'merge' ? 'primary' : 'secondary'}
              className="max-w-full"
              aria-describedby={id + decision.action}
              busy={decide.isPending && decide.variables.action === decision.action}
              disabled={decide.isPending}
              onClick={() => choose(decision)}
            >
              <span className="truncate">{decision.label}</span>
            </Button>
            <p id={id + decision.action} className="text-xs text-muted">
              {decision.effect}
            </p>
          </div>
        ))}
      </div>
    </div>
  )
}
