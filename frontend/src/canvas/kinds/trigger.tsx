import { Zap } from 'lucide-react'
import { t } from '@/i18n'
import { CodeField, FlagField } from '../inspector/fields'
import { Main } from '../inspector/layout'
import { useNode } from '../inspector/subject'
import { NodeSwitch } from '../scheduling/NodeSwitch'
import type { Kind } from './kind'

export const triggerKind: Kind = {
  name: 'trigger',
  icon: Zap,
  group: 'ends',
  label: () => t('Trigger'),
  hint: () => t('Marks where a run starts: by hand, or from a webhook.'),
  words: 'manual webhook',
  summary: (node) => ({
    text: node.text ?? (node.webhook ? t('Starts when its webhook is called') : t('Starts when you press Run')),
  }),
  Fields,
  startsRuns: true,
}

export const StartText = () => (
  <CodeField name="text" label={t('Text')} lines={[3, 12]} hint={t('Its output. Without it, the run’s inputs are.')} />
)

function Fields() {
  const [{ id, webhook }] = useNode()
  return (
    <Main>
      <StartText />
      <FlagField
        name="webhook"
        label={t('For a webhook')}
        hint={t('Another program starts runs, by calling an address.')}
      />
      {webhook && <NodeSwitch node={id} webhook />}
    </Main>
  )
}
