import {
  ClipboardPaste,
  Copy,
  CopyPlus,
  Download,
  type LucideIcon,
  Maximize,
  Play,
  Redo2,
  Save,
  SquareDashed,
  Trash2,
  Undo2,
  WandSparkles,
} from 'lucide-react'
import { Workflows } from '@/api'
import { t } from '@/i18n'
import { saveAs } from '@/ui'
import type { View } from '../board/useView'
import { tidy } from '../graph/arrange'
import { cutWires, removeNodes, wireId } from '../graph/wires'
import { type Clip, copySelection, paste } from './copying'
import type { Editor } from './editor'

export interface Action {
  label: string
  icon: LucideIcon
  /** The first is the one shown. Mod is Ctrl, or ⌘ on a Mac. */
  keys?: string[]
  /** Its keys work while typing, too. */
  inFields?: boolean
  run: () => unknown
}

let clipboard: Clip | undefined

export function selectedNode(editor: Editor) {
  const [id, another] = editor.state.selected
  return another ? undefined : editor.node(id)
}

/** What is run or exported is what is stored, so the edits must get there first. */
export async function saved(editor: Editor): Promise<void> {
  if (!(await editor.autosave.flush())) throw new Error(t('Your latest edits are not saved yet. Mend that first.'))
}

/** All that the editor can do. Buttons, menus and keys come from this one table. */
export function actionsOf(editor: Editor, view: View) {
  const pasting = (clip: Clip | undefined) => clip && paste(editor, clip)
  return {
    undo: { label: t('Undo'), icon: Undo2, keys: ['Mod+Z'], run: () => editor.undo() },
    redo: { label: t('Redo'), icon: Redo2, keys: ['Mod+Shift+Z', 'Mod+Y'], run: () => editor.redo() },
    copy: {
      label: t('Copy'),
      icon: Copy,
      keys: ['Mod+C'],
      run: () => (clipboard = copySelection(editor) ?? clipboard),
    },
    paste: { label: t('Paste'), icon: ClipboardPaste, keys: ['Mod+V'], run: () => pasting(clipboard) },
    duplicate: { label: t('Duplicate'), icon: CopyPlus, keys: ['Mod+D'], run: () => pasting(copySelection(editor)) },
    selectAll: {
      label: t('Select all'),
      icon: SquareDashed,
      keys: ['Mod+A'],
      run: () => editor.select(...editor.nodes.map(({ id }) => id)),
    },
    deselect: { label: t('Select nothing'), icon: SquareDashed, keys: ['Escape'], run: () => editor.select() },
    fit: { label: t('Fit to view'), icon: Maximize, keys: ['1'], run: () => view.fit(editor.nodes) },
    save: { label: t('Save now'), icon: Save, keys: ['Mod+S'], inFields: true, run: () => editor.autosave.flush() },
    remove: {
      label: t('Delete'),
      icon: Trash2,
      keys: ['Delete', 'Backspace'],
      run() {
        const { selected, selectedWire } = editor.state
        editor.editNodes((nodes) => cutWires(removeNodes(nodes, selected), (wire) => wireId(wire) === selectedWire))
      },
    },
    tidy: {
      label: t('Tidy up'),
      icon: WandSparkles,
      run() {
        editor.editNodes(tidy)
        view.fit(editor.nodes)
      },
    },
    export: {
      label: t('Export'),
      icon: Download,
      run: () => saved(editor).then(async () => saveAs(await Workflows.Export(editor.id))),
    },
    run: {
      label: t('Run'),
      icon: Play,
      keys: ['Mod+Enter'],
      inFields: true,
      run: () => saved(editor).then(() => editor.set({ runAsked: true })),
    },
  } satisfies Record<string, Action>
}
