import { Search } from 'lucide-react'
import { type ComponentProps, useEffect, useRef, useState } from 'react'
import { t } from '@/i18n'
import { cn, controlStyle } from './cn'
import { useField } from './Field'
import { readNumber, showNumber } from './number'
import { useComposition } from './useComposition'

export function Input({ className, ...rest }: ComponentProps<'input'>) {
  return (
    <input
      autoComplete="off"
      autoCapitalize="off"
      autoCorrect="off"
      spellCheck={false}
      {...useField()}
      {...rest}
      {...useComposition(rest)}
      className={cn(controlStyle, 'h-8', className)}
    />
  )
}

export function Textarea({ className, ...rest }: ComponentProps<'textarea'>) {
  return (
    <textarea
      rows={4}
      {...useField()}
      {...rest}
      {...useComposition(rest)}
      className={cn(controlStyle, 'resize-y py-1.5', className)}
    />
  )
}

type Controlled<T> = Omit<ComponentProps<'input'>, 'value' | 'onChange' | 'min' | 'max'> & {
  value: T
  onChange: (value: T) => void
}

export function SearchInput({ label, onChange, className, ...rest }: Controlled<string> & { label: string }) {
  return (
    <div className={cn('relative', className)}>
      <Search className="pointer-events-none absolute top-2 left-2 text-faint" />
      <Input
        role="searchbox"
        aria-label={label}
        placeholder={label}
        className="pl-8"
        onChange={(event) => onChange(event.target.value)}
        {...rest}
      />
    </div>
  )
}

type NumberProps = Controlled<number | undefined> & { min?: number; max?: number; decimal?: boolean }

/** Empty is undefined. Text that is no number in range is marked, blocks its form, and is never passed on. */
export function NumberInput({
  value,
  onChange,
  min = 0,
  max = Number.MAX_SAFE_INTEGER,
  decimal,
  ...rest
}: NumberProps) {
  const [typed, setTyped] = useState<{ text: string; over: number | undefined }>()
  const text = typed && typed.over === value ? typed.text : showNumber(value)
  const fits = (n?: number) => n === undefined || (n >= min && n <= max && (decimal || Number.isInteger(n)))
  const valid = fits(readNumber(text))
  const input = useRef<HTMLInputElement>(null)
  useEffect(() => {
    const wanted = decimal
      ? t('Enter a number, {{min}} or more.', { min })
      : t('Enter a whole number, {{min}} or more.', { min })
    input.current?.setCustomValidity(valid ? '' : wanted)
  }, [valid, decimal, min])
  return (
    <Input
      ref={input}
      inputMode={decimal ? 'decimal' : 'numeric'}
      {...rest}
      {...(!valid && { 'aria-invalid': true })}
      value={text}
      onChange={({ target }) => {
        const number = readNumber(target.value)
        setTyped({ text: target.value, over: fits(number) ? number : value })
        if (fits(number)) onChange(number)
      }}
    />
  )
}
