import { Split } from 'lucide-react'
import { t } from '@/i18n'
import { CodeField } from '../inspector/fields'
import { Main } from '../inspector/layout'
import { codeOr, type Kind } from './kind'

export const ifKind: Kind = {
  name: 'if',
  icon: Split,
  group: 'flow',
  label: () => t('If'),
  hint: () => t('Goes one of two ways, by a condition.'),
  words: 'branch',
  summary: (node) => codeOr(node.condition, t('No condition yet')),
  scripted: true,
  Fields,
  ports: () => ['true', 'false'],
}

function Fields() {
  return (
    <Main>
      <CodeField
        name="condition"
        language="expression"
        lines={[2, 10]}
        label={t('Condition')}
        placeholder="input.length > 500"
        hint={t('JavaScript. The input goes on unchanged, by the port true or false.')}
      />
    </Main>
  )
}
