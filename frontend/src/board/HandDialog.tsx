import { useMutation } from '@tanstack/react-query'
import { Play } from 'lucide-react'
import { useState } from 'react'
import { Board, useRoles } from '@/api'
import { roleLabel, t } from '@/i18n'
import { toolPresets, usualPreset } from '@/roles/presets'
import { navigate } from '@/router'
import { Unconfined } from '@/start/Consent'
import { Problems } from '@/start/Problems'
import { WorkspaceField } from '@/start/WorkspaceField'
import { Dialog, errorAt, Field, Refusal, RolePicker, toast } from '@/ui'
import { type Card, show } from './actions'

export function HandDialog({ card }: { card: Card }) {
  const [role, setRole] = useState(card.role ?? '')
  const [workspace, setWorkspace] = useState(card.workspace ?? '')
  const [accepted, setAccepted] = useState(false)
  const tools = useRoles().data?.find(({ name }) => name === role)?.tools || usualPreset
  const { mutate, isPending, error, reset } = useMutation({
    mutationFn: () => Board.Hand(card.id, role, workspace, accepted),
    onSuccess(id) {
      show()
      toast(t('{{role}} has started on it.', { role: roleLabel(role) }), {
        label: t('Open the run'),
        onSelect: () => navigate({ page: 'runs', id, step: 'task' }),
      })
    },
  })
  const problems = error?.problems ?? []
  const unconfined = problems.find(({ fix }) => fix === 'consent')
  return (
    <Dialog
      title={t('Hand “{{title}}” to a role', { title: card.title })}
      description={card.reviewer && t('The work is reviewed by {{reviewer}}.', { reviewer: roleLabel(card.reviewer) })}
      onClose={() => show()}
      onSubmit={() => mutate()}
      submit={{ label: t('Start'), icon: Play, busy: isPending }}
    >
      <Field
        label={t('Role')}
        error={errorAt(error, 'role')}
        hint={role && toolPresets().find(({ value }) => value === tools)?.hint}
      >
        <RolePicker
          emptyLabel={null}
          value={role}
          onChange={(role) => {
            setRole(role)
            reset()
          }}
        />
      </Field>
      <WorkspaceField
        folder={workspace}
        hint={t('The folder that the role works in.')}
        error={errorAt(error, 'workspace')}
        onChange={setWorkspace}
      />
      {unconfined ? (
        <Unconfined reason={unconfined.message} accepted={accepted} onChange={setAccepted} />
      ) : problems.some(({ fix }) => fix) ? (
        <Problems
          problems={problems.flatMap(({ fix, message }) => (fix ? { fix, message } : []))}
          workflow=""
          onLeave={() => show()}
        />
      ) : (
        <Refusal error={error} fields={['role', 'workspace']} />
      )}
    </Dialog>
  )
}
