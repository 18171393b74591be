import { useQuery } from '@tanstack/react-query'
import { ReactFlowProvider } from '@xyflow/react'
import { useId, useMemo, useState } from 'react'
import { Workflows } from '@/api'
import { t } from '@/i18n'
import { Diff } from '@/steps/Diff'
import { ErrorState, Loading } from '@/ui'
import { arrange } from '../graph/arrange'
import type { Document } from '../graph/types'
import { ChangeList } from './ChangeList'
import { compare } from './compare'
import { DiffCanvas } from './DiffCanvas'

interface Props {
  before: Document
  after: Document
}

/** The editor gives a file's nodes their places when it opens it. That is nobody's change. */
const placed = (document: Document) => ({ ...document, nodes: arrange(document.nodes) })

export function ChangesOnCanvas({ before, after }: Props) {
  const later = useMemo(() => placed(after), [after])
  const comparison = useMemo(() => compare(placed(before), later), [before, later])
  const [chosen, setChosen] = useState<string>()
  return (
    <div className="flex h-full">
      <ReactFlowProvider>
        <DiffCanvas comparison={comparison} after={later} chosen={chosen} onChoose={setChosen} />
      </ReactFlowProvider>
      <ChangeList comparison={comparison} chosen={chosen} onChoose={setChosen} />
    </div>
  )
}

/** It compares once, so it needs a new key for other documents. */
export function ChangesInText({ before, after }: Props) {
  const { data, error } = useQuery({
    queryKey: ['diff', useId()],
    queryFn: () => Workflows.Diff(placed(before), placed(after)),
    gcTime: 0,
  })
  if (error) return <ErrorState error={error} />
  if (data === undefined) return <Loading />
  return data ? <Diff patch={data} /> : <p className="p-4 text-faint">{t('The two are the same.')}</p>
}
