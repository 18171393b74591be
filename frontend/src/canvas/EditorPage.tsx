import { useQuery } from '@tanstack/react-query'
import { ReactFlowProvider } from '@xyflow/react'
import { type KeyboardEvent, lazy, Suspense, useEffect, useState } from 'react'
import { Workflows } from '@/api'
import { t } from '@/i18n'
import { useWanted } from '@/places/editor'
import { navigate } from '@/router'
import { RunDialog } from '@/start/RunDialog'
import { Button, cn, ErrorState, Loading } from '@/ui'
import { useView } from './board/useView'
import { EditorContext, useDocument, useEditor, useEditorState } from './editing/context'
import { type Editor, openEditor, storedOf } from './editing/editor'
import { EditorCanvas } from './editing/EditorCanvas'
import { Header } from './editing/Header'
import { Palette } from './editing/Palette'
import { inInspector } from './editing/placeActions'
import { QuickAdd } from './editing/QuickAdd'
import { SaveTrouble } from './editing/SaveTrouble'
import { useShortcuts } from './editing/useActions'
import { useHistoryOpen } from './editing/views'
import { Inspector } from './inspector/Inspector'
import { DraftBanner } from './scheduling/DraftBanner'
import { useSourceState } from './source/source'
import { SourceTrouble } from './source/SourceTrouble'
import { Trials } from './trial/Trials'

const SourcePane = lazy(async () => ({ default: (await import('./source/SourcePane')).SourcePane }))
const HistoryDialog = lazy(async () => ({ default: (await import('./versions/HistoryDialog')).HistoryDialog }))
const closeHistory = () => useHistoryOpen.setState(false, true)

/** `name` is a workflow's name or id. */
export function EditorPage({ name }: { name: string }) {
  const [{ editor, error }, setOpened] = useState<{ editor?: Editor; error?: unknown }>({})
  const isOpen = editor !== undefined && (editor.id === name || editor.document.name === name)
  useEffect(() => {
    if (isOpen) return
    let wanted = true
    Workflows.Get(name).then(
      (workflow) => wanted && setOpened({ editor: openEditor(workflow) }),
      (error: unknown) => wanted && setOpened({ error }),
    )
    return () => void (wanted = false)
  }, [name, isOpen])

  if (error) {
    const back = <Button onClick={() => navigate({ page: 'workflows' })}>{t('Show all workflows')}</Button>
    return <ErrorState title={t('This workflow could not be opened')} error={error} action={back} />
  }
  if (!editor) return <Loading />
  return (
    <EditorContext key={editor.id} value={editor}>
      <ReactFlowProvider>
        <Workbench />
      </ReactFlowProvider>
    </EditorContext>
  )
}

/** Keeps the editor up with what changes outside it, and the address up with its name. */
function useSurroundings(editor: Editor) {
  const { data: stored } = useQuery({
    queryKey: ['workflows', editor.id, 'stored'],
    queryFn: () => Workflows.Get(editor.id),
    gcTime: 0,
  })
  useEffect(() => stored && editor.autosave.outside(storedOf(stored)), [editor, stored])

  useQuery({
    queryKey: ['problems', editor.id],
    queryFn: () => editor.check().then(() => null),
    gcTime: 0,
    meta: { topics: ['roles', 'providers', 'secrets', 'settings'] },
  })

  const name = useDocument((document) => document.name)
  const [openedAs] = useState(name)
  useEffect(() => {
    // The id is right whether or not the new name is accepted. A name may be taken on the way to another page.
    if (name !== openedAs && /^#\/workflows\/./.test(location.hash))
      navigate({ page: 'workflows', name: editor.id }, { replace: true })
  }, [editor, name, openedAs])

  useEffect(() => () => void editor.autosave.flush(), [editor])
  return stored?.workspace ?? ''
}

function Workbench() {
  const editor = useEditor()
  const workspace = useSurroundings(editor)
  const panel = useEditorState((state) => state.panel)
  const runAsked = useEditorState((state) => state.runAsked ?? false)
  useEffect(() => () => editor.set({ runAsked: false, adding: undefined }), [editor])
  const yaml = useSourceState(({ view }) => view)
  const inHistory = useHistoryOpen()
  useEffect(() => closeHistory, [])
  useShortcuts()
  useWantedNode(editor)
  const view = useView()
  const leaveInspector = (event: KeyboardEvent) => {
    // A field first drops what Escape takes back, which it would keep on being left.
    if (event.key === 'Escape' && !event.defaultPrevented && inInspector(event)) queueMicrotask(() => view.focus())
  }
  return (
    <div className="flex min-h-0 flex-1 flex-col">
      <Header />
      <SaveTrouble />
      <DraftBanner />
      <div className="@container relative flex min-h-0 flex-1" onKeyDown={leaveInspector}>
        {/* Beside the assistant there is no room for both the palette and the inspector. */}
        <div className={cn('contents', panel && '@max-[1000px]:hidden')}>{yaml === 'hidden' && <Palette />}</div>
        {/* Under the YAML it keeps its size and its view. */}
        <div inert={yaml === 'alone'} className={cn('flex min-w-0 flex-1', yaml === 'alone' && 'opacity-0')}>
          <EditorCanvas />
        </div>
        {yaml === 'hidden' && panel && <Inspector workspace={workspace} />}
        <Suspense>{yaml !== 'hidden' && <SourcePane />}</Suspense>
      </div>
      <Trials />
      <SourceTrouble />
      <Suspense>{inHistory && <HistoryDialog onClose={closeHistory} />}</Suspense>
      <QuickAdd />
      {runAsked && <RunDialog workflowId={editor.id} onClose={() => editor.set({ runAsked: false })} />}
    </div>
  )
}

function useWantedNode(editor: Editor): void {
  const { node } = useWanted()
  useEffect(() => {
    if (!node) return
    if (editor.node(node)) editor.goTo(node)
    useWanted.setState({ node: undefined })
  }, [editor, node])
}
