import type { UseQueryResult } from '@tanstack/react-query'
import { CircleAlert, CircleCheck, Info, LoaderCircle, type LucideIcon, RotateCw, TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import { errorOf } from '@/api'
import { t } from '@/i18n'
import { type Tone, tones } from './Badge'
import { Button } from './Button'
import { cn } from './cn'

interface EmptyProps {
  icon: LucideIcon
  title: string
  /** What to do next. */
  children?: ReactNode
  action?: ReactNode
  className?: string
}

export function EmptyState({ icon: Icon, title, children, action, className }: EmptyProps) {
  return (
    <div className={cn('m-auto flex max-w-md flex-col items-center px-6 py-12 text-center', className)}>
      <span className="mb-4 grid size-10 place-items-center rounded-xl border bg-raised text-muted shadow-card">
        <Icon className="size-5" />
      </span>
      <h2 className="text-base font-semibold">{title}</h2>
      {children && <div className="mt-1 max-w-full break-words text-muted">{children}</div>}
      {action && <div className="mt-4 flex gap-2">{action}</div>}
    </div>
  )
}

export function ErrorState({
  error,
  title,
  onRetry,
  action,
}: {
  error: unknown
  title?: string
  onRetry?: () => unknown
  action?: ReactNode
}) {
  const retry = onRetry && (
    <Button icon={RotateCw} onClick={() => onRetry()}>
      {t('Try again')}
    </Button>
  )
  return (
    <div role="alert" className="flex flex-1">
      <EmptyState icon={CircleAlert} title={title ?? t('This could not be loaded')} action={action ?? retry}>
        {errorOf(error).message}
      </EmptyState>
    </div>
  )
}

/** Stays unseen for a moment, so that a quick load does not flicker. */
export function Loading() {
  return (
    <div
      role="status"
      aria-label={t('Loading')}
      className="m-auto p-8 text-faint transition-opacity delay-300 starting:opacity-0"
    >
      <LoaderCircle className="mx-auto size-5 animate-spin" />
    </div>
  )
}

const noticeIcons = { neutral: Info, accent: Info, ok: CircleCheck, warn: TriangleAlert, danger: CircleAlert }

/** A message in the flow of a page or a form. */
export function Notice({
  tone = 'neutral',
  action,
  className,
  children,
}: {
  tone?: Tone
  action?: ReactNode
  className?: string
  children: ReactNode
}) {
  const Icon = noticeIcons[tone]
  return (
    <div
      role={tone === 'danger' ? 'alert' : 'status'}
      className={cn('flex items-start gap-2 rounded-lg px-3 py-2', tones[tone], className)}
    >
      <Icon className="mt-0.5" />
      <div className="min-w-0 flex-1 break-words text-fg">{children}</div>
      {action && <div className="-my-1 -mr-1 self-center">{action}</div>}
    </div>
  )
}

export function Loaded<T>({ query, children }: { query: UseQueryResult<T>; children: (data: T) => ReactNode }) {
  if (query.data !== undefined) return children(query.data)
  return query.error ? <ErrorState error={query.error} onRetry={query.refetch} /> : <Loading />
}
