import { RefreshCw } from 'lucide-react'
import { t } from '@/i18n'
import { CodeField, FlagField, NumberField } from '../inspector/fields'
import { Main } from '../inspector/layout'
import { codeOr, type Kind } from './kind'

export const whileKind: Kind = {
  name: 'while',
  icon: RefreshCw,
  group: 'flow',
  label: () => t('While'),
  hint: () => t('Repeats the nodes inside it while a condition holds.'),
  words: 'loop until',
  summary: (node) => codeOr(node.condition, t('No condition yet')),
  scripted: true,
  Fields,
  shape: 'loop',
  feedsBack: true,
}

function Fields() {
  return (
    <Main>
      <CodeField
        name="condition"
        language="expression"
        lines={[2, 10]}
        label={t('Condition')}
        placeholder="input.score < 8"
        hint={t('Tested before each round. A round’s result is the next input.')}
      />
      <NumberField
        name="maxRounds"
        label={t('Most rounds')}
        placeholder="100"
        hint={t('Wanting one more fails the step.')}
      />
      <FlagField name="collect" label={t('Give every round’s result')} hint={t('Otherwise only the last.')} />
    </Main>
  )
}
