import { acceptCompletion, closeBrackets, closeBracketsKeymap } from '@codemirror/autocomplete'
import { defaultKeymap, history, historyKeymap, indentWithTab } from '@codemirror/commands'
import { bracketMatching, indentOnInput } from '@codemirror/language'
import { Compartment, EditorState, Transaction } from '@codemirror/state'
import { EditorView, keymap, lineNumbers, placeholder as placeholderOf } from '@codemirror/view'
import { type CSSProperties, useEffect, useEffectEvent, useLayoutEffect, useRef } from 'react'
import { cn, controlStyle, useField } from '@/ui'
import { keysInUse } from '@/ui/focus'
import { completion, languages, look } from './extensions'
import type { Language, Scope } from './suggest'

interface Props {
  label: string
  value: string
  onChange: (value: string) => void
  language: Language
  /** The names to complete. */
  scope?: () => Promise<Scope>
  placeholder?: string
  /** The fewest and the most lines that it is high. With none, it takes no line break. */
  lines?: [least: number, most: number]
}

const attributes = new Compartment()

export function CodeEditor({ label, value, onChange, language, scope, placeholder = '', lines }: Props) {
  const parent = useRef<HTMLDivElement>(null)
  const view = useRef<EditorView>(undefined)
  const { id = '', 'aria-describedby': note, 'aria-invalid': invalid } = useField()
  const oneLine = !lines
  const current = useEffectEvent(() => value)
  const changed = useEffectEvent(onChange)
  const scopeOf = useEffectEvent(async () => scope?.() ?? {})

  useLayoutEffect(() => {
    const isProgram = ['typescript', 'python', 'shell'].includes(language)
    const editor = new EditorView({
      parent: parent.current ?? undefined,
      doc: current(),
      extensions: [
        history(),
        keymap.of([
          { key: 'Tab', run: acceptCompletion },
          { key: 'Enter', run: () => oneLine },
          ...closeBracketsKeymap,
          ...defaultKeymap,
          ...historyKeymap,
          ...(isProgram ? [indentWithTab] : []),
        ]),
        language === 'text' ? [] : [closeBrackets(), bracketMatching(), indentOnInput()],
        isProgram ? lineNumbers() : [],
        // Text that is copied from elsewhere often ends in a line break.
        oneLine ? EditorView.clipboardInputFilter.of((text) => text.replace(/^[\r\n]+|[\r\n]+$/g, '')) : [],
        EditorView.lineWrapping,
        EditorState.tabSize.of(4),
        languages[language],
        look,
        placeholderOf(placeholder),
        completion(language, () => scopeOf()),
        attributes.of([]),
        // Tab passes through code that the keyboard has only arrived in. After any other key it indents.
        EditorView.domEventHandlers({ focus: (_, editor) => void (keysInUse() && editor.setTabFocusMode(Infinity)) }),
        EditorView.updateListener.of(({ docChanged, transactions, state }) => {
          if (docChanged && !transactions.some((change) => change.annotation(Transaction.remote)))
            changed(state.doc.toString())
        }),
      ],
    })
    editor.dispatch({ selection: { anchor: editor.state.doc.length } })
    view.current = editor
    return () => editor.destroy()
  }, [language, placeholder, oneLine])

  useLayoutEffect(() => {
    const text = view.current?.state.doc.toString()
    if (text === undefined || text === value) return
    const annotations = [Transaction.remote.of(true), Transaction.addToHistory.of(false)]
    view.current?.dispatch({ changes: { from: 0, to: text.length, insert: value }, annotations })
  }, [value])

  useEffect(() => {
    const named = {
      'aria-label': label,
      'aria-invalid': String(Boolean(invalid)),
      tabindex: '0',
      ...(id && { id }),
      ...(note && { 'aria-describedby': note }),
    }
    view.current?.dispatch({ effects: attributes.reconfigure(EditorView.contentAttributes.of(named)) })
  }, [label, id, note, invalid, language, placeholder, oneLine])

  const [least, most] = lines ?? [1, 6]
  return (
    <div
      ref={parent}
      style={{ '--least': `${least * 20 + 10}px`, '--most': `${most * 20 + 10}px` } as CSSProperties}
      className={cn(
        controlStyle,
        'px-0 focus-within:border-accent focus-within:ring-2 focus-within:ring-accent/25',
        language !== 'text' && 'font-mono text-xs',
        invalid && 'border-danger',
      )}
    />
  )
}
