import type { llm } from '@/api'
import { type Language, t, useLanguage } from '@/i18n'

/** Makes a formatter for each language, on first use: making one is slow. */
export function perLanguage<T>(make: (locale: string) => T): () => T {
  const made: Partial<Record<Language, T>> = {}
  return () => (made[useLanguage.getState()] ??= make(useLanguage.getState()))
}

const usd = { style: 'currency', currency: 'USD', currencyDisplay: 'narrowSymbol' } as const
const compact = perLanguage(
  (locale) => new Intl.NumberFormat(locale, { notation: 'compact', maximumSignificantDigits: 3 }),
)
const dollars = perLanguage((locale) => new Intl.NumberFormat(locale, usd))
const cents = perLanguage((locale) => new Intl.NumberFormat(locale, { ...usd, maximumSignificantDigits: 2 }))
const relative = perLanguage((locale) => new Intl.RelativeTimeFormat(locale, { numeric: 'auto' }))
const dateTime = perLanguage((locale) => new Intl.DateTimeFormat(locale, { dateStyle: 'medium', timeStyle: 'medium' }))
const date = perLanguage((locale) => new Intl.DateTimeFormat(locale, { dateStyle: 'medium' }))
const list = perLanguage((locale) => new Intl.ListFormat(locale))

/** 950, 12.4K, 1.2M. */
export const formatCount = (count: number) => compact().format(count)
export const formatTokens = (count: number) => t('{{tokens}} tokens', { tokens: formatCount(count) })
export const formatList = (items: string[]) => list().format(items)
export const formatDateTime = (time: string) => dateTime().format(new Date(time))

/** An unknown price is never shown as $0, and neither is a small one. */
export function formatCost(amount: number | null | undefined): string {
  if (amount == null) return t('unknown')
  return amount > 0 && amount < 0.095 ? cents().format(amount) : dollars().format(amount)
}

export function formatDuration(ms: number): string {
  if (ms < 999.5) return t('{{ms}} ms', { ms: Math.max(0, Math.round(ms)) })
  if (ms < 9950) return t('{{s}} s', { s: (ms / 1000).toFixed(1) })
  const s = Math.round(ms / 1000)
  if (s < 60) return t('{{s}} s', { s })
  const m = Math.floor(s / 60)
  if (m < 60) return t('{{m}} min {{s}} s', { m, s: s % 60 })
  return t('{{h}} h {{m}} min', { h: Math.floor(m / 60), m: m % 60 })
}

export function formatRelative(time: string, now = Date.now()): string {
  const minutes = Math.floor((now - Date.parse(time)) / 60_000)
  if (minutes < 1) return t('just now')
  if (minutes < 60) return relative().format(-minutes, 'minute')
  if (minutes < 48 * 60) return relative().format(-Math.floor(minutes / 60), 'hour')
  if (minutes < 14 * 24 * 60) return relative().format(-Math.floor(minutes / (24 * 60)), 'day')
  return date().format(new Date(time))
}

/** A model's context size, price and lack of tools, as far as they are known. */
export function formatModelFacts({ contextTokens, price, tools }: llm.ModelInfo): string {
  const facts = [
    contextTokens && t('{{tokens}} context', { tokens: formatCount(contextTokens) }),
    price &&
      t('{{input}} in, {{output}} out a million', { input: formatCost(price.input), output: formatCost(price.output) }),
    tools === false && t('cannot call tools'),
  ]
  return facts.filter(Boolean).join(' · ')
}

export function formatBytes(bytes: number): string {
  const units = ['kilobyte', 'megabyte', 'gigabyte']
  const step = bytes < 1e6 ? 0 : bytes < 1e9 ? 1 : 2
  const options = { style: 'unit', unit: units[step], maximumSignificantDigits: 3 } as const
  return (bytes / 1000 ** (step + 1)).toLocaleString(useLanguage.getState(), options)
}

/** A path's last name, which is how people speak of a file or a repository. */
export const lastName = (path: string) => path.split(/[\\/]/).findLast(Boolean) ?? path
