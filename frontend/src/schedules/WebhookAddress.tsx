import { useQuery } from '@tanstack/react-query'
import { queryClient, Schedules, useBackground } from '@/api'
import { t } from '@/i18n'
import { navigate } from '@/router'
import { Button, confirm, CopyButton, Field, Input, Notice, TextButton, toast } from '@/ui'
import type { Schedule } from './queries'

export function WebhookAddress({ schedule: { workflowId, node } }: { schedule: Schedule }) {
  const background = useBackground().data
  // The topic is that of the vault which holds the secret.
  const queryKey = ['webhooks', workflowId, node]
  const path = useQuery({ queryKey, queryFn: () => Schedules.WebhookPath(workflowId, node, false), gcTime: 0 })
  const renew = async () => {
    const message = t('The old address stops working at once. Give the new one to whatever calls it.')
    if (await confirm({ title: t('Renew the address?'), message, action: t('Renew'), danger: true })) {
      queryClient.setQueryData(queryKey, await Schedules.WebhookPath(workflowId, node, true))
    }
  }
  if (background && !background.origin) {
    const action = (
      <Button size="sm" onClick={() => navigate({ page: 'settings', section: 'background' })}>
        {t('Set up')}
      </Button>
    )
    return (
      <Notice tone="warn" action={action}>
        {t('Nothing takes webhooks now. That needs the background service, or “troupe serve”.')}
      </Notice>
    )
  }
  const address = background && path.data ? background.origin + path.data : ''
  return (
    <Field
      label={t('Address')}
      hint={t('POST a JSON object to it. Add ?wait to get the output. Whoever has the address can start runs.')}
      error={path.error?.message}
      action={<TextButton onClick={() => renew().catch(toast.error)}>{t('Renew…')}</TextButton>}
    >
      <div className="flex items-center gap-1">
        <Input readOnly className="font-mono text-xs" value={address} onFocus={({ target }) => target.select()} />
        <CopyButton text={address} label={t('Copy the address')} />
      </div>
    </Field>
  )
}
