import { useMutation } from '@tanstack/react-query'
import { X } from 'lucide-react'
import { useState } from 'react'
import { type llm, Providers, type service } from '@/api'
import { t } from '@/i18n'
import { Combobox, Dialog, Field, formatModelFacts, IconButton, NumberInput, Refusal } from '@/ui'

type Draft = Omit<llm.ModelInfo, 'price'> & { price?: Partial<llm.Price> }

const hasPrice = ({ price }: Draft) => Object.values(price ?? {}).some((part) => part !== undefined)

/** A cache price that is left out is that of input, so that no token is taken for free. */
function complete(draft: Draft): llm.ModelInfo {
  const { input = 0, output = 0, cacheRead = input, cacheWrite = input } = draft.price ?? {}
  return { ...draft, price: hasPrice(draft) ? { input, output, cacheRead, cacheWrite } : undefined }
}

export function OverridesDialog({ provider, onClose }: { provider: service.Provider; onClose: () => void }) {
  const [drafts, setDrafts] = useState<Draft[]>(provider.overrides ?? [])
  const save = useMutation({
    mutationFn: () => Providers.Save({ provider: { ...provider, overrides: drafts.map(complete) } }),
    onSuccess: onClose,
  })
  const isNew = (id: string) => !drafts.some((draft) => draft.id === id)
  return (
    <Dialog
      size="lg"
      title={t('Context size and prices')}
      description={t('What you set here outranks what {{name}} reports. Prices are US dollars for a million tokens.', {
        name: provider.name,
      })}
      onClose={onClose}
      onSubmit={save.mutate}
      submit={{ label: t('Save'), busy: save.isPending }}
    >
      {drafts.map((draft) => (
        <Override
          key={draft.id}
          draft={draft}
          known={provider.models?.find(({ id }) => id === draft.id)}
          onChange={(next) => setDrafts(drafts.flatMap((other) => (other === draft ? (next ?? []) : other)))}
        />
      ))}
      <Combobox
        allowCustom
        aria-label={t('Add a model')}
        placeholder={t('Add a model')}
        value=""
        onChange={(id) => isNew(id) && setDrafts([...drafts, { id }])}
        options={(provider.models ?? [])
          .filter(({ id }) => isNew(id))
          .map((model) => ({ value: model.id, label: model.id, hint: formatModelFacts(model) }))}
      />
      <Refusal error={save.error} />
    </Dialog>
  )
}

function Override({
  draft,
  known,
  onChange,
}: {
  draft: Draft
  known?: llm.ModelInfo
  onChange: (next?: Draft) => void
}) {
  const priced = hasPrice(draft)
  const price = (part: keyof llm.Price, label: string, required = false) => (
    <Field label={label}>
      <NumberInput
        decimal
        required={required && priced}
        placeholder={String((priced ? (required ? '' : draft.price?.input) : known?.price?.[part]) ?? '')}
        value={draft.price?.[part]}
        onChange={(value) => onChange({ ...draft, price: { ...draft.price, [part]: value } })}
      />
    </Field>
  )
  return (
    <div role="group" aria-label={draft.id} className="grid grid-cols-5 gap-x-3 gap-y-2 rounded-lg border p-3 pt-2">
      <div className="col-span-full flex items-center justify-between gap-2">
        <span className="truncate font-medium">{draft.id}</span>
        <IconButton size="sm" icon={X} label={t('Remove {{name}}', { name: draft.id })} onClick={() => onChange()} />
      </div>
      <Field label={t('Context tokens')}>
        <NumberInput
          min={1}
          placeholder={String(known?.contextTokens ?? '')}
          value={draft.contextTokens}
          onChange={(contextTokens) => onChange({ ...draft, contextTokens })}
        />
      </Field>
      {price('input', t('Input'), true)}
      {price('output', t('Output'), true)}
      {price('cacheRead', t('Cache hit'))}
      {price('cacheWrite', t('Cache write'))}
    </div>
  )
}
