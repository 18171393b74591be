import { create } from 'zustand'
import { persist } from 'zustand/middleware'
import type { Phrasebook } from './phrasebook'

export type Language = 'en' | 'zh'
export type LanguageChoice = Language | 'system'
type Values = Record<string, string | number>

export const useLanguageChoice = create(persist(() => ({ choice: 'system' as LanguageChoice }), { name: 'language' }))
export const chooseLanguage = (choice: LanguageChoice) => useLanguageChoice.setState({ choice })

/** The language in force. The app renders anew when it changes; what is memoised has to use this hook. */
export const useLanguage = create<Language>(() => 'en')

// The English sentence is its own key, so English needs no catalogue.
let catalogue: { sentences: Map<string, string>; phrasebook: Phrasebook } | undefined

function chosen(): Language {
  const { choice } = useLanguageChoice.getState()
  if (choice !== 'system') return choice
  return navigator.languages.find((tag) => /^(en|zh)\b/.test(tag))?.startsWith('zh') ? 'zh' : 'en'
}

async function apply(): Promise<void> {
  const language = chosen()
  const loaded = language === 'zh' ? await import('./zh') : undefined
  if (language !== chosen()) return
  catalogue = loaded && { sentences: new Map(loaded.sentences), phrasebook: loaded.phrasebook }
  document.documentElement.lang = language === 'zh' ? 'zh-CN' : 'en'
  useLanguage.setState(language, true)
}

/** Resolves once the first language is ready, so that no other is shown first. */
export function followLanguage(): Promise<void> {
  addEventListener('languagechange', () => void apply())
  useLanguageChoice.subscribe(() => void apply())
  return apply()
}

/** Translates an English sentence, filling in its `{{names}}`. */
export function t(english: string, values?: Values): string {
  const sentence = catalogue?.sentences.get(english) ?? english
  return values ? sentence.replace(/\{\{(\w+)\}\}/g, (gap, name: string) => String(values[name] ?? gap)) : sentence
}

/** Like `t`, for a sentence that depends on `{{count}}`. Chinese has one form, kept under the plural. */
export function plural(count: number, one: string, other: string, values?: Values): string {
  return t(count === 1 && !catalogue ? one : other, { ...values, count: count.toLocaleString('en') })
}

/** Translates a message that Go made. What it quotes, and any text that Go did not make, stays as it is. */
export function said(message: string): string
export function said(message: string | undefined): string | undefined
export function said(message: string | undefined): string | undefined {
  return message && catalogue ? catalogue.phrasebook(message) : message
}

/** What to call a role. Files refer to the built-in ones by their English names, in every language. */
export function roleLabel(name: string): string {
  if (!catalogue) return name
  const labels: Record<string, string> = {
    writer: t('writer'),
    editor: t('editor'),
    researcher: t('researcher'),
    'fact-checker': t('fact-checker'),
    developer: t('developer'),
    reviewer: t('reviewer'),
  }
  return Object.hasOwn(labels, name) ? (labels[name] ?? name) : name
}
