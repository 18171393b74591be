import type { usage } from '@/api'
import { plural, t } from '@/i18n'
import { cacheHits, cacheShare, percent, tokenDetail, tokensOf } from '@/steps/figures'
import { formatCost, formatCount } from '@/ui'

type Row = usage.Row

export interface Metric {
  label: string
  /** What is drawn. A row that has none is drawn as nothing, never as 0. */
  value: (row: Row) => number | undefined
  text: (row: Row) => string
  detail: (row: Row) => string
  /** What a share is a share of. */
  count?: (row: Row) => string
  /** Whether the true value may be higher than the one that is drawn. */
  partial?: (row: Row) => boolean
  axis: (value: number) => string
  /** The top of the scale, for a share. */
  most?: number
}

export type MetricName = 'cost' | 'tokens' | 'cache' | 'firstPass'

const none = '–'

function costText({ knownUsd, unpriced, usage }: Row): string {
  if (!usage.calls && !unpriced) return none
  if (!unpriced) return formatCost(knownUsd)
  return knownUsd ? t('at least {{cost}}', { cost: formatCost(knownUsd) }) : t('unknown')
}

export const metrics = (): Record<MetricName, Metric> => ({
  cost: {
    label: t('Cost'),
    value: ({ knownUsd, unpriced, usage }) => (knownUsd || (usage.calls && !unpriced) ? knownUsd : undefined),
    text: costText,
    detail: ({ unpriced, usage }) =>
      unpriced
        ? plural(unpriced, '{{count}} call has no known price', '{{count}} calls have no known price')
        : plural(usage.calls, '{{count}} model call', '{{count}} model calls'),
    partial: ({ unpriced }) => unpriced > 0,
    axis: formatCost,
  },
  tokens: {
    label: t('Tokens'),
    value: ({ usage }) => tokensOf(usage) || undefined,
    text: ({ usage }) => (usage.calls ? formatCount(tokensOf(usage)) : none),
    detail: ({ usage }) => tokenDetail(usage, formatCount),
    axis: formatCount,
  },
  cache: {
    label: t('Cache hit rate'),
    value: ({ usage }) => cacheShare(usage),
    text: ({ usage }) => (usage.calls ? cacheHits(usage) : none),
    detail: ({ usage }) => t('{{tokens}} tokens came from the cache', { tokens: formatCount(usage.cacheRead) }),
    axis: percent,
    most: 1,
  },
  firstPass: {
    label: t('First-pass rate'),
    value: ({ judged, passed }) => (judged ? passed / judged : undefined),
    text: ({ judged, passed }) => (judged ? percent(passed / judged) : none),
    detail: ({ judged, passed }) =>
      judged
        ? t('{{passed}} of {{judged}} passed in the first round', {
            passed: passed.toLocaleString(),
            judged: judged.toLocaleString(),
          })
        : t('Nothing was checked or reviewed'),
    count: ({ judged, passed }) => (judged ? `${formatCount(passed)}/${formatCount(judged)}` : ''),
    axis: percent,
    most: 1,
  },
})

export const highest = (metric: Metric, rows: Row[]) =>
  metric.most ?? rows.reduce((most, row) => Math.max(most, metric.value(row) ?? 0), 0)
