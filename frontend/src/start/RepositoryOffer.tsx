import { useMutation, useQuery } from '@tanstack/react-query'
import { Branches } from '@/api'
import { said, t } from '@/i18n'
import { Button, Notice, Refusal } from '@/ui'

const typingPause = 300

/** Why no branch can be cut in a folder; empty if one can. A folder that is not there is left for starting to refuse. */
function useOffer(folder: string) {
  return useQuery({
    queryKey: ['repository offer', folder],
    async queryFn({ signal }) {
      // The folders on the way to one that is being typed are not worth an offer.
      await new Promise((resolve) => setTimeout(resolve, typingPause))
      signal.throwIfAborted()
      return Branches.Offer(folder)
    },
    enabled: folder !== '',
    gcTime: 0,
    refetchOnWindowFocus: true,
  })
}

/** Offers to make a folder a repository with a first commit, if it is not one. */
export function RepositoryOffer({ folder, onMade }: { folder: string; onMade: () => void }) {
  const { data: offer, refetch } = useOffer(folder)
  const make = useMutation({ mutationFn: Branches.MakeRepository, onSuccess: () => refetch().then(onMade) })
  if (!offer) return null
  const action = (
    <Button size="sm" busy={make.isPending} onClick={() => make.mutate(folder)}>
      {t('Make the first commit')}
    </Button>
  )
  return (
    <>
      <Notice tone="warn" action={action}>
        {said(offer)}
      </Notice>
      {make.variables === folder && <Refusal error={make.error} />}
    </>
  )
}
