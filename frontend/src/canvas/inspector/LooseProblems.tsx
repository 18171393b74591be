import { FixButton } from '@/start/FixButton'
import { problemText } from '@/start/problemText'
import { Notice } from '@/ui'
import { useProblems } from '../editing/context'

/** The problems that no field can mend: those of `fields`, of none, and those mended on another page. */
export function LooseProblems({ node, fields }: { node: string; fields: string[] }) {
  const loose = useProblems(node).filter(({ field, fix }) => fix || !field || fields.includes(field))
  return loose.map((problem, i) => (
    <Notice key={i} tone="danger" className="mx-4 mt-4">
      <p>{problemText(problem)}</p>
      <FixButton problem={problem} className="my-1" />
    </Notice>
  ))
}
