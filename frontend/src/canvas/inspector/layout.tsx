import { ChevronRight } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { cn } from '@/ui'
import { useErrorAt } from './subject'

interface SectionProps {
  title: string
  /** It opens by itself when one of these has a problem. */
  fields?: string[]
  open?: boolean
  count?: number
  children: ReactNode
}

export function Section({ title, fields = [], open = false, count, children }: SectionProps) {
  const faulty = Boolean(useErrorAt()(...fields))
  const [shown, setShown] = useState(open || faulty)
  const [wasFaulty, setWasFaulty] = useState(faulty)
  if (faulty !== wasFaulty) {
    setWasFaulty(faulty)
    setShown(shown || faulty)
  }
  return (
    <section aria-label={title} className="border-t">
      <button
        type="button"
        aria-expanded={shown}
        className={cn(
          'flex h-10 w-full items-center gap-2 px-4 text-left font-semibold -outline-offset-2 hover:bg-hover',
          faulty && !shown && 'text-danger',
        )}
        onClick={() => setShown(!shown)}
      >
        {title}
        {Boolean(count) && <span className="text-xs font-normal text-faint">{count}</span>}
        <ChevronRight className={cn('ml-auto size-3.5 text-faint transition-transform', shown && 'rotate-90')} />
      </button>
      {shown && <div className="flex flex-col gap-4 px-4 pt-1 pb-4">{children}</div>}
    </section>
  )
}

/** The fields at the top of the inspector, which are always open. */
export const Main = ({ children }: { children: ReactNode }) => <div className="flex flex-col gap-4 p-4">{children}</div>
export const Pair = ({ children }: { children: ReactNode }) => <div className="grid grid-cols-2 gap-3">{children}</div>
export const Hint = ({ children }: { children: ReactNode }) => (
  <p className="text-xs break-words text-faint">{children}</p>
)
