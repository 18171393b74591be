import { Maximize2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { t } from '@/i18n'
import { cn, Dialog, Field, IconButton, Input, NumberInput, type Option, Select, Switch, TextButton } from '@/ui'
import { CodeInput } from '../code/CodeInput'
import type { Language } from '../code/suggest'
import type { Node } from '../graph/types'
import { useErrorAt, useNode, useScope } from './subject'
import { parseJSON, useDraft } from './useDraft'

// Each of these edits the field `name` of the node in the inspector, and shows that field's problem.

export type NameOf<T> = { [K in keyof Node]-?: NonNullable<Node[K]> extends T ? K : never }[keyof Node]

interface Props<T> {
  name: NameOf<T>
  label: string
  hint?: ReactNode
  placeholder?: string
}

export function TextField({ name, placeholder, mono, ...field }: Props<string> & { mono?: boolean }) {
  const [node, set] = useNode()
  return (
    <Field {...field} error={useErrorAt()(name)}>
      <Input
        className={cn(mono && 'font-mono text-xs')}
        placeholder={placeholder}
        value={node[name] ?? ''}
        onChange={({ target }) => set({ [name]: target.value })}
      />
    </Field>
  )
}

interface NumberProps extends Props<number> {
  min?: number
  action?: ReactNode
  /** Emptying the box leaves the last number in the document. */
  keepsLast?: boolean
}

export function NumberField({ name, placeholder, min = 1, keepsLast, ...field }: NumberProps) {
  const [node, set] = useNode()
  const [shown, setDraft] = useDraft(node[name], (value) => value)
  const change = (typed: number | undefined) => {
    const value = keepsLast ? (typed ?? node[name]) : typed
    setDraft(typed, value)
    set({ [name]: value })
  }
  return (
    <Field {...field} error={useErrorAt()(name)}>
      <NumberInput min={min} placeholder={placeholder ?? String(node[name] ?? '')} value={shown} onChange={change} />
    </Field>
  )
}

/** The first option is the default, which is left out of the document. */
interface ChoiceProps extends Props<string> {
  options: Option[]
  /** What changes along with a choice. */
  along?: (value: string) => Partial<Node>
}

export function ChoiceField({ name, options, along, ...field }: ChoiceProps) {
  const [node, set] = useNode()
  const usual = options[0]?.value ?? ''
  return (
    <Field {...field} error={useErrorAt()(name)}>
      <Select
        options={options}
        value={node[name] ?? usual}
        onChange={(value) => set({ ...along?.(value), [name]: value === usual ? undefined : value })}
      />
    </Field>
  )
}

export function FlagField({ name, ...words }: Props<boolean>) {
  const [node, set] = useNode()
  return <Switch {...words} checked={node[name] ?? false} onChange={(on) => set({ [name]: on })} />
}

interface CodeProps extends Props<string> {
  language?: Language
  lines?: [number, number]
  action?: ReactNode
  /** The key that a file gives it, where that is another. */
  field?: string
}

/** Text with placeholders, an expression or a program. A long one can be opened large. */
export function CodeField({ name, label, hint, field = name, action, language = 'text', ...rest }: CodeProps) {
  const [node, set] = useNode()
  const [large, setLarge] = useState(false)
  const error = useErrorAt()(field)
  const editor = {
    label,
    language,
    scope: useScope(),
    value: node[name] ?? '',
    onChange: (text: string) => set({ [name]: text }),
    ...rest,
  }
  const enlarge = rest.lines && rest.lines[0] > 3 && (
    <IconButton
      size="sm"
      className="-mr-1 size-6"
      icon={Maximize2}
      label={t('Open large')}
      onClick={() => setLarge(true)}
    />
  )
  return (
    <>
      <Field label={label} hint={hint} error={error} action={action ?? enlarge}>
        <CodeInput {...editor} />
      </Field>
      {large && (
        <Dialog size="xl" title={node.title ?? node.id} onClose={() => setLarge(false)}>
          <Field label={label} hint={hint} error={error}>
            <CodeInput {...editor} lines={[20, 20]} />
          </Field>
        </Dialog>
      )}
    </>
  )
}

interface ValueProps extends Omit<Props<never>, 'name'> {
  name: { [K in keyof Node]-?: unknown extends Node[K] ? K : never }[keyof Node]
  field?: string
  onlyJSON?: boolean
}

/** Any value, typed as text or as JSON. */
export function ValueField({ name, field = name, label, hint, placeholder, onlyJSON = false }: ValueProps) {
  const [node, set] = useNode()
  const value = node[name]
  const [{ text, isJSON }, setDraft] = useDraft(value, (value) => {
    const isJSON = onlyJSON || (value !== undefined && typeof value !== 'string')
    return { isJSON, text: isJSON ? (JSON.stringify(value, null, 2) ?? '') : String(value ?? '') }
  })
  const change = (text: string, isJSON: boolean) => {
    const read = isJSON ? parseJSON(text) : { value: text || undefined }
    setDraft({ text, isJSON }, read ? read.value : value)
    if (read) set({ [name]: read.value }, name)
  }
  const problem = useErrorAt()(field)
  const unreadable = isJSON && !parseJSON(text)
  const other = !onlyJSON && (
    <TextButton onClick={() => change(text, !isJSON)}>{isJSON ? t('Write as text') : t('Write as JSON')}</TextButton>
  )
  return (
    <Field
      label={label}
      hint={hint}
      action={other}
      error={unreadable ? t('This is not JSON yet, so it is not saved. Placeholders go inside quotes.') : problem}
    >
      <CodeInput
        label={label}
        language={isJSON ? 'json' : 'text'}
        lines={[3, 16]}
        placeholder={placeholder}
        scope={useScope()}
        value={text}
        onChange={(text) => change(text, isJSON)}
      />
    </Field>
  )
}
