import { useEfforts } from '@/api'
import { t } from '@/i18n'
import { Field, ModelPicker } from '@/ui'
import { useCast } from '../editing/context'
import { ChoiceField, NumberField } from './fields'
import { Pair, Section } from './layout'
import { useErrorAt, useNode } from './subject'

export function ModelSection({ title }: { title: string }) {
  const [node, set] = useNode()
  const errorAt = useErrorAt()
  const role = useCast().find(({ name }) => name === node.role)
  const efforts = useEfforts()
  return (
    <Section
      title={title}
      fields={['model', 'effort', 'maxOutputTokens', 'maxTurns', 'maxRetries']}
      open={Boolean(node.model ?? node.effort)}
    >
      <Field label={t('Model')} error={errorAt('model')}>
        <ModelPicker
          value={node.model}
          emptyLabel={role?.model && t('The role’s ({{model}})', { model: role.model })}
          onChange={(model) => set({ model })}
        />
      </Field>
      <Pair>
        <ChoiceField
          name="effort"
          label={t('Effort')}
          options={[{ value: '', label: t('The role’s') }, ...efforts.map((value) => ({ value, label: value }))]}
        />
        <NumberField name="maxOutputTokens" label={t('Output cap')} placeholder={t('The role’s')} />
        <NumberField name="maxTurns" label={t('Most turns')} placeholder="100" />
        <NumberField name="maxRetries" label={t('Retries')} min={0} placeholder="2" />
      </Pair>
    </Section>
  )
}
