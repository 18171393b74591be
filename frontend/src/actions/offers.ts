import { useEffect, useLayoutEffect, useRef, useState } from 'react'
import { create } from 'zustand'
import { groupBy } from '@/ui'
import type { Action, Table } from './action'

interface Offer {
  current: { place: number; title: string; table: () => Table }
}

interface Watched {
  subscribe: (listener: () => void) => () => void
}

/** It changes whenever a table may have. */
export const useOffers = create<{ offers: Offer[] }>(() => ({ offers: [] }))
const changed = () => useOffers.setState({})

let lastPlace = 0
const nextPlace = () => ++lastPlace

/**
 * Offers a table of actions for as long as the component is mounted, under a heading in the palette and the sheet.
 * `table` is called whenever it is needed. The menus follow each render, and each change of the store `watched`.
 */
export function useOffer(title: string, table: () => Table, watched?: Watched): void {
  // A page renders before its parts, though its effects run after theirs.
  const [place] = useState(nextPlace)
  const offer = useRef({ place, title, table })
  useLayoutEffect(() => {
    offer.current = { place, title, table }
    changed()
  })
  useEffect(() => {
    useOffers.setState(({ offers }) => ({
      offers: [...offers, offer].sort((a, b) => a.current.place - b.current.place),
    }))
    return () => useOffers.setState(({ offers }) => ({ offers: offers.filter((other) => other !== offer) }))
  }, [])
  useEffect(() => watched?.subscribe(changed), [watched])
}

export type Offered = Action & { id: string; name: string; title: string }

/** All that can be done now, in the order offered. */
export function offered(): Offered[] {
  return useOffers
    .getState()
    .offers.flatMap(({ current: { title, table } }) =>
      Object.entries(table()).map(([name, action]) => ({ ...action, id: `${title}/${name}`, name, title })),
    )
}

/** By heading, in the order that the headings first occur. */
export const groupsOf = <T extends { title: string }>(actions: T[]) => [...groupBy(actions, ({ title }) => title)]
