import { defaultKeymap, history, historyKeymap, indentWithTab } from '@codemirror/commands'
import { yaml } from '@codemirror/lang-yaml'
import { foldGutter, HighlightStyle, syntaxHighlighting } from '@codemirror/language'
import { type Diagnostic, lintGutter, setDiagnostics } from '@codemirror/lint'
import { search, searchKeymap } from '@codemirror/search'
import { EditorState, type Extension, StateEffect, StateField } from '@codemirror/state'
import { Decoration, type DecorationSet, EditorView, keymap, lineNumbers } from '@codemirror/view'
import { tags } from '@lezer/highlight'
import { t } from '@/i18n'
import { problemText } from '@/start/problemText'
import { color, languages, look } from '../code/extensions'
import type { Problem } from '../graph/types'
import { endOfEntry } from './lines'

const setChosen = StateEffect.define<DecorationSet>()
const chosenLine = Decoration.line({ class: 'cm-chosen' })
const chosen = StateField.define({
  create: () => Decoration.none,
  update: (marks, { changes, effects }) => effects.find((effect) => effect.is(setChosen))?.value ?? marks.map(changes),
  provide: (field) => EditorView.decorations.from(field),
})

const theme = EditorView.theme({
  '&': { height: '100%' },
  '.cm-line': { paddingLeft: '6px' },
  '.cm-chosen': {
    background: 'color-mix(in srgb, var(--color-accent) 7%, transparent)',
    boxShadow: `inset 2px 0 ${color('accent')}`,
  },
  '.cm-gutter-lint': { width: '14px' },
  '.cm-gutter-lint .cm-gutterElement': { padding: '5px 0 0 4px' },
  '.cm-lint-marker-error': {
    content: 'normal',
    width: '9px',
    height: '9px',
    borderRadius: '50%',
    background: color('danger'),
  },
  '.cm-lintRange-error': {
    backgroundImage: 'none',
    textDecoration: `underline wavy ${color('danger')}`,
    textUnderlineOffset: '3px',
  },
  '.cm-diagnostic': { fontFamily: 'var(--font-sans)', border: 'none', maxWidth: '420px', padding: '4px 10px' },
  '.cm-foldPlaceholder': { background: color('sunken'), borderColor: color('line'), color: color('muted') },
  '.cm-panels': {
    background: color('raised'),
    color: color('fg'),
    borderColor: color('line'),
    fontFamily: 'var(--font-sans)',
    zIndex: '1',
  },
  '.cm-textfield, .cm-button': {
    background: color('surface'),
    border: `1px solid ${color('line-strong')}`,
    borderRadius: '6px',
    fontSize: '12px',
  },
  '.cm-searchMatch': { background: color('warn-soft') },
  '.cm-searchMatch-selected': { background: color('warn-soft'), outline: `1px solid ${color('warn')}` },
})

export const yamlEditing: Extension = [
  history(),
  keymap.of([...searchKeymap, ...defaultKeymap, ...historyKeymap, indentWithTab]),
  lintGutter(),
  lineNumbers(),
  foldGutter(),
  search({ top: true }),
  EditorView.lineWrapping,
  yaml(),
  languages.text,
  syntaxHighlighting(HighlightStyle.define([{ tag: tags.propertyName, color: color('accent-text') }])),
  look,
  theme,
  chosen,
]

/** The editor's name, and the words of CodeMirror's own controls. */
export const wording = (): Extension => [
  EditorView.contentAttributes.of({ 'aria-label': t('The workflow as YAML'), tabindex: '0' }),
  EditorState.phrases.of({
    Find: t('Find'),
    Replace: t('Replace'),
    next: t('Next'),
    previous: t('Previous'),
    all: t('Select all'),
    'match case': t('Match case'),
    regexp: t('Regular expression'),
    'by word': t('Whole words'),
    replace: t('Replace'),
    'replace all': t('Replace all'),
    close: t('Close'),
    'Fold line': t('Fold'),
    'Unfold line': t('Unfold'),
  }),
]

const lineOf = ({ state: { doc } }: EditorView, number = 1) => doc.line(Math.min(Math.max(number, 1), doc.lines))

export function markProblems(view: EditorView, problems: Problem[]): void {
  const marks = problems.map((problem): Diagnostic => {
    const { from, to, text } = lineOf(view, problem.line)
    return { from: from + Math.max(text.search(/\S/), 0), to, severity: 'error', message: problemText(problem) }
  })
  view.dispatch(setDiagnostics(view.state, marks))
}

/** Marks the lines of the nodes that start on these. */
export function markNodes(view: EditorView, starts: number[]): void {
  const { doc } = view.state
  const lines = new Set<number>()
  for (const start of starts.filter((start) => start <= doc.lines)) {
    const end = endOfEntry(doc, start)
    for (let line = start; line <= end; line++) lines.add(line)
  }
  const marks = [...lines].map((line) => chosenLine.range(doc.line(line).from))
  view.dispatch({ effects: setChosen.of(Decoration.set(marks, true)) })
}

/** Puts the cursor at the end of a line, and the line near the top. */
export function goToLine(view: EditorView, number: number | undefined): void {
  const { from, to } = lineOf(view, number)
  view.dispatch({ selection: { anchor: to }, effects: EditorView.scrollIntoView(from, { y: 'start', yMargin: 60 }) })
}
