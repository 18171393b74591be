import { Command } from 'cmdk'
import { Check, ChevronsUpDown, type LucideIcon } from 'lucide-react'
import { Popover } from 'radix-ui'
import { useState } from 'react'
import { t } from '@/i18n'
import { cn, optionStyle } from './cn'
import { useField } from './Field'
import { matches } from './matches'
import { Popup } from './Popup'
import { type ChoiceProps, triggerStyle } from './Select'

const mostShown = 100

interface Props extends ChoiceProps<string> {
  /** Accepts typed text that is not among the options. */
  allowCustom?: boolean
  autoFocus?: boolean
  /** A last row that does something else, such as making a new option. */
  action?: { label: string; icon: LucideIcon; onSelect: () => void }
}

/** A Select with a search box, for long lists. */
export function Combobox({ value, onChange, options, placeholder, allowCustom, action, className, ...rest }: Props) {
  const [open, setOpen] = useState(false)
  const [search, setSearch] = useState('')
  const chosen = options.find((option) => option.value === value)
  const typed = search.trim()
  const found = open ? options.filter((option) => matches(typed, option.label, option.value, option.hint)) : []
  const shown = found.slice(0, mostShown)
  if (allowCustom && typed && !options.some((option) => option.value === typed)) {
    shown.push({ value: typed, label: t('Use “{{typed}}”', { typed }) })
  }
  const show = (next: boolean) => {
    setOpen(next)
    setSearch('')
  }
  return (
    <Popover.Root open={open} onOpenChange={show} modal>
      <Popover.Trigger role="combobox" {...useField()} {...rest} className={cn(triggerStyle, className)}>
        {chosen?.icon}
        <span className={cn('flex-1 truncate', !chosen && !value && 'text-faint')}>
          {chosen?.label ?? (value || placeholder)}
        </span>
        <ChevronsUpDown className="size-3.5 text-faint" />
      </Popover.Trigger>
      <Popup
        aria-label={t('Choices')}

        className="w-(--radix-popover-trigger-width) min-w-72"
      >
        <Command shouldFilter={false} label={t('Search')} defaultValue={chosen && `=${value}`}>
          <Command.Input
            value={search}
            onValueChange={setSearch}
            placeholder={allowCustom ? t('Search, or type a name') : t('Search')}
            className="h-9 w-full border-b px-3 outline-none"
          />
          <Command.List className="max-h-[min(18rem,calc(var(--radix-popover-content-available-height)-2.5rem))] overflow-y-auto p-1">
            {shown.map((option) => (
              <Command.Item
                key={option.value}
                value={`=${option.value}`}
                className={optionStyle}
                onSelect={() => {
                  show(false)
                  onChange(option.value)
                }}
              >
                {option.icon}
                <span className="min-w-0 flex-1">
                  <span className="block truncate">{option.label}</span>
                  {option.hint && <span className="block truncate text-xs text-faint">{option.hint}</span>}
                </span>
                {option.value === value && <Check className="size-3.5" />}
              </Command.Item>
            ))}
            {action && (
              <Command.Item
                className={cn(optionStyle, 'text-accent-text')}
                onSelect={() => {
                  show(false)
                  action.onSelect()
                }}
              >
                <action.icon />
                {action.label}
              </Command.Item>
            )}
          </Command.List>
          {shown.length === 0 && <p className="px-3 pb-3 text-faint">{t('Nothing matches.')}</p>}
          {found.length > mostShown && (
            <p className="border-t px-3 py-2 text-xs text-faint">
              {t('Search to see {{more}} more.', { more: found.length - mostShown })}
            </p>
          )}
        </Command>
      </Popup>
    </Popover.Root>
  )
}
