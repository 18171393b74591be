import { useQuery } from '@tanstack/react-query'
import { useLanguage } from '@/i18n'
import { verdictOf } from '@/steps/looks'
import { graphSteps } from '@/steps/queries'
import { GateRow } from '../board/CardRows'
import type { Node } from '../graph/types'
import { useTrials } from './state'

/** A card's gate, with its verdict on the try that is under way or else on the output, unless that is stale. */
export function TrialGate({ node }: { node: Node }) {
  useLanguage()
  const live = useTrials(({ cards }) => cards.get(node.id))
  const { origin = '', path = '', stale } = useTrials(({ outputs }) => outputs.get(node.id)) ?? {}
  const { data: last } = useQuery({
    ...graphSteps(origin, path.split('/').slice(0, -1).join('/')),
    enabled: origin !== '' && !stale,
    select: ({ cards }) => cards.find((card) => card.path === path),
  })
  const card = live ?? (stale ? undefined : last)
  return <GateRow node={node} verdict={card && verdictOf(card)} />
}
