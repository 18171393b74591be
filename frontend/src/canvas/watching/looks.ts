import type { service } from '@/api'
import { neverRan } from '@/steps/looks'
import { standIn } from '@/steps/StepStatus'
import { statusLook } from '@/ui'
import type { Outline } from '../board/Card'

type Card = service.Card

export function outlineOf(card?: Card): Outline {
  const { tone } = statusLook(card?.status)
  return neverRan(card) ? 'idle' : tone === 'neutral' || standIn(card) ? 'plain' : tone
}

/** Whether a value went along a wire, is being worked on at its end, or never will go. */
export function wireLook(port: string, from: Card | undefined, to: Card | undefined, tolerant: boolean) {
  const gave = from?.status === 'succeeded' || (from?.status === 'failed' && tolerant)
  if (neverRan(to) || neverRan(from)) return 'dead'
  if (!gave) return undefined
  if (port && port !== from.port) return 'dead'
  return to?.status === 'running' ? 'active' : 'taken'
}
