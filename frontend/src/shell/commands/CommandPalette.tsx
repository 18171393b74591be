import { Command } from 'cmdk'
import { Check, Search } from 'lucide-react'
import { Dialog } from 'radix-ui'
import { useRef, useState } from 'react'
import { perform } from '@/actions/action'
import { isPress } from '@/actions/keys'
import { groupsOf } from '@/actions/offers'
import { t } from '@/i18n'
import { cn, optionStyle } from '@/ui'
import { KeyCaps } from './KeyCaps'
import { type Entry, useEntries } from './useEntries'

/** With `toRun` it lists only workflows, and runs the one chosen. */
export function CommandPalette({ toRun = false, onClose }: { toRun?: boolean; onClose: () => void }) {
  const [search, setSearch] = useState('')
  const [opener] = useState(document.activeElement)
  const chosen = useRef<Entry>(undefined)
  const entries = useEntries(search, toRun)
  const title = toRun ? t('Run a workflow') : t('Search and commands')

  // What was chosen acts once the focus is back, so that it finds the page as its key would.
  const closed = (event: Event) => {
    event.preventDefault()
    if (opener instanceof HTMLElement && document.activeElement === document.body) opener.focus({ preventScroll: true })
    if (chosen.current) void perform(chosen.current)
  }
  const choose = (entry: Entry) => {
    chosen.current = entry
    onClose()
  }
  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-40 flex items-start justify-center bg-black/20 pt-[14vh] dark:bg-black/50">
          <Dialog.Content
            aria-describedby={undefined}
            onCloseAutoFocus={closed}
            onKeyDown={(event) => {
              if (!isPress('Mod+K', event.nativeEvent)) return
              event.preventDefault()
              onClose()
            }}
            className="w-[40rem] max-w-full overflow-hidden rounded-xl border bg-raised shadow-pop outline-none"
          >
            <Dialog.Title className="sr-only">{title}</Dialog.Title>
            <Command shouldFilter={false} loop vimBindings={false} label={title}>
              <div className="flex items-center gap-2.5 border-b px-4">
                <Search className="text-faint" />
                <Command.Input
                  value={search}
                  onValueChange={setSearch}
                  placeholder={
                    toRun ? t('Which workflow?') : t('Type a command, or find a workflow, role, run or setting')
                  }
                  className="h-12 flex-1 text-[15px] outline-none"
                />
              </div>
              <Command.List
                label={t('Results')}
                className="max-h-[min(26rem,60vh)] scroll-pt-8 scroll-pb-1.5 overflow-y-auto px-1.5"
              >
                {groupsOf(entries).map(([heading, group]) => (
                  <Command.Group
                    key={heading}
                    heading={<div className="px-2.5 pt-2.5 pb-1 text-xs font-medium text-faint">{heading}</div>}
                    value={heading}
                    className="last:pb-1.5"
                  >
                    {group.map((entry) => (
                      <Row key={entry.id} entry={entry} onSelect={() => choose(entry)} />
                    ))}
                  </Command.Group>
                ))}
              </Command.List>
              {entries.length === 0 && (
                <p role="status" className="p-6 text-center text-faint">
                  {t('Nothing matches.')}
                </p>
              )}
            </Command>
          </Dialog.Content>
        </Dialog.Overlay>
      </Dialog.Portal>
    </Dialog.Root>
  )
}

function Row({ entry, onSelect }: { entry: Entry; onSelect: () => void }) {
  const { id, icon: Icon, label, detail, disabled, checked, keys } = entry
  return (
    <Command.Item
      value={id}
      disabled={Boolean(disabled)}
      onSelect={onSelect}
      className={cn(optionStyle, 'h-9 gap-2.5 px-2.5', disabled && 'text-faint')}
    >
      <Icon className="text-faint" />
      <span className="max-w-[70%] shrink-0 truncate">{label}</span>
      <span className="min-w-0 flex-1 truncate text-xs text-muted">
        {typeof disabled === 'string' ? disabled : detail}
      </span>
      {checked && <Check role="img" aria-label={t('On')} className="text-accent-text" />}
      {keys?.[0] && <KeyCaps keys={keys[0]} />}
    </Command.Item>
  )
}
