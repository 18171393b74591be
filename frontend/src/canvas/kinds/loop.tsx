import { Repeat } from 'lucide-react'
import { plural, t } from '@/i18n'
import { TextButton } from '@/ui'
import { CodeField, NumberField } from '../inspector/fields'
import { Main, Section } from '../inspector/layout'
import { useNode } from '../inspector/subject'
import { type Kind, textOr } from './kind'

export const loopKind: Kind = {
  name: 'loop',
  icon: Repeat,
  group: 'flow',
  label: () => t('Loop'),
  hint: () => t('Runs the nodes inside it for each item of a list.'),
  words: 'for map repeat',
  fresh: { items: 'input' },
  summary: (node) =>
    node.count === undefined
      ? textOr(node.items && t('For each of {{items}}', { items: node.items }), t('No items yet'))
      : { text: plural(node.count, 'Once', '{{count}} times') },
  scripted: true,
  Fields,
  shape: 'loop',
}

function Fields() {
  const [node, set] = useNode()
  const counted = node.count !== undefined
  return (
    <>
      <Main>
        {counted ? (
          <NumberField
            name="count"
            min={0}
            keepsLast
            label={t('Rounds')}
            hint={t('The items are 0, 1, 2 and so on.')}
            action={
              <TextButton onClick={() => set({ count: undefined, items: 'input' })}>
                {t('Go through a list')}
              </TextButton>
            }
          />
        ) : (
          <CodeField
            name="items"
            language="expression"
            label={t('Items')}
            placeholder="input.files"
            hint={t('JavaScript that gives a list. The nodes inside see item and index.')}
            action={
              <TextButton onClick={() => set({ items: undefined, count: 3 })}>
                {t('Repeat a number of times')}
              </TextButton>
            }
          />
        )}
        {node.concurrencyFrom ? (
          <CodeField
            name="concurrencyFrom"
            field="concurrency"
            label={t('Rounds at once')}
            action={<TextButton onClick={() => set({ concurrencyFrom: undefined })}>{t('Give a number')}</TextButton>}
          />
        ) : (
          <NumberField
            name="concurrency"
            label={t('Rounds at once')}
            placeholder="1"
            action={
              <TextButton onClick={() => set({ concurrency: undefined, concurrencyFrom: '{{ inputs.concurrency }}' })}>
                {t('Take from a value')}
              </TextButton>
            }
          />
        )}
        <CodeField
          name="until"
          language="expression"
          label={t('Stop early when')}
          placeholder="input.found"
          hint={t('JavaScript over a round’s result, as input.')}
        />
      </Main>
      <Section title={t('Order of rounds')} fields={['key', 'after', 'locks']} open={Boolean(node.key ?? node.locks)}>
        <CodeField name="key" language="expression" label={t('Key')} placeholder="item.id" hint={t('Names a round.')} />
        <CodeField
          name="after"
          language="expression"
          label={t('Waits for')}
          placeholder="item.needs"
          hint={t('The keys of other rounds. It sees their results as deps.')}
        />
        <CodeField
          name="locks"
          language="expression"
          label={t('Locks')}
          placeholder="item.files"
          hint={t('Rounds that share one never overlap.')}
        />
      </Section>
    </>
  )
}
