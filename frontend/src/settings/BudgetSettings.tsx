import { useMutation } from '@tanstack/react-query'
import { useState } from 'react'
import { queryClient, type service, Settings, usePreferences, type workflow } from '@/api'
import { t } from '@/i18n'
import { Button, errorAt, Field, Input, Loaded, NumberInput, Refusal } from '@/ui'
import { FormCard, Section } from './parts'

export function BudgetSettings() {
  return (
    <Section
      title={t('Budget')}
      hint={t('A run stops before it passes one of these, unless its workflow sets limits of its own.')}
    >
      <Loaded query={usePreferences()}>{(preferences) => <BudgetForm preferences={preferences} />}</Loaded>
    </Section>
  )
}

function BudgetForm({ preferences }: { preferences: service.Preferences }) {
  const [draft, setDraft] = useState<workflow.Limits>()
  const budget = draft ?? preferences.budget
  const save = useMutation({
    mutationFn: () => Settings.Save({ ...preferences, budget }),
    async onSuccess() {
      await queryClient.invalidateQueries({ queryKey: ['settings'], exact: true })
      setDraft(undefined)
    },
  })
  const set = (part: workflow.Limits) => {
    setDraft({ ...budget, ...part })
    save.reset()
  }
  const count = (field: 'tokens' | 'costUsd' | 'calls' | 'rework', label: string, hint: string) => (
    <Field label={label} hint={hint} error={errorAt(save.error, field)}>
      <NumberInput
        decimal={field === 'costUsd'}
        placeholder={t('Troupe’s default')}
        value={budget[field]}
        onChange={(value) => set({ [field]: value })}
      />
    </Field>
  )
  return (
    <FormCard
      onSubmit={save.mutate}
      note={save.isSuccess && t('Saved.')}
      buttons={
        <Button type="submit" variant="primary" disabled={!draft} busy={save.isPending}>
          {t('Save')}
        </Button>
      }
    >
      <div className="grid grid-cols-2 gap-4">
        {count('costUsd', t('US dollars'), t('Over the calls whose price is known.'))}
        {count('tokens', t('Tokens'), t('Input, cache writes and output. Cache hits do not count.'))}
        {count('calls', t('Model calls'), t('Reviewers’ calls count too.'))}
        <Field
          label={t('Working time')}
          hint={t('Such as 45m or 8h. Waiting for you does not count.')}
          error={errorAt(save.error, 'time')}
        >
          <Input
            placeholder={t('Troupe’s default')}
            value={budget.time ?? ''}
            onChange={({ target }) => set({ time: target.value.trim() || undefined })}
          />
        </Field>
        {count('rework', t('Reworks'), t('How often work can be sent back before you are asked.'))}
      </div>
      <Refusal error={save.error} fields={['costUsd', 'tokens', 'calls', 'time', 'rework']} />
    </FormCard>
  )
}
