import { FolderGit2, Plus } from 'lucide-react'
import type { service } from '@/api'
import { t } from '@/i18n'
import { Button, cn, groupBy, IconButton, lastName, tones } from '@/ui'
import { dropsOf, show } from './actions'
import { CardItem } from './CardItem'
import { useDrag } from './drag'
import { stateLook } from './states'

interface Props {
  column: service.BoardColumn
  states: string[]
  /** Absent once no more can be shown. */
  onMore?: () => void
}

/** The workspace with the most recent card comes first. */
const byWorkspace = (cards: service.BoardCard[]) => [...groupBy(cards, ({ workspace }) => workspace ?? '')]

export function Column({ column: { state, total, cards }, states, onMore }: Props) {
  const { label, icon: Icon, tone, empty } = stateLook(state)
  const takes = useDrag(({ card }) => card && dropsOf(card).includes(state))
  const over = useDrag((drag) => drag.over === state)
  return (
    <section
      aria-label={label}
      data-column={state}
      className={cn(
        'flex min-w-44 flex-1 basis-0 flex-col rounded-xl border border-transparent bg-fg/[0.025] transition-colors',
        takes && 'border-dashed border-accent/50',
        over && 'border-solid border-accent bg-accent-soft',
      )}
    >
      <div className="flex h-10 shrink-0 items-center gap-1.5 pr-1 pl-3">
        <Icon className={cn('size-3.5', tones[tone], 'bg-transparent')} />
        <h2 className="font-medium">{label}</h2>
        <span className="flex-1 text-xs text-faint tabular-nums">{total.toLocaleString()}</span>
        {(state === 'backlog' || state === 'todo') && (
          <IconButton
            size="sm"
            icon={Plus}
            label={t('Add a card to {{state}}', { state: label })}
            onClick={() => show({ dialog: 'add', state })}
          />
        )}
      </div>
      <div className="flex min-h-0 flex-1 flex-col gap-2 overflow-y-auto px-1.5 pt-0.5 pb-1.5">
        {byWorkspace(cards).map(([workspace, cards], index) => (
          <div key={workspace} className="flex flex-col gap-1.5">
            {(workspace || index > 0) && (
              <h3 title={workspace} className="flex items-center gap-1.5 px-1.5 text-xs font-medium text-muted">
                <FolderGit2 className="size-3.5" />
                <span className="truncate">{workspace ? lastName(workspace) : t('No workspace')}</span>
              </h3>
            )}
            <ul className="flex flex-col gap-1.5">
              {cards.map((card) => (
                <CardItem key={card.id} card={card} states={states} />
              ))}
            </ul>
          </div>
        ))}
        {total === 0 && <p className="px-1.5 text-xs text-faint">{empty}</p>}
        {total > cards.length &&
          (onMore ? (
            <Button size="sm" variant="ghost" onClick={onMore}>
              {t('Show more')}
            </Button>
          ) : (
            <p className="p-1.5 text-xs text-faint">{t('Use the filters to reach older cards.')}</p>
          ))}
      </div>
    </section>
  )
}
