import {
  autocompletion,
  closeCompletion,
  type Completion,
  type CompletionContext,
  completionKeymap,
  currentCompletions,
  pickedCompletion,
} from '@codemirror/autocomplete'
import { javascriptLanguage, typescriptLanguage } from '@codemirror/lang-javascript'
import { jsonLanguage } from '@codemirror/lang-json'
import { pythonLanguage } from '@codemirror/lang-python'
import { HighlightStyle, indentUnit, StreamLanguage, syntaxHighlighting } from '@codemirror/language'
import { shell } from '@codemirror/legacy-modes/mode/shell'
import { type Extension, Prec } from '@codemirror/state'
import { Decoration, EditorView, keymap, MatchDecorator, ViewPlugin, type ViewUpdate } from '@codemirror/view'
import { tags } from '@lezer/highlight'
import { type Language, type Scope, suggest, type Suggestion } from './suggest'

export const color = (token: string) => `var(--color-${token})`

const placeholders = new MatchDecorator({
  regexp: /\{\{.*?\}\}/g,
  decoration: Decoration.mark({ class: 'cm-expression' }),
})
const markPlaceholders = ViewPlugin.define(
  (view) => ({
    marks: placeholders.createDeco(view),
    update(update: ViewUpdate) {
      this.marks = placeholders.updateDeco(update, this.marks)
    },
  }),
  { decorations: (plugin) => plugin.marks },
)

export const languages: Record<Language, Extension> = {
  text: markPlaceholders,
  json: [jsonLanguage, markPlaceholders],
  expression: javascriptLanguage,
  typescript: typescriptLanguage,
  python: [pythonLanguage, indentUnit.of('    ')],
  shell: StreamLanguage.define(shell),
}

export const look: Extension = [
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.keyword, color: color('accent-text') },
      { tag: [tags.string, tags.regexp], color: color('ok') },
      { tag: [tags.number, tags.bool, tags.null], color: color('warn') },
      { tag: tags.comment, color: color('faint') },
    ]),
  ),
  EditorView.theme({
    '&.cm-focused': { outline: 'none' },
    '.cm-scroller': {
      fontFamily: 'inherit',
      lineHeight: '20px',
      maxHeight: 'var(--most)',
      fontVariantLigatures: 'none',
    },
    '.cm-content': { padding: '5px 0', minHeight: 'var(--least)', caretColor: color('fg'), outline: 'none' },
    '.cm-line': { padding: '0 10px' },
    '.cm-placeholder': { color: color('faint') },
    '.cm-gutters': { background: 'none', border: 'none', color: color('faint') },
    '.cm-lineNumbers .cm-gutterElement': { padding: '0 0 0 8px' },
    '.cm-expression': { background: color('accent-soft'), color: color('accent-text'), borderRadius: '3px' },
    '.cm-tooltip': {
      background: color('raised'),
      border: `1px solid ${color('line')}`,
      borderRadius: '8px',
      boxShadow: 'var(--shadow-pop)',
    },
    '.cm-tooltip.cm-tooltip-autocomplete > ul': {
      font: '12px/20px var(--font-mono)',
      padding: '4px',
      maxWidth: '320px',
      maxHeight: '200px',
    },
    '.cm-tooltip.cm-tooltip-autocomplete > ul > li': { padding: '2px 8px', borderRadius: '4px', lineHeight: '20px' },
    '.cm-tooltip.cm-tooltip-autocomplete > ul > li[aria-selected]': {
      background: color('accent-soft'),
      color: color('fg'),
    },
    '.cm-completionMatchedText': { textDecoration: 'none', fontWeight: '600' },
    '.cm-completionDetail': { color: color('muted'), fontStyle: 'normal', marginLeft: '12px' },
  }),
]

/** `ending` goes after the cursor. It closes a placeholder. */
function optionOf({ name, value, insert, replaces }: Suggestion, place: number, ending: string): Completion {
  return {
    label: name,
    detail: value == null ? undefined : JSON.stringify(value).slice(0, 60),
    boost: -Math.min(place, 99),
    apply(view, completion, from, to) {
      // The quote and bracket that closed themselves as the key was opened are part of what is inserted.
      const closing = replaces > 0 ? (/^["']\]/.exec(view.state.sliceDoc(to, to + 2))?.[0].length ?? 0) : 0
      view.dispatch({
        changes: { from: from - replaces, to: to + closing, insert: insert + ending },
        selection: { anchor: from - replaces + insert.length },
        annotations: pickedCompletion.of(completion),
        userEvent: 'input.complete',
      })
    },
  }
}

/** Escape would otherwise be spent on a list that is only being looked up, just after any typing. */
const listKeys = Prec.highest(
  keymap.of([
    ...completionKeymap.filter(({ key }) => key !== 'Escape'),
    { key: 'Escape', run: (view) => currentCompletions(view.state).length > 0 && closeCompletion(view) },
  ]),
)

/** Completes the names that an expression sees, each with its value in the last run. */
export function completion(language: Language, scopeOf: () => Promise<Scope>): Extension {
  const source = async ({ state, pos, explicit }: CompletionContext) => {
    const before = state.sliceDoc(Math.max(state.doc.lineAt(pos).from, pos - 300), pos)
    if (!suggest(before, language, {})) return null
    const found = suggest(before, language, await scopeOf())
    const wanted = found && (explicit || found.isMember || found.typed || /\{\{\s*$/.test(before))
    if (!wanted) return null
    // A name typed in full needs no list, which would only take the next Enter.
    const open = found.suggestions.filter(({ name }) => name.toLowerCase().startsWith(found.typed.toLowerCase()))
    if (open.some(({ name }) => name === found.typed) && !explicit) return null
    const rest = state.sliceDoc(pos, state.doc.lineAt(pos).to)
    const ending = language === 'text' && !rest.split('{{', 1)[0]?.includes('}}') ? ' }}' : ''
    return { from: pos - found.typed.length, options: open.map((each, place) => optionOf(each, place, ending)) }
  }
  return [autocompletion({ override: [source], icons: false, defaultKeymap: false }), listKeys]
}
