import { useState } from 'react'
import { t } from '@/i18n'
import { Dialog, matches, SearchInput } from '@/ui'
import { KeyCaps } from './KeyCaps'
import { keysText } from './keys'
import { groupsOf, offered } from './offers'

/** An action that takes all four arrows shows them as one key. */
const shownOf = ([first = '', ...others]: string[] = []) =>
  others.filter((keys) => keys.includes('Arrow')).length === 3 ? first.replace(/Arrow\w+/, '←→↑↓') : first

export function ShortcutSheet({ onClose }: { onClose: () => void }) {
  const [search, setSearch] = useState('')
  const groups = groupsOf(offered().filter(({ label, keys }) => keys && matches(search, label, ...keys.map(keysText))))
  return (
    <Dialog
      size="xl"
      title={t('Keyboard shortcuts')}
      description={t('These work on this page. The editor has more than any other.')}
      onClose={onClose}
    >
      <SearchInput label={t('Find a shortcut')} value={search} onChange={setSearch} />
      {/* It takes the focus so that the arrow keys can scroll it. */}
      <div role="group" aria-label={t('Keyboard shortcuts')} tabIndex={0} className="flex flex-col gap-4 rounded">
        {groups.map(([title, actions]) => (
          <section key={title}>
            <h3 className="mb-1 text-xs font-medium text-faint">{title}</h3>
            <dl className="columns-3 gap-8">
              {actions.map(({ id, label, keys }) => (
                <div key={id} className="flex min-h-7 break-inside-avoid items-center justify-between gap-3">
                  <dt>{label.replace(/…$/, '')}</dt>
                  <dd>
                    <KeyCaps keys={shownOf(keys)} />
                  </dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
        {groups.length === 0 && <p className="text-faint">{t('Nothing matches.')}</p>}
      </div>
    </Dialog>
  )
}
