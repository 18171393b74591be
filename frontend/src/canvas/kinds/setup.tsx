import { Wrench } from 'lucide-react'
import { t } from '@/i18n'
import { CodeField } from '../inspector/fields'
import { Checks } from '../inspector/GateSections'
import { BranchNeeded } from '../inspector/Isolation'
import { Main, Section } from '../inspector/layout'
import type { Kind } from './kind'

export const setupKind: Kind = {
  name: 'setup',
  icon: Wrench,
  group: 'work',
  label: () => t('Setup'),
  hint: () => t('Prepares the run’s branch, and tries the checks before any work.'),
  words: 'git worktree install dependencies prepare',
  summary: (node) => (node.command ? { text: node.command, mono: true } : { text: t('Only tries the checks') }),
  Fields,
  whyNoPin: () => t('It has no output to pin.'),
}

function Fields() {
  return (
    <>
      <Main>
        <BranchNeeded />
        <CodeField
          name="command"
          label={t('Command')}
          lines={[1, 6]}
          placeholder="npm ci"
          hint={t('Prepares each new worktree, with the network. You approve it once for a repository.')}
        />
      </Main>
      <Section title={t('Checks')} fields={['checks']} open>
        <Checks hint={t('Tried before any work, so that a broken environment uses up no rework.')} />
      </Section>
    </>
  )
}
