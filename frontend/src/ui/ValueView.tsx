import { ChevronRight } from 'lucide-react'
import { memo, useMemo, useState } from 'react'
import { plural, t, useLanguage } from '@/i18n'
import { Button } from './Button'
import { cn } from './cn'
import { CopyButton } from './CopyButton'
import { LongText } from './LongText'
import { Markdown } from './Markdown'

const page = 100

/** A value as it is copied or saved. */
export const textOf = (value: unknown) => (typeof value === 'string' ? value : JSON.stringify(value ?? null, null, 2))

interface Props {
  value: unknown
  /** Shows it as it would be copied. */
  plain?: boolean
  /** What a text holds as JSON, to be shown in its place. */
  tree?: unknown
  className?: string
}

/** Any JSON value: text as Markdown, the rest as a tree. Only what is unfolded is laid out, so size costs nothing. */
export const ValueView = memo(function ValueView({ value, plain, tree, className }: Props) {
  useLanguage()
  return (
    <div className={cn('flex min-w-0 items-start rounded-lg border bg-sunken', className)}>
      <div className="min-w-0 flex-1 py-2 pl-3">
        {typeof value === 'string' && value !== '' && !plain && !tree ? (
          <Markdown text={value} />
        ) : (
          <div className="font-mono text-xs leading-5">
            {plain ? <LongText text={textOf(value)} /> : <Entry value={tree ?? value} room={60} />}
          </div>
        )}
      </div>
      <CopyButton className="sticky top-1 m-1" text={() => textOf(value)} />
    </div>
  )
})

/** `room` is roughly how many rows an entry may unfold by itself. */
function Entry({ name, value, room }: { name?: string; value: unknown; room: number }) {
  const label = name !== undefined && <span className="max-w-[50%] shrink-0 truncate text-muted">{name}:</span>
  if (typeof value === 'object' && value !== null) return <Branch label={label} value={value} room={room} />
  return (
    <div className="flex gap-2">
      {label}
      {typeof value === 'string' ? (
        <LongText text={`"${value}"`} page={400} />
      ) : (
        <span className="text-accent-text">{JSON.stringify(value ?? null)}</span>
      )}
    </div>
  )
}

function Branch({ label, value, room }: { label: React.ReactNode; value: object; room: number }) {
  const keys = useMemo(() => (Array.isArray(value) ? undefined : Object.keys(value)), [value])
  const size = keys?.length ?? (value as unknown[]).length
  const [open, setOpen] = useState(!label || size <= room)
  const [shown, setShown] = useState(page)
  const names = keys?.slice(0, shown) ?? Array.from({ length: Math.min(size, shown) }, (_, index) => String(index))
  return (
    <div>
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        className="flex w-full items-center gap-2 rounded text-left hover:bg-hover"
      >
        {label}
        <span className="flex items-center text-faint">
          {keys
            ? plural(size, '{{count}} field', '{{count}} fields')
            : plural(size, '{{count}} item', '{{count}} items')}
          {size > 0 && <ChevronRight className={cn('ml-1 size-3', open && 'rotate-90')} />}
        </span>
      </button>
      {open && (
        <div className="ml-1 border-l pl-3">
          {names.map((name) => (
            <Entry
              key={name}
              name={name}
              value={(value as Record<string, unknown>)[name]}
              room={(room - size) / size}
            />
          ))}
          {size > shown && (
            <Button size="sm" className="my-1 font-sans" onClick={() => setShown(shown + page * 5)}>
              {t('Show more ({{left}} left)', { left: (size - shown).toLocaleString() })}
            </Button>
          )}
        </div>
      )}
    </div>
  )
}
