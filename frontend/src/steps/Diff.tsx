import { useMemo, useState } from 'react'
import { plural, t } from '@/i18n'
import { Button, cn } from '@/ui'
import { parsePatch, type PatchLine } from './patch'

const page = 200
const longestLine = 2000
const looks: Record<PatchLine['kind'], [sign: string, style: string]> = {
  added: ['+', 'bg-ok-soft'],
  removed: ['−', 'bg-danger-soft'],
  same: ['', ''],
  gap: ['⋯', 'bg-sunken text-faint'],
  remark: ['', 'text-faint'],
}

/** One file's unified diff. */
export function Diff({ patch }: { patch: string }) {
  const lines = useMemo(() => parsePatch(patch), [patch])
  const [shown, setShown] = useState(page)
  if (!lines.length) return <p className="px-3 py-2 text-xs text-faint">{t('No lines to show.')}</p>
  return (
    <div className="font-mono text-xs leading-5 [font-variant-ligatures:none] [tab-size:4]">
      {lines.slice(0, shown).map(({ kind, text, number }, index) => (
        <div key={index} className={cn('flex', looks[kind][1])}>
          <span className="w-9 shrink-0 text-right text-faint select-none">{number}</span>
          <span className="w-5 shrink-0 text-center text-muted select-none">{looks[kind][0]}</span>
          <span className="min-w-0 pr-2 wrap-anywhere whitespace-pre-wrap">
            {text.length > longestLine ? `${text.slice(0, longestLine)}…` : text}
          </span>
        </div>
      ))}
      {lines.length > shown && (
        <Button size="sm" className="m-2 font-sans" onClick={() => setShown(shown + 5 * page)}>
          {plural(lines.length - shown, 'Show more ({{count}} line left)', 'Show more ({{count}} lines left)')}
        </Button>
      )}
    </div>
  )
}

export function LineCounts({ added, removed }: { added: number; removed: number }) {
  return (
    <span className="flex shrink-0 gap-1.5 font-mono text-xs">
      {added > 0 && <span className="text-ok">+{added}</span>}
      {removed > 0 && <span className="text-danger">−{removed}</span>}
    </span>
  )
}
