import { Plus, Trash2 } from 'lucide-react'
import { useState } from 'react'
import { Secrets, useSecrets } from '@/api'
import { t } from '@/i18n'
import { Button, CopyButton, IconButton, Loaded } from '@/ui'
import { deleteIfSure, Row, Rows, Section, usersOf } from './parts'
import { SecretDialog } from './SecretDialog'

export function SecretSettings() {
  const [setting, setSetting] = useState<string>()
  const add = (
    <Button variant="primary" icon={Plus} onClick={() => setSetting('')}>
      {t('Add a secret')}
    </Button>
  )
  return (
    <Section
      title={t('Secrets')}
      hint={t('Workflows use them by name. Their values stay out of files, runs and logs.')}
      action={add}
    >
      <Loaded query={useSecrets()}>
        {(secrets) => (
          <Rows empty={t('No secrets yet. Add the tokens and private addresses that your workflows need.')}>
            {secrets.map((secret) => {
              const { name, usedBy } = secret
              return (
                <Row
                  key={name}
                  title={<code className="font-mono">{name}</code>}
                  hint={usersOf(usedBy) ?? t('No workflow uses it yet.')}
                >
                  <Button size="sm" aria-label={t('Replace {{name}}', { name })} onClick={() => setSetting(name)}>
                    {t('Replace')}
                  </Button>
                  <CopyButton text={`{{ secrets.${name} }}`} label={t('Copy its placeholder')} />
                  <IconButton
                    size="sm"
                    icon={Trash2}
                    label={t('Delete {{name}}', { name })}
                    onClick={() => deleteIfSure(secret, t('Its value cannot be brought back.'), Secrets.Delete)}
                  />
                </Row>
              )
            })}
          </Rows>
        )}
      </Loaded>
      {setting !== undefined && <SecretDialog name={setting} onClose={() => setSetting(undefined)} />}
    </Section>
  )
}
