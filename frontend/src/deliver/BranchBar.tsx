import { FileDiff, GitBranch } from 'lucide-react'
import { useState } from 'react'
import { type Action, asButton, useOffer } from '@/actions'
import type { service } from '@/api'
import { plural, t } from '@/i18n'
import { LineCounts } from '@/steps/Diff'
import { isLive, useSnapshot } from '@/steps/queries'
import { Badge, Button, Notice } from '@/ui'
import { atWork, standingOf, useBranch } from './branch'
import { ReviewDialog } from './ReviewDialog'

function ReviewButton({ undecided, onOpen }: { undecided: boolean; onOpen: () => void }) {
  const review: Action = {
    label: undecided ? t('Review the changes') : t('See the changes'),
    icon: FileDiff,
    keys: ['D'],
    menu: 'run',
    keywords: 'diff merge',
    run: onOpen,
  }
  useOffer(t('This run'), () => ({ review }))
  const { label, ...button } = asButton(review)
  return (
    <Button size="sm" variant={undecided ? 'primary' : 'secondary'} {...button}>
      {label}
    </Button>
  )
}

/** Where the work of a run with a branch of its own stands, and the way to its diff. */
export function BranchBar({ run }: { run: service.RunDetail }) {
  const isolated = Boolean(useSnapshot(run.id).data?.document?.isolation)
  const live = isLive(run.status)
  const { data, error } = useBranch(run, isolated && !live)
  const [open, setOpen] = useState(false)
  if (!isolated || error?.code === 'not-found') return null
  if (error && !open) {
    return (
      <Notice tone="danger" className="shrink-0 rounded-none border-b px-6">
        {error.message}
      </Notice>
    )
  }
  const branch = live ? undefined : data
  const { tone, label, meaning } = branch ? standingOf(branch) : atWork()
  const changes = branch ? [...branch.changes, ...branch.unmerged.flatMap((work) => work.changes)] : []
  const sum = (lines: 'added' | 'removed') => changes.reduce((total, file) => total + file[lines], 0)
  const undecided = branch?.actions.includes('keep')
  return (
    <section aria-label={t('Branch')} className="flex h-11 shrink-0 items-center gap-3 border-b bg-surface pr-3 pl-6">
      <Badge tone={tone} icon={GitBranch}>
        {label}
      </Badge>
      <p title={meaning} className="min-w-0 flex-1 truncate text-muted">
        {meaning}
      </p>
      {changes.length > 0 && (
        <>
          <span className="text-xs text-muted">{plural(changes.length, '{{count}} file', '{{count}} files')}</span>
          <LineCounts added={sum('added')} removed={sum('removed')} />
        </>
      )}
      {(live || changes.length > 0 || Boolean(branch?.actions.length)) && (
        <ReviewButton undecided={Boolean(undecided)} onOpen={() => setOpen(true)} />
      )}
      {open && <ReviewDialog run={run} onClose={() => setOpen(false)} />}
    </section>
  )
}
