import type { ApiError } from '@/api'
import { said, t } from '@/i18n'
import { Notice } from './States'

type Refused = Pick<ApiError, 'field' | 'message'> & Partial<Pick<ApiError, 'problems'>>

const mostProblems = 20

/** The message for a Field, if the refusal names one of these fields. */
export const errorAt = (error: Refused | null | undefined, ...fields: string[]) =>
  error?.field && fields.includes(error.field) ? error.message : undefined

/** Shows a refusal, unless it names one of `fields`, which the form marks itself. */
export function Refusal({ error, fields = [] }: { error: Refused | null | undefined; fields?: string[] }) {
  if (!error || errorAt(error, ...fields)) return null
  const problems = error.problems ?? []
  return (
    <Notice tone="danger">
      <p className="whitespace-pre-wrap">{error.message}</p>
      {problems.slice(0, mostProblems).map(({ line, node, message }, index) => (
        <p key={index} className="mt-1">
          {Boolean(line) && <span className="mr-2 text-muted">{t('Line {{line}}', { line: line ?? 0 })}</span>}
          {node && <code className="mr-2 font-mono text-xs">{node}</code>}
          {said(message)}
        </p>
      ))}
      {problems.length > mostProblems && (
        <p className="mt-1 text-muted">{t('And {{more}} more.', { more: problems.length - mostProblems })}</p>
      )}
    </Notice>
  )
}
