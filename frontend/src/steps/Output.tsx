import { useLayoutEffect, useRef } from 'react'
import { cn, LongText } from '@/ui'

// eslint-disable-next-line no-control-regex -- Terminal colours and cursor moves start with the escape character.
const terminalCodes = /\u001b\[[\d;?]*[A-Za-z]/g

/** What a program printed. With `follow` it keeps its end in view. */
export function Output({ text, follow, className }: { text: string; follow?: boolean; className?: string }) {
  const box = useRef<HTMLDivElement>(null)
  useLayoutEffect(() => {
    if (follow) box.current?.scrollTo(0, box.current.scrollHeight)
  }, [follow, text])
  return (
    <div
      ref={box}
      tabIndex={0}
      className={cn('max-h-72 overflow-y-auto bg-sunken px-3 py-2 font-mono text-xs -outline-offset-2', className)}
    >
      <LongText text={text.replace(terminalCodes, '')} className="leading-[18px] [font-variant-ligatures:none]" />
    </div>
  )
}
