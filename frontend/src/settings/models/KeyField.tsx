import { desktop, type llm, type service } from '@/api'
import { t } from '@/i18n'
import { Field, Input, TextButton } from '@/ui'
import { useKeyStoreNote } from '../system'

interface Props {
  form: service.ProviderForm
  preset?: llm.Preset
  error?: string
  onChange: (form: service.ProviderForm) => void
}

/** A pasted key, or the name of the environment variable that holds one. */
export function KeyField({ form, preset, error, onChange }: Props) {
  const { provider } = form
  const where = useKeyStoreNote()
  const set = (part: Partial<service.Provider>, key?: string) =>
    onChange({ ...form, key, provider: { ...provider, ...part } })
  if (provider.keyEnv !== undefined) {
    return (
      <Field
        label={t('Environment variable')}
        hint={t('Troupe reads the key from it, and stores only its name.')}
        error={error}
        action={<TextButton onClick={() => set({ keyEnv: undefined })}>{t('Paste a key instead')}</TextButton>}
      >
        <Input
          required
          autoFocus
          className="font-mono"
          value={provider.keyEnv}
          onChange={({ target }) => set({ keyEnv: target.value })}
        />
      </Field>
    )
  }
  const keyUrl = preset?.keyUrl
  return (
    <Field
      label={t('API key')}
      hint={where}
      error={error}
      action={
        <span className="flex gap-3">
          {keyUrl && <TextButton onClick={() => desktop.openURL(keyUrl)}>{t('Get a key')}</TextButton>}
          {provider.hasKey && <TextButton onClick={() => set({ hasKey: false })}>{t('Forget the key')}</TextButton>}
          <TextButton onClick={() => set({ keyEnv: preset?.keyEnv ?? '' })}>{t('Use a variable')}</TextButton>
        </span>
      }
    >
      <Input
        type="password"
        required={preset?.needsKey}
        autoFocus={preset?.needsKey}
        placeholder={
          provider.hasKey
            ? t('Stored. Paste another to replace it.')
            : preset?.needsKey
              ? t('Paste it here')
              : t('If it needs one')
        }
        value={form.key ?? ''}
        onChange={({ target }) => set({}, target.value)}
      />
    </Field>
  )
}
