import { Compartment, Transaction } from '@codemirror/state'
import { EditorView, type ViewUpdate } from '@codemirror/view'
import { CircleAlert, Maximize2, Minimize2, X } from 'lucide-react'
import { useEffect, useLayoutEffect, useRef } from 'react'
import { t, useLanguage } from '@/i18n'
import { problemText } from '@/start/problemText'
import { cn, CopyButton, IconButton, Loading, toast } from '@/ui'
import { useEditor, useEditorState } from '../editing/context'
import { changeBetween, nodeAt } from './lines'
import { useSource, useSourceState } from './source'
import { goToLine, markNodes, markProblems, wording, yamlEditing } from './yamlEditor'

const words = new Compartment()

export function SourcePane() {
  const source = useSource()
  const text = useSourceState((state) => state.text)
  const alone = useSourceState(({ view }) => view === 'alone')
  return (
    <section
      aria-label={t('YAML')}
      className={cn('flex min-w-0 flex-col bg-surface', alone ? 'absolute inset-0' : 'w-[46%] shrink-0 border-l')}
    >
      <div className="flex h-10 shrink-0 items-center gap-1 border-b pr-2 pl-4">
        <h2 className="flex-1 font-semibold">{t('YAML')}</h2>
        <CopyButton text={text ?? ''} />
        <IconButton
          size="sm"
          icon={alone ? Minimize2 : Maximize2}
          label={alone ? t('Show beside the canvas') : t('Show without the canvas')}
          onClick={() => source.show(alone ? 'beside' : 'alone')}
        />
        <IconButton size="sm" icon={X} label={t('Close the YAML')} onClick={() => source.show('hidden')} />
      </div>
      {text === undefined ? <Loading /> : <Text />}
      <p className="shrink-0 border-t px-4 py-1.5 text-xs text-faint">
        {t('Comments and layout of the text are not saved. To keep a remark, add a note node.')}
      </p>
    </section>
  )
}

function Text() {
  const editor = useEditor()
  const source = useSource()
  const language = useLanguage()
  const { text = '', problems, lines } = useSourceState((state) => state)
  const selected = useEditorState((state) => state.selected)
  const checked = useEditorState((state) => state.problems)
  const parent = useRef<HTMLDivElement>(null)
  const view = useRef<EditorView>(undefined)

  useLayoutEffect(() => {
    const listen = ({ docChanged, transactions, state }: ViewUpdate) => {
      if (docChanged && !transactions.some((change) => change.annotation(Transaction.remote))) {
        source.type(state.doc.toString())
      } else if (transactions.some((change) => change.isUserEvent('select')) && source.state.status === 'taken') {
        const id = nodeAt(state.doc, source.state.lines, state.doc.lineAt(state.selection.main.head).number)
        if (!id || editor.state.selected.has(id)) return
        editor.select(id)
        editor.set({ reveal: { id } })
      }
    }
    const made = new EditorView({
      parent: parent.current ?? undefined,
      doc: source.state.text,
      extensions: [yamlEditing, words.of(wording()), EditorView.updateListener.of(listen)],
    })
    view.current = made
    return () => made.destroy()
  }, [editor, source])

  useLayoutEffect(() => {
    const was = view.current?.state.doc.toString()
    if (was === undefined || was === text) return
    const annotations = [Transaction.remote.of(true), Transaction.addToHistory.of(false)]
    view.current?.dispatch({ changes: changeBetween(was, text), annotations })
  }, [text])

  useEffect(() => view.current?.dispatch({ effects: words.reconfigure(wording()) }), [language])
  useEffect(() => view.current && markProblems(view.current, problems), [problems, language])
  useEffect(() => void source.check().catch(toast.error), [source, checked])
  useEffect(
    () =>
      view.current &&
      markNodes(
        view.current,
        [...selected].flatMap((id) => lines[id] || []),
      ),
    [selected, lines],
  )

  // A node that was just added gets its line a moment after it is selected.
  const [first = ''] = selected
  const hasLine = Boolean(lines[first])
  useEffect(() => {
    if (view.current && hasLine && !view.current.hasFocus) goToLine(view.current, source.state.lines[first])
  }, [source, first, hasLine])
  useEffect(() => {
    view.current?.focus()
    // The canvas has just become narrower.
    const [id] = editor.state.selected
    if (id) editor.set({ reveal: { id } })
  }, [editor])

  const mend = (line: number | undefined) => {
    if (view.current) goToLine(view.current, line)
    view.current?.focus()
  }
  return (
    <>
      <div ref={parent} className="min-h-0 flex-1 font-mono text-xs" />
      {problems.length > 0 && (
        <ul aria-label={t('Problems in the YAML')} className="max-h-32 shrink-0 overflow-y-auto border-t p-1">
          {problems.map((problem, place) => (
            <li key={place}>
              <button
                type="button"
                onClick={() => mend(problem.line)}
                className="flex w-full gap-2 rounded-md px-3 py-1 text-left text-xs -outline-offset-2 hover:bg-hover"
              >
                <CircleAlert className="mt-px size-3.5 text-danger" />
                {problem.line && (
                  <span className="shrink-0 text-muted tabular-nums">{t('Line {{line}}', { line: problem.line })}</span>
                )}
                <span className="min-w-0 break-words">{problemText(problem)}</span>
              </button>
            </li>
          ))}
        </ul>
      )}
    </>
  )
}
