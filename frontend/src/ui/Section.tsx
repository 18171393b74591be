import { ChevronRight } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { cn } from '.'

export function Section({ title, action, children }: { title: string; action?: ReactNode; children: ReactNode }) {
  return (
    <section className="flex min-w-0 flex-col gap-2">
      <div className="flex min-h-4 items-center justify-between gap-2">
        <h3 className="text-xs font-medium text-faint">{title}</h3>
        {action}
      </div>
      {children}
    </section>
  )
}

interface FoldProps {
  summary: ReactNode
  /** Whether it is open, until a person chooses. */
  open?: boolean
  /** Draws it as a box, with its content edge to edge. */
  boxed?: boolean
  className?: string
  children: ReactNode
}

/** What is folded away is not rendered at all. */
export function Fold({ summary, open: usual = false, boxed, className, children }: FoldProps) {
  const [chosen, setChosen] = useState<boolean>()
  const open = chosen ?? usual
  return (
    <div className={cn('min-w-0', boxed && 'overflow-hidden rounded-lg border', className)}>
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setChosen(!open)}
        className={cn(
          'flex w-full items-center gap-1.5 text-left',
          boxed
            ? 'min-h-8 rounded-lg px-2 -outline-offset-2 hover:bg-hover'
            : 'min-h-6 rounded text-muted hover:text-fg',
        )}
      >
        <ChevronRight className={cn('size-3.5 text-faint', open && 'rotate-90')} />
        {summary}
      </button>
      {open && <div className={boxed ? 'border-t' : 'mt-1'}>{children}</div>}
    </div>
  )
}

/** Names and their values. A fact without a value is left out. */
export function Facts({ facts }: { facts: [name: string, value: ReactNode][] }) {
  return (
    <dl className="grid grid-cols-[6rem_minmax(0,1fr)] gap-x-2 gap-y-1">
      {facts.map(
        ([name, value]) =>
          value && (
            <div key={name} className="contents">
              <dt className="text-muted">{name}</dt>
              <dd className="wrap-anywhere">{value}</dd>
            </div>
          ),
      )}
    </dl>
  )
}

export const linkStyle = 'rounded text-accent-text underline-offset-2 hover:underline'
