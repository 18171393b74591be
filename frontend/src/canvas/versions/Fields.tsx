import { type Change, diffWordsWithSpace } from 'diff'
import { memo } from 'react'
import { t, useLanguage } from '@/i18n'
import { cn } from '@/ui'
import type { FieldChange } from './compare'

/** How much of an unchanged stretch is shown at each of its ends. */
const AROUND = 60
/** Texts that differ in more words than this are shown whole. */
const MOST_EDITS = 300

const textOf = (value: unknown) =>
  value === undefined || typeof value === 'string' ? value : JSON.stringify(value, null, 1)
const shortened = (text: string) =>
  text.length > 3 * AROUND ? `${text.slice(0, AROUND)} … ${text.slice(-AROUND)}` : text

/** Each field before and after, with the words that differ marked. */
export const Fields = memo(function Fields({ fields }: { fields: FieldChange[] }) {
  useLanguage()
  return (
    <dl className="text-xs">
      {fields.map((field) => {
        const [before, after] = [textOf(field.before), textOf(field.after)]
        const parts = before && after ? diffWordsWithSpace(before, after, { maxEditLength: MOST_EDITS }) : undefined
        return (
          <div key={field.path} className="mt-2">
            <dt className="mb-1 font-mono wrap-anywhere text-muted">{field.path}</dt>
            <Side
              label={t('Before')}
              text={before}
              parts={parts?.filter(({ added }) => !added)}
              className="rounded-t-md bg-danger-soft"
            />
            <Side
              label={t('After')}
              text={after}
              parts={parts?.filter(({ removed }) => !removed)}
              className="rounded-b-md bg-ok-soft"
            />
          </div>
        )
      })}
    </dl>
  )
})

function Side({
  label,
  text,
  parts,
  className,
}: {
  label: string
  text?: string
  parts?: Change[]
  className: string
}) {
  const marked = parts?.map(({ value, added, removed }, place) =>
    added || removed ? (
      <strong key={place} className="rounded-xs bg-fg/10 font-semibold">
        {value}
      </strong>
    ) : (
      shortened(value)
    ),
  )
  return (
    <dd className={cn('flex gap-2 px-2 py-1', className)}>
      <span className="w-10 shrink-0 text-muted select-none">{label}</span>
      <span className={cn('min-w-0 wrap-anywhere whitespace-pre-wrap', text === undefined && 'text-muted italic')}>
        {marked ?? text ?? t('not set')}
      </span>
    </dd>
  )
}
