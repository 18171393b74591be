import { useMutation } from '@tanstack/react-query'
import { useState } from 'react'
import { type service, Teams } from '@/api'
import { t } from '@/i18n'
import { navigate } from '@/router'
import { Dialog, errorAt, Field, Input, Refusal, Select, Textarea } from '@/ui'
import { type Letter, recipientsOf } from './Mail'

interface Props {
  run: string
  path: string
  onClose: () => void
}

export function FollowUpDialog({ run, path, team, draft, onClose }: Props & { team: service.Team; draft: Letter }) {
  const [{ to, text }, setLetter] = useState(draft)
  const { mutate, isPending, error } = useMutation({
    mutationFn: () => Teams.FollowUp(run, path, to, text),
    onSuccess: (id) => navigate({ page: 'runs', id, step: path }),
  })
  return (
    <Dialog
      title={t('Follow up')}
      description={t(
        'Wakes the team, with all that it remembers, in a run that continues this one. What depends on the team runs again.',
      )}
      onClose={onClose}
      onSubmit={() => mutate()}
      submit={{ label: t('Wake the team'), busy: isPending }}
    >
      <Field label={t('To')}>
        <Select value={to} options={recipientsOf(team)} onChange={(to) => setLetter({ to, text })} />
      </Field>
      <Field label={t('Message')} error={errorAt(error, 'text')}>
        <Textarea autoFocus value={text} onChange={({ target }) => setLetter({ to, text: target.value })} />
      </Field>
      <Refusal error={error} fields={['text']} />
    </Dialog>
  )
}

export function SaveDialog({ run, path, usual, onClose }: Props & { usual: string }) {
  const [name, setName] = useState(usual)
  const { mutate, isPending, error } = useMutation({
    mutationFn: () => Teams.SaveAsWorkflow(run, path, name),
    onSuccess: ({ document }) => navigate({ page: 'workflows', name: document?.name }),
  })
  return (
    <Dialog
      title={t('Save as workflow')}
      description={t(
        'Each task becomes an agent on the canvas, so the same plan runs again without being thought out anew.',
      )}
      onClose={onClose}
      onSubmit={() => mutate()}
      submit={{ label: t('Save'), busy: isPending }}
    >
      <Field label={t('Name')} error={errorAt(error, 'name')}>
        <Input autoFocus value={name} onChange={({ target }) => setName(target.value)} />
      </Field>
      <Refusal error={error} fields={['name']} />
    </Dialog>
  )
}
