import { type ReactNode, useEffect, useRef, useState } from 'react'

export const chunkSize = 25

interface Props {
  count: number
  /** What a row is taken to measure until it has been seen. */
  rowHeight: number
  /** A row that stays rendered wherever it is. */
  kept?: number
  children: (from: number, to: number) => ReactNode
}

/** A long list of which only the stretches in sight are rendered. Its rows may differ in height, and hold such lists. */
export function Chunks({ count, rowHeight, kept = -1, children }: Props) {
  return Array.from({ length: Math.ceil(count / chunkSize) }, (_, index) => {
    const [from, to] = [index * chunkSize, Math.min(count, (index + 1) * chunkSize)]
    return (
      <Chunk key={index} guess={(to - from) * rowHeight} kept={index === 0 || (kept >= from && kept < to)}>
        {() => children(from, to)}
      </Chunk>
    )
  })
}

function Chunk({ guess, kept, children }: { guess: number; kept: boolean; children: () => ReactNode }) {
  const box = useRef<HTMLDivElement>(null)
  const [sight, setSight] = useState<{ near: boolean; height?: number }>({ near: false })
  useEffect(() => {
    const element = box.current!
    const observer = new IntersectionObserver(
      (entries) => {
        const near = entries.at(-1)!.isIntersecting || element.contains(document.activeElement)
        const height = element.offsetHeight
        setSight((was) => (was.near === near ? was : { near, height: near ? was.height : height }))
      },
      { root: element.closest('[data-scrolls]'), rootMargin: '300px' },
    )
    observer.observe(element)
    return () => observer.disconnect()
  }, [])
  const shown = kept || sight.near
  return (
    <div ref={box} style={{ minHeight: shown ? guess : Math.max(guess, sight.height ?? 0) }}>
      {shown && children()}
    </div>
  )
}
