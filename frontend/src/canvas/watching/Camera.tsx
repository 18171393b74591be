import { useReactFlow, useViewportStore } from '@xyflow/react'
import { useEffect, useEffectEvent, useState } from 'react'
import { useView } from '../board/useView'
import { useShown, useWatch } from './watch'

/** A step that is over sooner is not worth a move. */
const LINGER_MS = 600

/** Keeps in sight the selected step or, with none, one that needs a person or, until the canvas is touched, one at work. */
export function Camera({ selected }: { selected: string | undefined }) {
  const { nodes } = useWatch().document
  const view = useView()
  const ready = useReactFlow().viewportInitialized
  const width = useViewportStore((viewport) => viewport.width)
  const troubled = useShown(
    ({ cards }) =>
      [...cards.values()].find(({ status, children }) => !children && (status === 'waiting' || status === 'failed'))
        ?.node,
  )

  // A run's panels cover other parts of the window than the editor's did.
  useEffect(() => {
    if (ready) view.uncrop(nodes)
  }, [view, nodes, ready])

  useEffect(() => {
    if (ready && selected) view.show(nodes, selected)
  }, [view, nodes, ready, selected, width])

  const offer = useEffectEvent((id: string) => selected ?? view.show(nodes, id))
  useEffect(() => {
    if (ready && troubled) offer(troubled)
  }, [ready, troubled])

  const [touched, setTouched] = useState(false)
  useEffect(() => {
    const listening = new AbortController()
    for (const type of ['pointerdown', 'wheel', 'keydown'])
      view
        .element()
        ?.addEventListener(type, () => setTouched(true), { capture: true, passive: true, signal: listening.signal })
    return () => listening.abort()
  }, [view, ready])
  const working = useShown(
    ({ cards }) => [...cards.values()].find(({ status, children }) => !children && status === 'running')?.node,
  )
  useEffect(() => {
    if (!ready || !working || troubled || touched) return
    const timer = setTimeout(() => offer(working), LINGER_MS)
    return () => clearTimeout(timer)
  }, [ready, working, troubled, touched])
  return null
}
