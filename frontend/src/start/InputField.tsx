import type { workflow } from '@/api'
import { t } from '@/i18n'
import { cn, Field, Input, Select, Textarea, TextButton } from '@/ui'

/** A value of the input's type, as a person would type it. */
export function inputText(input: workflow.Input, value: unknown): string {
  if (value == null) return ''
  return typeof value === 'string' && input.type !== 'json' ? value : JSON.stringify(value, null, 2)
}

interface Props {
  input: workflow.Input
  text: string
  error?: string
  onChange: (text: string) => void
}

export function InputField({ input, text, error, onChange }: Props) {
  const usual = inputText(input, input.default)
  const aside =
    input.default === undefined ? (
      <span className="text-xs text-faint">{t('Required')}</span>
    ) : (
      text !== usual && <TextButton onClick={() => onChange(usual)}>{t('Use the default')}</TextButton>
    )
  return (
    <Field label={input.name} hint={input.description} error={error} action={aside}>
      <Control type={input.type} text={text} onChange={onChange} />
    </Field>
  )
}

function Control({ type, text, onChange }: Pick<Props, 'text' | 'onChange'> & { type?: string }) {
  if (type === 'boolean') {
    const options = [
      { value: 'true', label: t('Yes') },
      { value: 'false', label: t('No') },
    ]
    return <Select value={text} options={options} placeholder={t('Yes or no')} onChange={onChange} />
  }
  if (type === 'number') {
    return <Input inputMode="decimal" value={text} onChange={(event) => onChange(event.target.value)} />
  }
  const lines = text.split('\n').reduce((sum, line) => sum + Math.ceil((line.length + 1) / 70), 0)
  return (
    <Textarea
      rows={Math.min(Math.max(lines, 2), 10)}
      value={text}
      spellCheck={type !== 'json'}
      placeholder={type === 'json' ? 'JSON' : undefined}
      className={cn(type === 'json' && 'font-mono text-xs')}
      onChange={(event) => onChange(event.target.value)}
    />
  )
}

/** What a form gives a run. An empty field is no value, unless it was emptied of a default text. */
export function givenInputs(inputs: workflow.Input[], typed: ReadonlyMap<string, string>): Record<string, string> {
  const given = inputs.flatMap((input) => {
    const text = typed.get(input.name) ?? ''
    const emptied = typeof input.default === 'string' && input.type !== 'json'
    return text !== '' || emptied ? [[input.name, text] as const] : []
  })
  return Object.fromEntries(given)
}
