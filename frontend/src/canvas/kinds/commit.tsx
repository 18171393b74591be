import { GitCommitHorizontal } from 'lucide-react'
import { t } from '@/i18n'
import { CodeField } from '../inspector/fields'
import { BranchNeeded } from '../inspector/Isolation'
import { Hint, Main } from '../inspector/layout'
import { type Kind, textOr } from './kind'

export const commitKind: Kind = {
  name: 'commit',
  icon: GitCommitHorizontal,
  group: 'work',
  label: () => t('Commit'),
  hint: () => t('Makes the run’s one commit, on a branch of its own.'),
  words: 'git merge deliver',
  summary: (node) => textOr(node.message, t('No message yet')),
  Fields,
  untried: true,
}

function Fields() {
  return (
    <Main>
      <BranchNeeded />
      <CodeField
        name="message"
        label={t('Message')}
        lines={[3, 12]}
        hint={t('Its first line also names the branch.')}
      />
      <Hint>
        {t('Puts all the run’s work into one commit. You then read the diff, and merge, keep or discard it.')}
      </Hint>
    </Main>
  )
}
