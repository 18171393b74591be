import { said } from '@/i18n'
import type { workflow } from '../../wailsjs/go/models'

/** service.Error, as both doors send it. `offline` is the browser's own: the server did not answer. */
export interface Refusal {
  code: 'invalid' | 'not-found' | 'conflict' | 'internal' | 'unauthorized' | 'offline'
  message: string
  field?: string
  problems?: workflow.Problem[]
}

/** What every failed call rejects with. */
export class ApiError extends Error {
  readonly code: Refusal['code']
  /** The form field at fault, if one is. */
  readonly field?: string
  readonly problems: workflow.Problem[]
  readonly #english: string

  constructor({ code, message, field, problems }: Refusal) {
    super()
    this.#english = message
    this.code = code
    this.field = field
    this.problems = problems ?? []
  }

  /** In the language of the moment. */
  override get message(): string {
    return said(this.#english)
  }
}

/** Gives anything caught the form of an ApiError. */
export function errorOf(caught: unknown): ApiError {
  if (caught instanceof ApiError) return caught
  return new ApiError({ code: 'internal', message: caught instanceof Error ? caught.message : String(caught) })
}
