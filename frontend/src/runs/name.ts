import type { service } from '@/api'

/** Its workflow, and what tells it from that workflow's other runs. */
export const runName = ({ workflow, title }: service.RunSummary) => (title ? `${workflow} · ${title}` : workflow)
