import { Plus, X } from 'lucide-react'
import { type ComponentProps, type ReactNode, useRef, useState } from 'react'
import { flushSync } from 'react-dom'
import { t } from '@/i18n'
import { Button, IconButton, Input } from '@/ui'
import { CodeInput } from '../code/CodeInput'
import type { NameOf } from './fields'
import { Hint } from './layout'
import { useErrorAt, useNode, useScope } from './subject'
import { looseValue, textOf, useDraft } from './useDraft'

interface RowsProps<T> {
  label: string
  hint?: ReactNode
  error?: string
  action?: ReactNode
  addLabel: string
  items: T[]
  onAdd: () => void
  onRemove: (index: number) => void
  children: (item: T, index: number) => ReactNode
}

/** A list to add to and take from. A new row gets the focus. */
export function Rows<T>({ label, hint, error, action, addLabel, items, onAdd, onRemove, children }: RowsProps<T>) {
  const group = useRef<HTMLDivElement>(null)
  const add = () => {
    flushSync(onAdd)
    const row = group.current?.querySelectorAll('[data-row]')[items.length]
    row?.querySelector<HTMLElement>('input, textarea, [contenteditable]')?.focus()
  }
  return (
    <div ref={group} role="group" aria-label={label} className="flex flex-col gap-1.5">
      <div className="flex h-4 items-center justify-between gap-2">
        <span className="text-xs font-medium">{label}</span>
        {action}
      </div>
      {items.map((item, index) => (
        <div key={index} data-row className="flex items-start gap-1">
          <div className="min-w-0 flex-1">{children(item, index)}</div>
          <IconButton icon={X} label={t('Remove')} className="-mr-1 w-6" onClick={() => onRemove(index)} />
        </div>
      ))}
      <Button size="sm" icon={Plus} className="self-start" onClick={add}>
        {addLabel}
      </Button>
      {error ? (
        <p role="alert" className="text-xs break-words text-danger">
          {error}
        </p>
      ) : (
        hint && <Hint>{hint}</Hint>
      )}
    </div>
  )
}

type ListProps = Pick<RowsProps<string>, 'label' | 'hint' | 'error' | 'action' | 'addLabel'> & {
  itemLabel: string
  placeholder?: string
  value: string[] | undefined
  onChange: (value: string[] | undefined) => void
}

/** A list of lines. Blank ones are not stored. */
export function TextList({ itemLabel, placeholder, value, onChange, ...rows }: ListProps) {
  const [items, setDraft] = useDraft(value, (value) => value ?? [])
  const change = (items: string[]) => {
    const filled = items.filter((item) => item.trim())
    setDraft(items, filled.length > 0 ? filled : undefined)
    onChange(filled.length > 0 ? filled : undefined)
  }
  return (
    <Rows
      {...rows}
      items={items}
      onAdd={() => change([...items, ''])}
      onRemove={(index) => change(items.toSpliced(index, 1))}
    >
      {(item, index) => (
        <CodeInput
          label={`${itemLabel} ${index + 1}`}
          language="text"
          placeholder={placeholder}
          value={item}
          onChange={(text) => change(items.with(index, text))}
        />
      )}
    </Rows>
  )
}

/** Names with values that may hold placeholders. A value that is not text stays so while it reads as JSON. */
export function MapField({
  name,
  ...rows
}: Pick<RowsProps<string>, 'label' | 'hint' | 'addLabel'> & { name: NameOf<Record<string, unknown>> }) {
  const [node, set] = useNode()
  const scope = useScope()
  const [items, setDraft] = useDraft(node[name], (map) =>
    Object.entries(map ?? {}).map(([key, value]) => ({ key, text: textOf(value), isText: typeof value === 'string' })),
  )
  const change = (next: typeof items) => {
    const entries = next.flatMap(({ key, text, isText }) =>
      key.trim() ? [[key.trim(), isText ? text : (looseValue(text) ?? '')] as const] : [],
    )
    const map = entries.length > 0 ? Object.fromEntries(entries) : undefined
    setDraft(next, map)
    set({ [name]: map })
  }
  const repeated = items.find(({ key }, i) => key && items.findIndex((other) => other.key === key) < i)
  const problem = useErrorAt()(name)
  return (
    <Rows
      {...rows}
      error={repeated ? t('{{name}} is there twice, and only the last counts.', { name: repeated.key }) : problem}
      items={items}
      onAdd={() => change([...items, { key: '', text: '', isText: true }])}
      onRemove={(index) => change(items.toSpliced(index, 1))}
    >
      {(item, index) => (
        <div className="grid grid-cols-[2fr_3fr] items-start gap-1">
          <Input
            aria-label={t('Name')}
            placeholder={t('Name')}
            value={item.key}
            onChange={({ target }) => change(items.with(index, { ...item, key: target.value }))}
          />
          <CodeInput
            label={t('Value')}
            placeholder={t('Value')}
            language="text"
            scope={scope}
            value={item.text}
            onChange={(text) => change(items.with(index, { ...item, text }))}
          />
        </div>
      )}
    </Rows>
  )
}

/** For a name that others refer to: it is taken whole, on Enter or on leaving the field. */
export function NameInput({
  value,
  onCommit,
  ...rest
}: Omit<ComponentProps<'input'>, 'value'> & { value: string; onCommit: (name: string) => void }) {
  const [typed, setTyped] = useState<string>()
  const commit = () => {
    if (typed?.trim() && typed.trim() !== value) onCommit(typed.trim())
    setTyped(undefined)
  }
  return (
    <Input
      {...rest}
      value={typed ?? value}
      onChange={({ target }) => setTyped(target.value)}
      onBlur={commit}
      onKeyDown={({ key, nativeEvent }) => {
        if (key === 'Enter' && !nativeEvent.isComposing) commit()
        if (key === 'Escape') setTyped(undefined)
      }}
    />
  )
}

export const secretHint = () => t('Write a secret as {{example}}.', { example: '{{ secrets.NAME }}' })
