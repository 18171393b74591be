import { Globe } from 'lucide-react'
import { t } from '@/i18n'
import { ChoiceField, CodeField, ValueField } from '../inspector/fields'
import { Main } from '../inspector/layout'
import { MapField, secretHint } from '../inspector/lists'
import { codeOr, type Kind } from './kind'

export const httpKind: Kind = {
  name: 'http',
  icon: Globe,
  group: 'work',
  label: () => t('HTTP request'),
  hint: () => t('Calls a web address.'),
  words: 'api fetch url',
  idStem: 'request',
  summary: (node) =>
    codeOr(
      node.url && `${node.method ?? (node.requestBody === undefined ? 'GET' : 'POST')} ${node.url}`,
      t('No address yet'),
    ),
  Fields,
}

function Fields() {
  const methods = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'HEAD', 'OPTIONS'].map((value) => ({ value, label: value }))
  return (
    <Main>
      <CodeField
        name="url"
        label={t('URL')}
        placeholder="https://example.com/api"
        hint={t('The output has status, headers and body.')}
      />
      <ChoiceField
        name="method"
        label={t('Method')}
        options={[{ value: '', label: t('GET, or POST with a body') }, ...methods]}
      />
      <MapField name="headers" label={t('Headers')} addLabel={t('Add a header')} hint={secretHint()} />
      <ValueField name="requestBody" field="body" label={t('Body')} />
    </Main>
  )
}
