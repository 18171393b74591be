import { useState } from 'react'
import { capsOf, keysText } from '@/actions/keys'
import { groupsOf, offered } from '@/actions/offers'
import { t } from '@/i18n'
import { Dialog, matches, SearchInput } from '@/ui'
import { KeyCaps } from './KeyCaps'

/** An action that takes several arrows shows them as one key. */
function shownOf(all: string[] = []) {
  const [first = ''] = all
  const arrows = all.filter((keys) => keys.includes('Arrow')).map((keys) => capsOf(keys).at(-1))
  return first.replace(/Arrow\w+/, arrows.join(''))
}

export function ShortcutSheet({ onClose }: { onClose: () => void }) {
  const [search, setSearch] = useState('')
  const groups = groupsOf(offered().filter(({ label, keys }) => keys && matches(search, label, ...keys.map(keysText))))
  // The page's own keys come first.
  const everywhere = [t('General'), t('Go to')]
  groups.sort(([a], [b]) => Number(everywhere.includes(a)) - Number(everywhere.includes(b)))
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
