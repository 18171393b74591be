import { useState } from 'react'
import type { service } from '@/api'
import { t } from '@/i18n'
import { navigate } from '@/router'
import { Elapsed } from '@/steps/figures'
import { Badge, Dialog, formatCost, formatDateTime, Refusal, SearchInput, StatusBadge } from '@/ui'
import { useFound, useListed } from '../list/search'

/** Offers the newest other runs of the same workflow. */
export function ChooseRun({ run, onClose }: { run: service.RunSummary; onClose: () => void }) {
  const [text, setText] = useState('')
  const found = useFound({ text, workflowId: run.workflowId })
  const listed = useListed(found.data?.slice(0, 50) ?? [])
  const others = listed.data?.filter(({ id }) => id !== run.id) ?? []
  const compare = (other: service.RunSummary) => {
    const [older, newer] = Date.parse(other.startedAt) < Date.parse(run.startedAt) ? [other, run] : [run, other]
    navigate({ page: 'runs', id: newer.id, against: older.id })
  }
  return (
    <Dialog title={t('Compare with another run')} onClose={onClose}>
      <SearchInput label={t('Search runs')} value={text} onChange={setText} />
      <Refusal error={found.error ?? listed.error} />
      <ul className="h-72 overflow-y-auto">
        {others.map((other) => (
          <li key={other.id}>
            <button
              type="button"
              className="flex h-9 w-full items-center gap-2 rounded-md px-2 text-left -outline-offset-2 hover:bg-hover"
              onClick={() => compare(other)}
            >
              <StatusBadge iconOnly status={other.status} />
              <span className="shrink-0">{formatDateTime(other.startedAt)}</span>
              {other.via === 'trial' && <Badge>{t('Trial')}</Badge>}
              <span className="flex-1 truncate text-muted">{other.title || (!run.workflowId && other.workflow)}</span>
              <span className="flex gap-3 text-xs text-muted tabular-nums">
                <span>
                  <Elapsed of={other} />
                </span>
                {other.usage.calls > 0 && other.costUsd != null && formatCost(other.costUsd)}
              </span>
            </button>
          </li>
        ))}
        {found.data && !listed.isFetching && others.length === 0 && (
          <li className="p-2 text-muted">{text ? t('No run matches') : t('This workflow has no other run yet.')}</li>
        )}
      </ul>
    </Dialog>
  )
}
