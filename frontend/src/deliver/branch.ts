import { useQuery } from '@tanstack/react-query'
import { Branches, type service } from '@/api'
import { t } from '@/i18n'
import { formatList, lastName, type Tone } from '@/ui'

/** The person's checkout moves without any event, so each view asks afresh. */
export const useBranch = ({ id, status }: service.RunSummary, enabled = true) =>
  useQuery({
    queryKey: ['branch', id, status],
    queryFn: () => Branches.Get(id),
    meta: { topics: status === 'running' ? [] : [`run:${id}`] },
    enabled,
    gcTime: 0,
    refetchOnWindowFocus: true,
  })

export interface Standing {
  tone: Tone
  label: string
  meaning: string
}

export const atWork = (): Standing => ({
  tone: 'neutral',
  label: t('On its own branch'),
  meaning: t('Your checkout is left alone until you merge.'),
})

export function standingOf({ state, name, sha, unmerged, repository: folder }: service.Branch): Standing {
  const branches = [name, ...unmerged.map(({ branch }) => branch)].filter(Boolean)
  const words = {
    name: state === 'kept' ? formatList(branches) : name,
    sha: sha.slice(0, 10),
    repository: lastName(folder),
  }
  switch (state) {
    case 'committed':
      return {
        tone: 'accent',
        label: t('Ready to merge'),
        meaning: t('One commit on {{name}}, in {{repository}}.', words),
      }
    case 'uncommitted':
      return { tone: 'warn', label: t('Not committed'), meaning: t('The run ended with work that is in no commit.') }
    case 'kept':
      return { tone: 'ok', label: t('Kept'), meaning: t('The work is on {{name}}, in {{repository}}.', words) }
    case 'merged':
      return { tone: 'ok', label: t('Merged'), meaning: t('Commit {{sha}} is in {{repository}}.', words) }
    case 'discarded':
      return { tone: 'neutral', label: t('Discarded'), meaning: t('The work has been deleted.') }
    case 'empty':
      return {
        tone: 'neutral',
        label: t('No changes'),
        meaning: t('The run changed no file in {{repository}}.', words),
      }
    default:
      return atWork()
  }
}
