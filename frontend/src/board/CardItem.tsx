import { ArrowUpRight, Ellipsis, Pencil, Play, Trash2 } from 'lucide-react'
import { type KeyboardEvent, memo, useEffect, useRef } from 'react'
import { said, t, useLanguage } from '@/i18n'
import { navigate } from '@/router'
import { cn, IconButton, Menu, type MenuItem } from '@/ui'
import { type Card, move, remove, runOf, show, titleOf, useShown } from './actions'
import { CardFace } from './CardFace'
import { press, useDrag } from './drag'
import { stateLook } from './states'

const frame = 'flex flex-col gap-1.5 rounded-lg border bg-raised p-2.5 shadow-card select-none'
const titleStyle = 'line-clamp-3 text-left leading-[18px] font-medium wrap-anywhere'

function menuOf(card: Card): (MenuItem | 'separator')[] {
  const moves = card.moves.map((state) => {
    const { label, icon } = stateLook(state)
    return { label: t('Move to {{state}}', { state: label }), icon, onSelect: () => move(card, state) }
  })
  const own = [
    { label: t('Hand to a role…'), icon: Play, onSelect: () => show({ dialog: 'hand', card }) },
    { label: t('Edit…'), icon: Pencil, onSelect: () => show({ dialog: 'edit', card }) },
    ...moves,
  ]
  return [
    ...(card.locked ? [] : own),
    ...(card.run ? [{ label: t('Open the run'), icon: ArrowUpRight, onSelect: () => navigate(runOf(card)) }] : []),
    'separator',
    { label: t('Delete'), icon: Trash2, danger: true, disabled: said(card.locked ?? ''), onSelect: () => remove(card) },
  ]
}

/** `states` is the order of the columns. */
export const CardItem = memo(function CardItem({ card, states }: { card: Card; states: string[] }) {
  useLanguage()
  const title = titleOf(card)
  const lifted = useDrag((drag) => drag.card?.id === card.id)
  const arrived = useShown(({ moved }) => moved?.id === card.id && moved.state === card.state)
  const opener = useRef<HTMLButtonElement>(null)
  useEffect(() => {
    if (arrived && document.activeElement === document.body) opener.current?.focus()
  }, [arrived])

  const moveByKey = ({ key, shiftKey }: KeyboardEvent) => {
    const at = states.indexOf(card.state)
    const ahead = { ArrowRight: states.slice(at), ArrowLeft: states.slice(0, at).reverse() }[key]
    const next = ahead?.find((state) => card.moves.includes(state))
    if (shiftKey && next) move(card, next)
  }
  return (
    <li className="group relative">
      <div
        className={cn(
          frame,
          'hover:border-line-strong',
          !card.locked && 'cursor-grab touch-pan-y',
          lifted && 'opacity-40',
        )}
        onPointerDown={(event) => press(card, event)}
      >
        <button
          ref={opener}
          type="button"
          aria-keyshortcuts={card.locked ? undefined : 'Shift+ArrowLeft Shift+ArrowRight'}
          className="mr-4 cursor-[inherit] outline-none after:absolute after:inset-0 after:rounded-lg after:outline-accent focus-visible:after:outline-2"
          onClick={() => show({ dialog: 'details', card })}
          onKeyDown={moveByKey}
        >
          <span className={titleStyle}>{title}</span>
        </button>
        <CardFace card={card} />
      </div>
      <Menu
        items={menuOf(card)}
        trigger={
          <IconButton
            size="sm"
            icon={Ellipsis}
            label={t('More for {{title}}', { title })}
            tooltip=""
            className="absolute top-1.5 right-1 size-6 opacity-0 group-focus-within:opacity-100 group-hover:opacity-100 aria-expanded:opacity-100"
          />
        }
      />
    </li>
  )
})

/** The card under the pointer while it is dragged. */
export function Lifted() {
  const { card, box } = useDrag()
  return (
    card && (
      <div aria-hidden style={box} className={cn(frame, 'pointer-events-none fixed z-30 rotate-1 shadow-pop')}>
        <span className={cn(titleStyle, 'mr-4')}>{card.title}</span>
        <CardFace card={card} />
      </div>
    )
  )
}
