import { useMutation } from '@tanstack/react-query'
import { useState } from 'react'
import { Secrets, useSecrets } from '@/api'
import { t } from '@/i18n'
import { Dialog, errorAt, Field, Input, Refusal } from '@/ui'
import { useKeyStoreNote } from './system'

/** Sets the secret of that name. With an empty name it asks for one. */
export function SecretDialog({ name: given, onClose }: { name: string; onClose: () => void }) {
  const [name, setName] = useState(given)
  const [value, setValue] = useState('')
  const save = useMutation({ mutationFn: () => Secrets.Set(name, value), onSuccess: onClose })
  const replaces = useSecrets().data?.some((secret) => secret.name === name)
  return (
    <Dialog
      size="sm"
      title={given ? t('Set {{name}}', { name }) : t('Add a secret')}
      onClose={onClose}
      onSubmit={save.mutate}
      submit={{ label: replaces ? t('Replace') : t('Save'), busy: save.isPending }}
    >
      {!given && (
        <Field
          label={t('Name')}
          hint={
            replaces ? t('You have a secret of this name. Its value will be replaced.') : t('Letters, digits and _.')
          }
          error={errorAt(save.error, 'name')}
        >
          <Input
            required
            className="font-mono"
            placeholder="CHAT_WEBHOOK"
            value={name}
            onChange={({ target }) => setName(target.value)}
          />
        </Field>
      )}
      <Field label={t('Value')} hint={useKeyStoreNote()} error={errorAt(save.error, 'value')}>
        <Input required type="password" value={value} onChange={({ target }) => setValue(target.value)} />
      </Field>
      <Refusal error={save.error} fields={given ? ['value'] : ['name', 'value']} />
    </Dialog>
  )
}
