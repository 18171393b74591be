import { useMutation } from '@tanstack/react-query'
import { useState } from 'react'
import { Board, type service } from '@/api'
import { t } from '@/i18n'
import { WorkspaceField } from '@/start/WorkspaceField'
import { Dialog, errorAt, Field, Input, Refusal, RolePicker, Textarea } from '@/ui'
import { type Card, show } from './actions'
import { clearFilters, useFilters } from './Filters'

/** Edits `card`, or adds one in `state`. */
export function CardEditor({ card, state = '' }: { card?: Card; state?: string }) {
  const [form, setForm] = useState((): service.CardForm => {
    const {
      title = '',
      instructions,
      criteria,
      reviewer,
      role,
      workspace,
    }: Partial<Card> = card ?? useFilters.getState()
    return { title, instructions, criteria, reviewer, role, workspace }
  })
  const set = (patch: Partial<service.CardForm>) => setForm({ ...form, ...patch })
  const { mutate, isPending, error } = useMutation({
    async mutationFn() {
      if (card) return Board.Edit(card.id, form)
      await Board.Add(form, state)
      // A filter must not hide what was just added.
      const { role, workspace } = useFilters.getState()
      clearFilters()
      useFilters.setState({
        role: role === form.role ? role : '',
        workspace: workspace === form.workspace ? workspace : '',
      })
    },
    onSuccess: () => show(),
  })
  return (
    <Dialog
      title={card ? t('Edit the card') : t('New card')}
      onClose={() => show()}
      onSubmit={() => mutate()}
      submit={{ label: card ? t('Save') : t('Add the card'), busy: isPending }}
    >
      <Field label={t('Title')} error={errorAt(error, 'title')}>
        <Input autoFocus value={form.title} onChange={({ target }) => set({ title: target.value })} />
      </Field>
      <Field label={t('Instructions')} error={errorAt(error, 'instructions')}>
        <Textarea
          placeholder={t('What should be done?')}
          value={form.instructions ?? ''}
          onChange={({ target }) => set({ instructions: target.value })}
        />
      </Field>
      <Field label={t('Criteria')} hint={t('One on each line. The reviewer holds the work to them.')}>
        <Textarea
          rows={3}
          value={form.criteria?.join('\n') ?? ''}
          onChange={({ target }) => set({ criteria: target.value.split('\n') })}
        />
      </Field>
      <div className="grid grid-cols-2 gap-3">
        <Field label={t('Role')} error={errorAt(error, 'role')}>
          <RolePicker emptyLabel={t('Choose later')} value={form.role} onChange={(role) => set({ role })} />
        </Field>
        <Field label={t('Reviewer')} error={errorAt(error, 'reviewer')}>
          <RolePicker emptyLabel={t('No reviewer')} value={form.reviewer} onChange={(reviewer) => set({ reviewer })} />
        </Field>
      </div>
      <WorkspaceField
        folder={form.workspace ?? ''}
        hint={t('The folder that the role works in.')}
        error={errorAt(error, 'workspace')}
        onChange={(workspace) => set({ workspace })}
      />
      <Refusal error={error} fields={['title', 'instructions', 'role', 'reviewer', 'workspace']} />
    </Dialog>
  )
}
