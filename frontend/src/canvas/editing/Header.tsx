import { Check, CircleAlert, CloudOff, CloudUpload, History, ListFilter } from 'lucide-react'
import { Popover } from 'radix-ui'
import { memo, useState } from 'react'
import { type Action, asButton, asItem } from '@/actions'
import { overviewActions } from '@/actions/overview'
import { useWorkflows } from '@/api'
import { plural, t, useLanguage } from '@/i18n'
import { showRuns } from '@/places/runs'
import { href, navigate } from '@/router'
import { problemText } from '@/start/problemText'
import { Button, cn, IconButton, Menu, optionStyle, Popup, StatusBadge } from '@/ui'
import { useView } from '../board/useView'
import { titleOf } from '../graph/nodes'
import { useSourceState } from '../source/source'
import { useDocument, useEditor, useEditorState } from './context'
import { useActions } from './useActions'
import { useViewActions } from './views'

export const Header = memo(function Header() {
  useLanguage()
  const { item, button } = useActions()
  const canUndo = useEditorState(({ history }) => history.past.length > 0)
  const canRedo = useEditorState(({ history }) => history.future.length > 0)
  const { id } = useEditor()
  const views = useViewActions()
  const general = overviewActions()
  const { label: runLabel, ...run } = button('run')
  return (
    <header className="@container flex h-12 shrink-0 items-center gap-2 border-b bg-surface pr-3 pl-6">
      <a href={href({ page: 'workflows' })} className="shrink-0 rounded text-muted hover:text-fg @max-3xl:hidden">
        {t('Workflows')}
      </a>
      <span aria-hidden className="text-faint @max-3xl:hidden">
        /
      </span>
      <Name />
      <SaveStatus />
      <div className="ml-auto flex shrink-0 items-center gap-1">
        <ProblemList />
        <LastRun />
        <IconButton {...button('undo')} disabled={!canUndo} />
        <IconButton {...button('redo')} disabled={!canRedo} />
        <span className="mx-1 h-4 border-l" />
        <Toggle action={views.yaml} />
        <Toggle action={views.inspector} />
        <Menu
          items={[
            { label: t('Its runs'), icon: ListFilter, onSelect: () => showRuns({ workflowId: id }) },
            asItem(views.history),
            item('export'),
            'separator',
            item('find'),
            item('tidy'),
            'separator',
            asItem(general.palette),
            asItem(general.shortcuts),
          ]}
        />
        <Button variant="primary" className="ml-1" {...run}>
          {runLabel}
        </Button>
      </div>
    </header>
  )
})

function Toggle({ action }: { action: Action }) {
  const { label, tooltip, ...button } = asButton(action)
  return (
    <Button variant="ghost" aria-pressed={action.checked} tooltip={action.keys && tooltip} {...button}>
      <span className="@max-3xl:sr-only">{label}</span>
    </Button>
  )
}

/** A name is taken whole, on Enter or on leaving it: half of one might be another workflow's. */
function Name() {
  const editor = useEditor()
  const name = useDocument((document) => document.name)
  const view = useView()
  const [typed, setTyped] = useState<string>()
  const box = 'col-start-1 row-start-1 h-7 truncate rounded-md px-1.5 leading-7 font-semibold'
  return (
    <div className="-ml-1.5 grid min-w-0">
      <h1 className={cn(box, 'min-w-12 pr-2.5 whitespace-pre opacity-0')}>{typed ?? name}</h1>
      <input
        aria-label={t('Workflow name')}
        spellCheck={false}
        className={cn(box, 'relative w-0 min-w-full hover:bg-hover')}
        value={typed ?? name}
        onChange={({ target }) => setTyped(target.value)}
        onKeyDown={({ key, nativeEvent }) => {
          if (key === 'Enter' && !nativeEvent.isComposing) view.focus()
          if (key === 'Escape') setTyped(undefined)
        }}
        onBlur={() => {
          if (typed?.trim()) editor.edit({ name: typed.trim() })
          setTyped(undefined)
        }}
      />
    </div>
  )
}

/** It does not spin: that would repaint the window all the while someone types. */
function SaveStatus() {
  const stored = useEditorState(({ save }) => save.status)
  const typed = useSourceState((source) => source.status)
  const status = {
    taken: stored,
    typing: stored === 'saved' ? 'saving' : stored,
    refused: 'failed',
    overtaken: 'failed',
  }[typed]
  const fine = status === 'saved' || status === 'saving'
  const Icon = status === 'saved' ? Check : fine ? CloudUpload : CloudOff
  return (
    <span
      role="status"
      aria-label={t('Save state')}
      className={cn('flex shrink-0 items-center gap-1 text-xs', fine ? 'text-faint' : 'font-medium text-danger')}
    >
      <Icon className="size-3.5" />
      {status === 'saved' ? t('Saved') : fine ? t('Saving') : t('Not saved')}
    </span>
  )
}

function LastRun() {
  const { id } = useEditor()
  const last = useWorkflows().data?.find((workflow) => workflow.id === id)?.lastRun
  return (
    last && (
      <Button variant="ghost" icon={History} onClick={() => navigate({ page: 'runs', id: last.id })}>
        <span className="@max-3xl:sr-only">{t('Last run')}</span>
        <StatusBadge iconOnly status={last.status} />
      </Button>
    )
  )
}

function ProblemList() {
  const editor = useEditor()
  const problems = useEditorState((state) => state.problems)
  const isEmpty = useDocument(({ nodes }) => nodes.length === 0)
  if (problems.length === 0 || isEmpty) return null
  return (
    <Popover.Root>
      <Popover.Trigger asChild>
        <Button variant="ghost" icon={CircleAlert} className="text-danger">
          {plural(problems.length, '{{count}} problem', '{{count}} problems')}
        </Button>
      </Popover.Trigger>
      <Popup
        aria-label={t('Problems')}
        align="end"

        className="max-h-96 w-96 overflow-y-auto p-1"
      >
        {problems.map((problem, i) => {
          const node = editor.node(problem.node)
          return (
            <Popover.Close
              key={i}
              className={cn(optionStyle, 'block w-full text-left hover:bg-hover focus-visible:bg-hover')}
              onClick={() => (node ? editor.goTo(node.id) : editor.set({ selected: new Set(), panel: true }))}
            >
              <span className="block truncate font-medium">{node ? titleOf(node) : t('The workflow')}</span>
              <span className="block text-xs break-words text-muted">{problemText(problem)}</span>
            </Popover.Close>
          )
        })}
      </Popup>
    </Popover.Root>
  )
}
