import { useMutation } from '@tanstack/react-query'
import { Schedules, useBackground } from '@/api'
import { said, t } from '@/i18n'
import { Badge, CopyButton, Loaded, Notice, Refusal, Switch } from '@/ui'
import { Row, Rows, Section } from './parts'

export function BackgroundSettings() {
  const background = useBackground()
  const flip = useMutation({
    mutationFn: async (on: boolean) => void (await (on ? Schedules.InstallService({}) : Schedules.UninstallService())),
    onSettled: () => background.refetch(),
  })
  return (
    <Section title={t('Background')} hint={t('What goes on when Troupe’s window is closed.')}>
      <Loaded query={background}>
        {({ installed, running, origin, log, warnings }) => (
          <>
            <Rows>
              <li className="p-4 font-medium">
                <Switch
                  label={t('Keep schedules and webhooks going')}
                  hint={
                    <span className="font-normal">
                      {t('A service of your own starts when you log in. Switching it off interrupts its runs.')}
                    </span>
                  }
                  checked={flip.isPending ? flip.variables : installed}
                  disabled={flip.isPending}
                  onChange={flip.mutate}
                />
              </li>
              {installed && (
                <Row title={t('Service')} hint={t('Its messages: {{log}}', { log })}>
                  <Badge tone={running ? 'ok' : 'danger'}>{running ? t('Running') : t('Not running')}</Badge>
                </Row>
              )}
              {origin && (
                <Row title={t('Webhooks are taken at')} hint={<code className="font-mono">{origin}</code>}>
                  <CopyButton text={origin} label={t('Copy the address')} />
                </Row>
              )}
            </Rows>
            <Refusal error={flip.error} />
            {warnings.map((warning) => (
              <Notice key={warning} tone="warn">
                {said(warning)}
              </Notice>
            ))}
          </>
        )}
      </Loaded>
    </Section>
  )
}
