import { useMutation, useQuery } from '@tanstack/react-query'
import { Play } from 'lucide-react'
import { useState } from 'react'
import { Deliver, Runs } from '@/api'
import { t } from '@/i18n'
import { navigate } from '@/router'
import { Consent, needsConsent, Unconfined } from '@/start/Consent'
import { Problems } from '@/start/Problems'
import { RepositoryOffer } from '@/start/RepositoryOffer'
import { Button, cn, Field, Notice, Refusal, Textarea } from '@/ui'
import { RepositoryChoice, TierChoice, WorkerChoice } from './choices'
import { blank, type Draft, useDraft } from './draft'

const useOptions = (folder: string) =>
  useQuery({
    queryKey: ['deliver', folder],
    queryFn: () => Deliver.Options(folder),
    meta: { topics: ['workflows', 'roles'] },
    gcTime: 0,
  })

/** Takes a requirement and a repository, starts the run and opens it. */
export function DeliverBox({ className }: { className?: string }) {
  const draft = useDraft()
  const latest = useOptions('').data
  const here = useOptions(draft.folder ?? '')
  const folder = here.data?.folder ?? draft.folder ?? ''
  const choices = latest?.choices ?? []
  const chosen = choices.find(({ id }) => id === (draft.choice ?? here.data?.chosen)) ?? choices[0]
  const preflight = useQuery({
    queryKey: ['workflows', chosen?.id, 'consent'],
    queryFn: () => Runs.Preflight(chosen?.id ?? ''),
    enabled: chosen?.kind === 'workflow',
    gcTime: 0,
  }).data
  const [accept, setAccept] = useState(false)
  const start = useMutation({
    mutationFn: () =>
      Deliver.Start({
        request: draft.request,
        folder,
        choice: chosen?.id,
        tier: chosen?.tiers ? draft.tier : '',
        accept,
      }),
    onSuccess(id) {
      useDraft.setState(blank, true)
      navigate({ page: 'runs', id })
    },
  })
  const change = (patch: Partial<Draft>) => {
    useDraft.setState(patch)
    if (start.isError) start.reset()
    setAccept(false)
  }

  const refused = start.error?.problems ?? []
  const unconfined = refused.find(({ fix }) => fix === 'consent')
  const asksConsent = preflight && needsConsent(preflight)
  const blocked =
    (!draft.request.trim() && t('Say what you want built or changed.')) ||
    (!folder && t('Choose a repository.')) ||
    ((asksConsent || unconfined) && !accept && t('Tick the box to allow it.')) ||
    here.error?.message ||
    here.isPending
  return (
    <form
      aria-label={t('Deliver a change')}
      className={cn('flex shrink-0 flex-col gap-2', className)}
      onSubmit={(event) => {
        event.preventDefault()
        if (!blocked && !start.isPending) start.mutate()
      }}
    >
      <Field label={t('Deliver a change to a git repository')}>
        <Textarea
          rows={Math.min(Math.max(draft.request.split('\n').length, 2), 10)}
          placeholder={t(
            'Say what to build or fix. The work is done on a branch of its own, and you decide whether to merge it.',
          )}
          value={draft.request}
          onChange={({ target }) => useDraft.setState({ request: target.value })}
          onKeyDown={({ key, ctrlKey, metaKey, currentTarget }) => {
            if (key === 'Enter' && (ctrlKey || metaKey)) currentTarget.form?.requestSubmit()
          }}
        />
      </Field>
      <div className="flex flex-wrap gap-2">
        <RepositoryChoice
          value={folder}
          recent={latest?.recent ?? []}
          onChange={(folder) => change({ folder, choice: undefined })}
        />
        <WorkerChoice value={chosen?.id ?? ''} choices={choices} onChange={(choice) => change({ choice })} />
        {chosen?.tiers && <TierChoice value={draft.tier} onChange={(tier) => change({ tier })} />}
        <Button
          type="submit"
          icon={Play}
          variant="primary"
          className="ml-auto"
          busy={start.isPending}
          disabled={blocked}
        >
          {t('Start')}
        </Button>
      </div>
      {/* The folder may have changed since it was picked, so a refusal has it looked at again. */}
      <RepositoryOffer key={start.failureCount} folder={folder} onMade={start.reset} />
      <Problems
        problems={refused.filter(({ fix }) => fix !== 'consent' && fix !== 'repository')}
        workflow={chosen?.kind === 'workflow' ? chosen.name : undefined}
        onLeave={start.reset}
      />
      {here.error ? (
        <Notice tone="danger">{here.error.message}</Notice>
      ) : (
        !refused.length && <Refusal error={start.error} />
      )}
      {asksConsent ? (
        <Consent preflight={preflight} accepted={accept} onChange={setAccept} />
      ) : (
        unconfined && <Unconfined reason={unconfined.message} accepted={accept} onChange={setAccept} />
      )}
    </form>
  )
}
