import { ShieldAlert, ShieldCheck } from 'lucide-react'
import { said, t } from '@/i18n'
import { Badge, CopyButton, Loaded, Markdown } from '@/ui'
import { Row, Rows, Section } from './parts'
import { useSystem } from './system'

const commandIn = (sentence: string) => /`(.+)`/.exec(sentence)?.[1] ?? sentence

export function SystemSettings() {
  return (
    <Section title={t('System')} hint={t('What Troupe found on this machine.')}>
      <Loaded query={useSystem()}>
        {({ confined, reason, fix, keyStore, dataFolder }) => (
          <Rows>
            <Row
              title={t('Confinement')}
              hint={
                confined
                  ? t(
                      'Commands write only to their workspace, cannot read your keys, and have no network unless you allow it.',
                    )
                  : t('Commands can do anything that you can, so Troupe asks before a workflow runs any.')
              }
            >
              <Badge tone={confined ? 'ok' : 'warn'} icon={confined ? ShieldCheck : ShieldAlert}>
                {confined ? t('On') : t('Not available')}
              </Badge>
            </Row>
            {!confined && (
              <Row
                title={<span className="first-letter:uppercase">{said(reason)}</span>}
                hint={fix && <Markdown text={said(fix)} className="mt-1" />}
              >
                {fix && <CopyButton text={commandIn(fix)} label={t('Copy the fix')} />}
              </Row>
            )}
            <Row
              title={t('Keys and secrets')}
              hint={
                keyStore === 'keyring'
                  ? t('They are in your system’s keyring, and reach no run, log or export.')
                  : t('No keyring is in use, so they are in a file that only you can read.')
              }
            >
              <Badge>{keyStore === 'keyring' ? t('Keyring') : t('Private file')}</Badge>
            </Row>
            <Row title={t('Data folder')} hint={<code className="font-mono">{dataFolder}</code>}>
              <CopyButton text={dataFolder} label={t('Copy the path')} />
            </Row>
          </Rows>
        )}
      </Loaded>
    </Section>
  )
}
