import { Minus, Move, Pencil, Plus } from 'lucide-react'
import { t } from '@/i18n'
import { cn, tones } from '@/ui'
import type { Mark } from './compare'

export const lookOf = (mark: Mark) =>
  (
    ({
      added: { label: t('Added'), icon: Plus, tone: 'ok' },
      removed: { label: t('Removed'), icon: Minus, tone: 'danger' },
      changed: { label: t('Changed'), icon: Pencil, tone: 'warn' },
      moved: { label: t('Moved'), icon: Move, tone: 'neutral' },
    }) as const
  )[mark]

export function MarkBadge({ mark, className }: { mark: Mark; className?: string }) {
  const { label, icon: Icon, tone } = lookOf(mark)
  return (
    <span
      className={cn(
        'inline-flex h-5 shrink-0 items-center gap-1 rounded-md px-1.5 text-xs font-medium',
        tones[tone],
        className,
      )}
    >
      <Icon className="size-[1em]" />
      {label}
    </span>
  )
}
