import { useState } from 'react'
import type { textdiff } from '@/api'
import { plural, t } from '@/i18n'
import { Button, cn } from '@/ui'

const page = 100
const looks: Record<string, [sign: string, style: string]> = {
  added: ['+', 'bg-ok-soft'],
  removed: ['−', 'bg-danger-soft'],
  gap: ['⋯', 'bg-sunken'],
}

export function TextDiff({ diff: { lines, cut } }: { diff: textdiff.Diff }) {
  const [shown, setShown] = useState(page)
  return (
    <div className="overflow-hidden rounded-lg border bg-surface font-mono text-xs leading-5 [font-variant-ligatures:none]">
      {lines.slice(0, shown).map(({ kind, pieces }, index) => (
        <div key={index} className={cn('flex min-h-5', looks[kind]?.[1])}>
          <span className="w-6 shrink-0 text-center text-muted select-none">{looks[kind]?.[0]}</span>
          <span className="min-w-0 pr-2 wrap-anywhere whitespace-pre-wrap">
            {pieces.map((piece, at) =>
              at % 2 === 0 ? (
                piece
              ) : kind === 'added' ? (
                <ins key={at} className="rounded-xs bg-ok/25 no-underline">
                  {piece}
                </ins>
              ) : (
                <del key={at} className="rounded-xs bg-danger/25 no-underline">
                  {piece}
                </del>
              ),
            )}
          </span>
        </div>
      ))}
      {lines.length > shown ? (
        <Button size="sm" className="m-2 font-sans" onClick={() => setShown(shown + 5 * page)}>
          {plural(lines.length - shown, 'Show more ({{count}} line left)', 'Show more ({{count}} lines left)')}
        </Button>
      ) : (
        cut && (
          <p className="p-2 font-sans text-muted">
            {t('There are more differences. Save both outputs to see them all.')}
          </p>
        )
      )}
    </div>
  )
}
