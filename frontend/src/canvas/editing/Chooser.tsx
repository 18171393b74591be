import { Command } from 'cmdk'
import { Popover } from 'radix-ui'
import type { KeyboardEvent, ReactNode } from 'react'
import { createPortal } from 'react-dom'
import { t } from '@/i18n'
import { cn, optionStyle, Popup } from '@/ui'
import { useView } from '../board/useView'
import type { Point } from '../graph/types'

export interface Entry {
  key: string
  label: string
  hint?: string
  icon: ReactNode
  disabled?: boolean
  /** It leads to another list. */
  staysOpen?: boolean
  onTake: () => void
}

interface Props {
  label: string
  /** A point of the window. */
  at: Point
  search: string
  onSearch: (search: string) => void
  entries: Entry[]
  onClose: () => void
  foot?: string
}

/** A list to search in, over the canvas. It gives the focus back to the canvas or, on Tab, to what comes after that. */
export function Chooser({ label, at, search, onSearch, entries, onClose, foot }: Props) {
  const view = useView()
  const leaveOnTab = (event: KeyboardEvent) => {
    // WebKitGTK has no name for the key when Shift is held.
    if (event.code !== 'Tab') return
    event.preventDefault()
    event.stopPropagation()
    onClose()
    if (!event.shiftKey) view.element()?.querySelector('button')?.focus()
  }
  return (
    <Popover.Root open onOpenChange={onClose}>
      {createPortal(<Popover.Anchor className="fixed" style={{ left: at.x, top: at.y }} />, document.body)}
      <Popup
        aria-label={label}
        side="right"

        alignOffset={-18}
        sideOffset={12}

        className="w-80"
        onKeyDownCapture={leaveOnTab}
        onCloseAutoFocus={(event) => {
          event.preventDefault()
          if (document.activeElement === document.body) view.focus()
        }}
      >
        <Command shouldFilter={false} label={label}>
          <Command.Input
            value={search}
            onValueChange={onSearch}
            placeholder={label}
            className="h-9 w-full border-b px-3 outline-none"
          />
          <Command.List label={label} className="max-h-80 overflow-y-auto p-1">
            {entries.map(({ key, label, hint, icon, disabled, staysOpen, onTake }) => (
              <Command.Item
                key={key}
                value={key}
                disabled={disabled}
                className={cn(optionStyle, 'gap-3', disabled && 'text-faint')}
                onSelect={() => {
                  onTake()
                  if (staysOpen) return
                  onClose()
                  view.focus()
                }}
              >
                {icon}
                <span className="min-w-0 flex-1">
                  <span className="block truncate">{label}</span>
                  <span className={cn('block text-xs text-faint', !disabled && 'truncate')}>{hint}</span>
                </span>
              </Command.Item>
            ))}
          </Command.List>
          {entries.length === 0 && <p className="px-3 pb-3 text-faint">{t('Nothing matches.')}</p>}
          {foot && <p className="border-t px-3 py-1.5 text-xs text-faint">{foot}</p>}
        </Command>
      </Popup>
    </Popover.Root>
  )
}
