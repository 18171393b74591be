import type { ReactNode } from 'react'
import { type ApiError, useEfforts, type workflow } from '@/api'
import { t } from '@/i18n'
import { errorAt, Field, Input, ModelPicker, NumberInput, Select, Textarea } from '@/ui'
import { ColorPicker } from './ColorPicker'
import { RoleTools } from './RoleTools'

interface Props {
  value: workflow.Role
  onChange: (role: workflow.Role) => void
  /** A refusal, shown on the field that it names. */
  error?: Pick<ApiError, 'field' | 'message'> | null
}

/** The fields on which the form shows a refusal. */
export const markedFields = [
  'name',
  'color',
  'persona',
  'model',
  'fallback',
  'effort',
  'maxOutputTokens',
  'timeout',
  'extraTools',
]

/** Every field of a role. It saves nothing, and fits an inspector as well as a page. */
export function RoleForm({ value: role, onChange, error }: Props) {
  const efforts = useEfforts()
  const set = (change: Partial<workflow.Role>) => onChange({ ...role, ...change })
  return (
    <div className="@container flex flex-col gap-6">
      <div className="grid gap-4 @lg:grid-cols-2">
        <Field label={t('Name')} error={errorAt(error, 'name')}>
          <Input
            required
            autoFocus={!role.name}
            value={role.name}
            onChange={({ target }) => set({ name: target.value })}
          />
        </Field>
        <Field label={t('Colour')} error={errorAt(error, 'color')}>
          <ColorPicker value={role.color} onChange={(color) => set({ color })} />
        </Field>
        <Field label={t('Description')} className="col-span-full">
          <Input
            placeholder={t('One line, for lists')}
            value={role.description ?? ''}
            onChange={({ target }) => set({ description: target.value || undefined })}
          />
        </Field>
        <Field
          label={t('Persona')}
          hint={t('The system message: who this is, and how it works. The task itself goes on the node.')}
          error={errorAt(error, 'persona')}
          className="col-span-full"
        >
          <Textarea
            rows={7}
            value={role.persona ?? ''}
            onChange={({ target }) => set({ persona: target.value || undefined })}
          />
        </Field>
      </div>

      <Group title={t('Model and limits')}>
        <div className="grid gap-4 @lg:grid-cols-6">
          <Field label={t('Model')} error={errorAt(error, 'model')} className="@lg:col-span-3">
            <ModelPicker value={role.model} onChange={(model) => set({ model: model || undefined })} />
          </Field>
          <Field
            label={t('Fallback model')}
            hint={t('Takes over when the first is unavailable.')}
            error={errorAt(error, 'fallback')}
            className="@lg:col-span-3"
          >
            <ModelPicker
              emptyLabel={t('None')}
              value={role.fallback}
              onChange={(model) => set({ fallback: model || undefined })}
            />
          </Field>
          <Field
            label={t('Effort')}
            hint={t('How hard the model thinks.')}
            error={errorAt(error, 'effort')}
            className="@lg:col-span-2"
          >
            <Select
              value={role.effort ?? ''}
              onChange={(effort) => set({ effort: effort || undefined })}
              options={[
                { value: '', label: t('The model’s default') },
                ...efforts.map((value) => ({ value, label: value })),
              ]}
            />
          </Field>
          <Field
            label={t('Output cap')}
            hint={t('Tokens in one reply.')}
            error={errorAt(error, 'maxOutputTokens')}
            className="@lg:col-span-2"
          >
            <NumberInput
              min={1}
              placeholder={t('The model’s default')}
              value={role.maxOutputTokens}
              onChange={(maxOutputTokens) => set({ maxOutputTokens })}
            />
          </Field>
          <Field
            label={t('Timeout')}
            hint={t('For one step: 90s, 30m, 2h.')}
            error={errorAt(error, 'timeout')}
            className="@lg:col-span-2"
          >
            <Input
              placeholder={t('None')}
              value={role.timeout ?? ''}
              onChange={({ target }) => set({ timeout: target.value.trim() || undefined })}
            />
          </Field>
        </div>
      </Group>

      <Group title={t('What it may do')}>
        <RoleTools role={role} onChange={set} error={errorAt(error, 'extraTools')} />
      </Group>
    </div>
  )
}

function Group({ title, children }: { title: string; children: ReactNode }) {
  return (
    <div role="group" aria-label={title} className="flex flex-col gap-4 border-t pt-6">
      <p className="font-semibold">{title}</p>
      {children}
    </div>
  )
}
