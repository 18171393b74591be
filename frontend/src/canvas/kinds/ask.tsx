import { MessageCircleQuestionMark } from 'lucide-react'
import { t } from '@/i18n'
import { CodeField } from '../inspector/fields'
import { Main } from '../inspector/layout'
import { type Kind, textOr } from './kind'

export const askKind: Kind = {
  name: 'ask',
  icon: MessageCircleQuestionMark,
  group: 'people',
  label: () => t('Ask'),
  hint: () => t('Waits for a person’s reply.'),
  words: 'human question',
  summary: (node) => textOr(node.message, t('No question yet')),
  Fields,
}

function Fields() {
  return (
    <Main>
      <CodeField
        name="message"
        label={t('Message')}
        lines={[3, 12]}
        hint={t('It waits in the Inbox, and the reply is the output.')}
      />
    </Main>
  )
}
