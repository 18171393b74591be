import { useMutation } from '@tanstack/react-query'
import { ArrowLeft } from 'lucide-react'
import { useState } from 'react'
import { errorOf, type llm, Providers, type service, usePreferences } from '@/api'
import { plural, t } from '@/i18n'
import {
  Button,
  Combobox,
  Dialog,
  errorAt,
  Field,
  formatModelFacts,
  Input,
  Notice,
  NumberInput,
  Refusal,
  toast,
} from '@/ui'
import { KeyField } from './KeyField'

interface Props {
  start: service.Provider
  /** What a new provider was made from. Without it, `start` is a stored one. */
  preset?: llm.Preset
  onBack?: () => void
  onClose: () => void
}

/** Lists the models. A preset's own address may have alternatives, which are tried when nothing answers there. */
async function probe(form: service.ProviderForm, others: string[]): Promise<{ url: string; models: llm.ModelInfo[] }> {
  try {
    return { url: form.provider.url, models: (await Providers.Test(form)) ?? [] }
  } catch (caught) {
    const [url, ...rest] = others
    if (!url || errorOf(caught).field !== 'url') throw caught
    return probe({ ...form, provider: { ...form.provider, url } }, rest).catch((other) => {
      throw errorOf(other).field === 'url' ? caught : other
    })
  }
}

export function ProviderDialog({ start, preset, onBack, onClose }: Props) {
  const usual = usePreferences().data?.defaultModel
  const [form, setForm] = useState<service.ProviderForm>({ provider: start, new: Boolean(preset) })
  const [picked, setPicked] = useState<string>()
  const { provider } = form
  const test = useMutation({
    mutationFn: () => probe(form, provider.url === preset?.url ? (preset.otherUrls ?? []) : []),
  })
  const listed = test.data?.models
  const model = picked ?? (!usual && listed?.length === 1 ? listed[0]!.id : '')
  const url = test.data?.url ?? provider.url
  const save = useMutation({
    mutationFn: () =>
      Providers.Save({
        ...form,
        provider: { ...provider, url, models: listed ?? provider.models },
        defaultModel: model,
      }),
    onSuccess() {
      toast(t('Saved “{{name}}”.', { name: provider.name }))
      onClose()
    },
  })
  const change = (part: Partial<service.Provider>) => {
    setForm({ ...form, provider: { ...provider, ...part } })
    save.reset()
  }
  const changeConnection = (next: service.ProviderForm) => {
    setForm(next)
    test.reset()
    save.reset()
  }
  const error = save.error ?? test.error
  const unchosen = Boolean(listed?.length) && !usual && !model
  const testFirst = Boolean(preset) && !listed

  const address = (
    <Field
      label={t('Address')}
      hint={preset?.local && t('Start {{name}} first.', { name: preset.name })}
      error={errorAt(error, 'url')}
    >
      <Input
        required={Boolean(preset)}
        autoFocus={!preset?.needsKey}
        placeholder="https://example.com/v1"
        value={url}
        onChange={({ target }) => changeConnection({ ...form, provider: { ...provider, url: target.value } })}
      />
    </Field>
  )
  return (
    <Dialog
      title={!preset ? start.name : preset.url ? t('Connect {{name}}', { name: preset.name }) : t('Connect a model')}
      onClose={onClose}
      onSubmit={testFirst ? test.mutate : save.mutate}
      footer={
        <>
          {onBack && (
            <Button variant="ghost" icon={ArrowLeft} className="mr-auto -ml-3" onClick={onBack}>
              {t('Back')}
            </Button>
          )}
          {testFirst && test.isError && (
            <Button busy={save.isPending} onClick={() => save.mutate()}>
              {t('Save anyway')}
            </Button>
          )}
          {!preset && (
            <Button busy={test.isPending} onClick={() => test.mutate()}>
              {t('Test')}
            </Button>
          )}
          <Button
            type="submit"
            variant="primary"
            disabled={unchosen && t('Choose the default model first.')}
            busy={testFirst ? test.isPending : save.isPending}
          >
            {testFirst ? t('Test') : t('Save')}
          </Button>
        </>
      }
    >
      {!preset?.needsKey && address}
      <KeyField form={form} preset={preset} error={errorAt(error, 'key', 'keyEnv')} onChange={changeConnection} />
      {preset?.needsKey && address}
      <div className="grid grid-cols-2 gap-4">
        <Field
          label={t('Name')}
          hint={t('Its models are called {{name}}/…', { name: provider.name })}
          error={errorAt(error, 'name')}
        >
          <Input
            required
            disabled={!preset}
            value={provider.name}
            onChange={({ target }) => change({ name: target.value })}
          />
        </Field>
        <Field label={t('Calls at once')} hint={t('Shared by all runs.')} error={errorAt(error, 'concurrency')}>
          <NumberInput
            min={1}
            placeholder="16"
            value={provider.concurrency || undefined}
            onChange={(concurrency) => change({ concurrency })}
          />
        </Field>
      </div>
      {listed && (
        <Notice tone={listed.length ? 'ok' : 'warn'}>
          {listed.length
            ? plural(listed.length, 'Connected. It has {{count}} model.', 'Connected. It has {{count}} models.')
            : t('Connected, but it lists no model. Load one there and test again, or type its name below.')}
        </Notice>
      )}
      {listed && (
        <Field label={t('Default model')} hint={t('For every role and agent that names none.')}>
          <Combobox
            allowCustom
            autoFocus={unchosen}
            value={model}
            onChange={setPicked}
            placeholder={t('Choose a model')}
            options={[
              ...(usual ? [{ value: '', label: t('Keep {{model}}', { model: usual }) }] : []),
              ...listed.map((each) => ({ value: each.id, label: each.id, hint: formatModelFacts(each) })),
            ]}
          />
        </Field>
      )}
      <Refusal error={error} fields={['url', 'key', 'keyEnv', 'name', 'concurrency']} />
    </Dialog>
  )
}
