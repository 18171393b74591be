import { UserCheck } from 'lucide-react'
import { t } from '@/i18n'
import { CodeField } from '../inspector/fields'
import { Main } from '../inspector/layout'
import type { Kind } from './kind'

export const approvalKind: Kind = {
  name: 'approval',
  icon: UserCheck,
  group: 'people',
  label: () => t('Approval'),
  hint: () => t('Waits for a person to approve or reject.'),
  words: 'human',
  summary: (node) => ({ text: node.message ?? t('Waits in the Inbox for a decision') }),
  Fields,
  ports: () => ['approved', 'rejected'],
  consentPort: 'approved',
  whyNoPin: () => t('A trial asks for an approval every time.'),
}

function Fields() {
  return (
    <Main>
      <CodeField
        name="message"
        label={t('Message')}
        lines={[3, 12]}
        hint={t('It waits in the Inbox, with the input to decide on.')}
      />
    </Main>
  )
}
