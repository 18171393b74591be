import { Ellipsis, type LucideIcon } from 'lucide-react'
import { DropdownMenu } from 'radix-ui'
import type { ReactElement } from 'react'
import { t } from '@/i18n'
import { IconButton } from './Button'
import { cn, optionStyle, popupStyle } from './cn'

export interface MenuItem {
  label: string
  icon?: LucideIcon
  onSelect: () => void
  shortcut?: string
  danger?: boolean
  /** A string is the reason, shown under the label. */
  disabled?: boolean | string
}

interface Props {
  items: (MenuItem | 'separator')[]
  /** The name of the usual "…" button. */
  label?: string
  /** A button to use in its place. */
  trigger?: ReactElement
  align?: 'start' | 'end'
}

export function Menu({ items, label = t('More'), trigger, align = 'end' }: Props) {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>
        {trigger ?? <IconButton icon={Ellipsis} label={label} tooltip="" />}
      </DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          align={align}
          sideOffset={4}
          collisionPadding={8}
          className={cn(popupStyle, 'max-w-80 min-w-44 p-1')}
        >
          {items.map((item, index) =>
            item === 'separator' ? (
              <DropdownMenu.Separator key={index} className="-mx-1 my-1 border-t" />
            ) : (
              <MenuRow key={index} item={item} />
            ),
          )}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  )
}

export function MenuRow({ item }: { item: MenuItem }) {
  return (
    <DropdownMenu.Item
      disabled={Boolean(item.disabled)}
      onSelect={() => item.onSelect()}
      className={cn(optionStyle, item.danger && 'text-danger', 'data-disabled:text-faint')}
    >
      {item.icon && <item.icon className={cn(!item.danger && 'text-faint')} />}
      <span className="flex-1">
        {item.label}
        {typeof item.disabled === 'string' && <span className="block text-xs">{item.disabled}</span>}
      </span>
      {item.shortcut && <kbd className="pl-4 font-sans text-xs text-faint">{item.shortcut}</kbd>}
    </DropdownMenu.Item>
  )
}
