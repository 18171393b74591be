import type { service } from '@/api'
import { t } from '@/i18n'
import { navigate } from '@/router'

/** The selection is part of the address, but Back leaves the run rather than retracing each click. */
export const navigateToStep = (id: string, step?: string) => navigate({ page: 'runs', id, step }, { replace: true })

export interface Step {
  path: string
  title?: string
}

/** What a node without a title is called. The number that sets a second of its name apart stands by itself. */
export const titleOfId = (id: string) =>
  id.charAt(0).toUpperCase() +
  id
    .slice(1)
    .replaceAll('_', ' ')
    .replace(/(?<=[a-z])\d{1,2}$/, ' $&')

export function stepTitle({ path, title }: Step): string {
  const id = path.slice(path.lastIndexOf('/') + 1)
  return title && title !== id ? title : titleOfId(id)
}

/** The rounds that a step is in, outermost first, counted from 1 as on the canvas. */
export const roundsOf = (path: string) =>
  [...path.matchAll(/\[(\d+)\]/g)].map(([, index]) => t('Round {{n}}', { n: Number(index) + 1 })).join(' › ')

/** A run's workflow, and what tells it from that workflow's other runs. */
export const runName = ({ workflow, title }: service.RunSummary) => (title ? `${workflow} · ${title}` : workflow)
