import { create } from 'zustand'
import { Board, type service } from '@/api'
import { t } from '@/i18n'
import type { Route } from '@/router'
import { stepTitle } from '@/steps/titles'
import { confirmDeleting, toast } from '@/ui'
import { stateLook } from './states'

export type Card = service.BoardCard

type Open = { dialog: 'details' | 'edit' | 'hand'; card: Card } | { dialog: 'add'; state: string }

interface Shown {
  open?: Open
  /** The card that takes the focus when it shows up in this state, and the words that say so. */
  moved?: { id: string; state: string; words: string }
}

export const useShown = create<Shown>(() => ({}))
export const show = (open?: Open) => useShown.setState({ open })

export const titleOf = (card: Card) =>
  card.kind === 'own' || card.kind === 'defect' || !card.step ? card.title : stepTitle(card.step)

export const runOf = ({ run, step, team }: Card): Route => ({ page: 'runs', id: run, step: step?.path ?? team })

/** Dropping a card on Working hands it to a role. */
export const dropsOf = (card: Card) => (card.locked ? [] : [...card.moves, 'working'])

export function move(card: Card, state: string) {
  if (state === 'working') return show({ dialog: 'hand', card })
  const words = t('{{title}} moved to {{state}}.', { title: card.title, state: stateLook(state).label })
  Board.Move(card.id, state).then(() => useShown.setState({ moved: { id: card.id, state, words } }), toast.error)
}

export async function remove(card: Card) {
  const sure = await confirmDeleting(
    t('Delete “{{title}}”?', { title: card.title }),
    card.run ? t('Its runs stay in Runs.') : undefined,
  )
  if (sure) await Board.Delete(card.id).then(() => show(), toast.error)
}
