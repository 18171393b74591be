import { ArrowRightFromLine, ArrowRightToLine, FlaskConical, Pencil, Pin, PinOff, ScanText, Square } from 'lucide-react'
import type { Table } from '@/actions'
import { Runs, Trials } from '@/api'
import { t } from '@/i18n'
import { isLive } from '@/steps/queries'
import { confirm, toast } from '@/ui'
import type { Editor } from '../editing/editor'
import { selectedNode } from '../editing/selection'
import { callsModels, kindOf } from '../kinds'
import { type Mode, trialsOf, type TrialState } from './state'

export function showStarted(editor: Editor, started: string): void {
  trialsOf(editor).setState({ started, dialog: undefined, unfolded: undefined })
}

/** Starts at once where the chosen node is all that would run. Anything more is shown first. */
async function attempt(editor: Editor, node: string, mode: Mode): Promise<void> {
  const store = trialsOf(editor)
  const request = { workflow: editor.id, node, mode }
  if (store.getState().starting) return
  store.setState({ starting: true })
  try {
    await editor.saved()
    if (mode === 'only' && (await Trials.Plan(request)).atOnce) showStarted(editor, await Trials.Start(request))
    else store.setState({ dialog: { name: 'plan', node, mode } })
  } finally {
    store.setState({ starting: false })
  }
}

/** A pin may hold what a person wrote, so one key must not lose it. */
async function unpin(workflow: string, node: string, port?: string): Promise<void> {
  const { text, json } = await Trials.Values(workflow, node)
  await Trials.Unpin(workflow, node)
  const onSelect = () => void Trials.Pin({ workflow, node, typed: true, text, json, port }).catch(toast.error)
  toast(t('Unpinned.'), { label: t('Pin it again'), onSelect })
}

/** What can be done with the selected node. */
export function trialActions(editor: Editor) {
  const store = trialsOf(editor)
  const { outputs, latest } = store.getState()
  const node = selectedNode(editor)
  const id = node?.id ?? ''
  const output = outputs.get(id)
  const none = !node || Boolean(kindOf(node.kind).untried)
  const busy = none || (latest?.status === 'running' && t('A trial is running. Let it end, or stop it.'))
  const pinned = Boolean(output?.pinned) && t('It is pinned, so it would not run. Unpin it first.')
  const off = Boolean(node?.disabled) && t('It is disabled.')
  const noPin = none || kindOf(node.kind).whyNoPin?.() || off
  const open = (dialog: TrialState['dialog']) => () => editor.saved().then(() => store.setState({ dialog }))
  const keywords = t('run trial test step')
  return {
    tryNode: {
      label: t('Try this node'),
      icon: FlaskConical,
      keys: ['Mod+Shift+Enter'],
      inFields: true,
      menu: 'run',
      startsGroup: true,
      keywords,
      disabled: busy || pinned,
      run: () => attempt(editor, id, 'only'),
    },
    tryUpTo: {
      label: t('Try up to here…'),
      icon: ArrowRightToLine,
      keys: ['R'],
      menu: 'run',
      keywords,
      disabled: busy || pinned,
      run: () => attempt(editor, id, 'to'),
    },
    tryFrom: {
      label: t('Try from here…'),
      icon: ArrowRightFromLine,
      keys: ['Shift+R'],
      menu: 'run',
      keywords,
      disabled: busy,
      run: () => attempt(editor, id, 'from'),
    },
    pin: {
      label: pinned ? t('Unpin the output') : t('Pin the output'),
      icon: pinned ? PinOff : Pin,
      keys: ['P'],
      menu: 'run',
      disabled: noPin || ((!output || Boolean(output.error)) && t('It has no output yet.')),
      run: () => (pinned ? unpin(editor.id, id, output?.port) : Trials.Pin({ workflow: editor.id, node: id })),
    },
    editOutput: {
      label: t('Edit the output…'),
      icon: Pencil,
      keys: ['Shift+P'],
      menu: 'run',
      disabled: noPin,
      run: open({ name: 'edit', node: id }),
    },
    prompt: {
      label: t('Preview the prompt'),
      icon: ScanText,
      keys: ['V'],
      menu: 'run',
      disabled: !node || !callsModels(node) || off,
      run: open({ name: 'prompt', node: id }),
    },
  } satisfies Table
}

/** What can be done with the workflow's trials as a whole. */
export function benchActions(editor: Editor) {
  const { outputs, latest } = trialsOf(editor).getState()
  return {
    stopTrial: {
      label: t('Stop the trial'),
      icon: Square,
      keys: ['Mod+.'],
      inFields: true,
      menu: 'run',
      disabled: !isLive(latest?.status),
      run: () => latest && Runs.Cancel(latest.id),
    },
    unpinAll: {
      label: t('Unpin all outputs'),
      icon: PinOff,
      menu: 'run',
      disabled: pinsIn(outputs) === 0,
      run: async () => (await confirmUnpinning()) && Trials.Unpin(editor.id, ''),
    },
  } satisfies Table
}

export const pinsIn = (outputs: TrialState['outputs']) => [...outputs.values()].filter(({ pinned }) => pinned).length

const confirmUnpinning = () =>
  confirm({
    title: t('Unpin all outputs?'),
    message: t('Any that you wrote or edited yourself will be lost.'),
    action: t('Unpin all'),
  })
