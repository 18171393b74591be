import { Database } from 'lucide-react'
import { t } from '@/i18n'
import { TextField, ValueField } from '../inspector/fields'
import { Main } from '../inspector/layout'
import { textOf } from '../inspector/useDraft'
import { codeOr, type Kind } from './kind'

export const rememberKind: Kind = {
  name: 'remember',
  icon: Database,
  group: 'work',
  label: () => t('Remember'),
  hint: () => t('Keeps a value for later runs.'),
  words: 'state memory store',
  summary: (node) => codeOr(node.key && `state.${node.key} = ${textOf(node.value ?? 'input')}`, t('No key yet')),
  Fields,
}

function Fields() {
  return (
    <Main>
      <TextField mono name="key" label={t('Key')} placeholder="seen" hint={t('Later runs read it as state.KEY.')} />
      <ValueField name="value" label={t('Value')} placeholder={t('The input')} />
    </Main>
  )
}
