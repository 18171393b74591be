import type { ReactNode } from 'react'
import { cn } from './cn'
import { pageStart } from './focus'

interface HeaderProps {
  title: ReactNode
  /** The list that this page belongs to, shown as a link before the title. */
  parent?: { label: string; href: string }
  /** Shown just after the title. */
  detail?: ReactNode
  actions?: ReactNode
}

export function PageHeader({ title, parent, detail, actions }: HeaderProps) {
  return (
    <header className="flex h-12 shrink-0 items-center gap-2 border-b bg-surface pr-3 pl-6">
      {parent && (
        <>
          <a href={parent.href} className="shrink-0 rounded text-muted hover:text-fg">
            {parent.label}
          </a>
          <span aria-hidden className="text-faint">
            /
          </span>
        </>
      )}
      <h1 className="truncate font-semibold">{title}</h1>
      {detail}
      <div className="ml-auto flex shrink-0 items-center gap-2">{actions}</div>
    </header>
  )
}

/** A header over a body that scrolls. */
export function Page({ className, children, ...header }: HeaderProps & { className?: string; children: ReactNode }) {
  return (
    <div className="flex h-full min-h-0 min-w-0 flex-1 flex-col">
      <PageHeader {...header} />
      <div
        {...pageStart}
        className={cn('relative flex min-h-0 flex-1 flex-col overflow-y-auto -outline-offset-2', className)}
      >
        {children}
      </div>
    </div>
  )
}
