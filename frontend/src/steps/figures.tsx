import type { workflow } from '@/api'
import { t } from '@/i18n'
import { formatDuration, useNow } from '@/ui'
import { isLive } from './queries'

export const tokensOf = ({ input, cacheRead, cacheWrite, output }: workflow.Usage) =>
  input + cacheRead + cacheWrite + output

/** Those that count against a budget. */
export const chargedTokens = (usage: workflow.Usage) => tokensOf(usage) - usage.cacheRead

/** The share of the tokens sent that the provider had cached. */
export function cacheShare({ input, cacheRead, cacheWrite }: workflow.Usage): number | undefined {
  const sent = input + cacheRead + cacheWrite
  return sent ? cacheRead / sent : undefined
}

/** Rounds down, so that only all is 100%. */
export const percent = (share: number) => `${Math.floor(100 * share + 1e-9)}%`

export function cacheHits(usage: workflow.Usage): string {
  const share = cacheShare(usage)
  return share === undefined ? t('unknown') : percent(share)
}

export function tokenDetail(usage: workflow.Usage, format = (count: number) => count.toLocaleString()): string {
  return t('{{input}} in, {{cacheRead}} from the cache, {{cacheWrite}} into the cache, {{output}} out', {
    input: format(usage.input),
    cacheRead: format(usage.cacheRead),
    cacheWrite: format(usage.cacheWrite),
    output: format(usage.output),
  })
}

/** The next number that suits a mark on an axis: 1, 2 or 5 with any noughts. */
export function roundUp(value: number): number {
  const unit = 10 ** Math.floor(Math.log10(value))
  return unit * ([1, 2, 5].find((digit) => digit * unit >= value) ?? 10)
}

/** How long a run or a step took, or has taken so far. One whose process died has no known end. */
export function Elapsed({ of }: { of: { status: string; startedAt?: string; endedAt?: string } }) {
  const ticking = !of.endedAt && isLive(of.status)
  const now = useNow(ticking && 1000)
  if (!of.startedAt || !(of.endedAt || ticking)) return null
  const ms = (of.endedAt ? Date.parse(of.endedAt) : now) - Date.parse(of.startedAt)
  return ticking && ms < 60_000 ? t('{{s}} s', { s: Math.max(0, Math.floor(ms / 1000)) }) : formatDuration(ms)
}
