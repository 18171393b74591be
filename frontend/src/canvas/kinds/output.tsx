import { Flag } from 'lucide-react'
import { t } from '@/i18n'
import { CodeField, ValueField } from '../inspector/fields'
import { Main } from '../inspector/layout'
import { textOf } from '../inspector/useDraft'
import type { Kind } from './kind'

export const outputKind: Kind = {
  name: 'output',
  icon: Flag,
  group: 'ends',
  label: () => t('Output'),
  hint: () => t('Gives the run its result, and can save it as a file.'),
  words: 'save',
  summary: (node) => {
    if (node.file) return { text: t('Saves {{file}}', { file: node.file }) }
    return { text: node.value === undefined ? t('Gives what reaches it as the result') : textOf(node.value) }
  },
  Fields,
  givesResult: true,
}

function Fields() {
  return (
    <Main>
      <ValueField name="value" label={t('Value')} placeholder={t('The input')} />
      <CodeField
        name="file"
        label={t('Save as a file')}
        placeholder="report.md"
        hint={t('A plain name. The file is kept with the run.')}
      />
    </Main>
  )
}
