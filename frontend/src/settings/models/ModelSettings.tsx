import { useMutation } from '@tanstack/react-query'
import { Plug, SlidersHorizontal, Trash2 } from 'lucide-react'
import { useState } from 'react'
import { Providers, type service, Settings, usePreferences, useProviders } from '@/api'
import { plural, t } from '@/i18n'
import { connectModel } from '@/places/connectModel'
import { Button, Loaded, Menu, ModelPicker, toast } from '@/ui'
import { deleteIfSure, Row, Rows, Section } from '../parts'
import { OverridesDialog } from './OverridesDialog'
import { ProviderDialog } from './ProviderDialog'

export function ModelSettings() {
  const providers = useProviders()
  const preferences = usePreferences().data
  const choose = useMutation({ mutationFn: Settings.Save, onError: toast.error })
  const connect = (
    <Button variant="primary" icon={Plug} onClick={connectModel}>
      {t('Connect a model')}
    </Button>
  )
  return (
    <Section title={t('Models')} hint={t('The services that your agents call.')} action={connect}>
      <Loaded query={providers}>
        {(list) => (
          <Rows empty={t('No model yet. Connect a hosted service with your key, or a model on this machine.')}>
            {list.map((provider) => (
              <ProviderRow key={provider.name} provider={provider} />
            ))}
          </Rows>
        )}
      </Loaded>
      {preferences && Boolean(providers.data?.length) && (
        <Rows>
          <Row title={t('Default model')} hint={t('For every role and agent that names none.')}>
            <ModelPicker
              aria-label={t('Default model')}
              className="w-72"
              emptyLabel={null}
              value={preferences.defaultModel}
              onChange={(defaultModel) => choose.mutate({ ...preferences, defaultModel })}
            />
          </Row>
        </Rows>
      )}
    </Section>
  )
}

function ProviderRow({ provider }: { provider: service.Provider }) {
  const { name, url, keyEnv, hasKey, models } = provider
  const [open, setOpen] = useState<'connection' | 'overrides'>()
  const close = () => setOpen(undefined)
  const key = keyEnv ? t('key from ${{keyEnv}}', { keyEnv }) : hasKey ? t('key stored') : t('no key')
  const listed = models?.length && plural(models.length, '{{count}} model', '{{count}} models')
  const remove = () =>
    deleteIfSure(provider, t('Its key is forgotten, and agents that use its models will not run.'), Providers.Delete)
  return (
    <Row title={name} hint={[url, listed, key].filter(Boolean).join(' · ')}>
      <Button size="sm" aria-label={t('Edit {{name}}', { name })} onClick={() => setOpen('connection')}>
        {t('Edit')}
      </Button>
      <Menu
        label={t('More for {{name}}', { name })}
        items={[
          { label: t('Context size and prices…'), icon: SlidersHorizontal, onSelect: () => setOpen('overrides') },
          'separator',
          { label: t('Delete…'), icon: Trash2, danger: true, onSelect: remove },
        ]}
      />
      {open === 'connection' && <ProviderDialog start={provider} onClose={close} />}
      {open === 'overrides' && <OverridesDialog provider={provider} onClose={close} />}
    </Row>
  )
}
