import {
  Cable,
  ClipboardPaste,
  Copy,
  CopyPlus,
  Download,
  Menu,
  Pencil,
  Play,
  Plus,
  Power,
  PowerOff,
  Redo2,
  Save,
  Scissors,
  SquareDashed,
  TextCursorInput,
  Trash2,
  Undo2,
} from 'lucide-react'
import { flushSync } from 'react-dom'
import type { Table } from '@/actions'
import { desktop, Workflows } from '@/api'
import { t } from '@/i18n'
import { saveAs } from '@/ui'
import type { View } from '../board/useView'
import { mapNodes, patched } from '../graph/nodes'
import { removeNodes } from '../graph/splicing'
import { cutWires, wireId } from '../graph/wires'
import { canDisable, isNote } from '../kinds'
import { naturalSpot } from './adding'
import { copy, cut, duplicate, paste } from './copying'
import type { Editor, Spot } from './editor'
import { arrangingActions, arrowActions, inInspector, onCanvas, viewActions } from './placeActions'
import { anchorOf, selectedNode, selectedWire } from './selection'

function spotToAdd(editor: Editor, view: View): Spot {
  const [node, wire] = [selectedNode(editor), selectedWire(editor)]
  if (wire) return { after: wire, before: wire.to }
  if (!node && editor.pointer) return { at: view.pointOf(editor.pointer) }
  return naturalSpot(editor.nodes, { kind: 'agent' }, node, view.inSight())
}

function toggleDisabled(editor: Editor, disabled: boolean): void {
  const { selected } = editor.state
  const before = editor.nodes
  editor.editNodes((nodes) =>
    mapNodes(nodes, (node) =>
      selected.has(node.id) && (!disabled || canDisable(node)) ? patched(node, { disabled }) : node,
    ),
  )
  if (editor.nodes === before) throw new Error(t('Triggers, branches, approvals, gates and notes cannot be disabled.'))
}

function editSelected(editor: Editor, field: string): void {
  flushSync(() => editor.set({ panel: true, reveal: { id: selectedNode(editor)?.id } }))
  const find = (field: string) => document.querySelector<HTMLElement>(`main aside :is(${field})`)
  const found = find(field) ?? find('input')
  found?.focus()
}

/** All that the editor can do. Buttons, menus and keys come from this one table. */
export function actionsOf(editor: Editor, view: View) {
  const { selected, selectedWire: wire, history } = editor.state
  const [first] = selected
  const node = selectedNode(editor)
  const none = selected.size === 0
  const isOff = editor.node(first)?.disabled ?? false
  return {
    save: {
      label: t('Save now'),
      icon: Save,
      keys: ['Mod+S'],
      menu: 'file',
      inFields: true,
      run: () => editor.autosave.flush(),
    },
    export: {
      label: t('Export'),
      icon: Download,
      menu: 'file',
      run: () => editor.saved().then(async () => saveAs(await Workflows.Export(editor.id))),
    },
    run: {
      label: t('Run'),
      icon: Play,
      keys: ['Mod+Enter'],
      menu: 'run',
      inFields: true,
      run: () => editor.saved().then(() => editor.set({ runAsked: true })),
    },

    undo: {
      label: t('Undo'),
      icon: Undo2,
      keys: ['Mod+Z'],
      menu: 'edit',
      disabled: history.past.length === 0,
      run: () => editor.undo(),
    },
    redo: {
      label: t('Redo'),
      icon: Redo2,
      keys: ['Mod+Shift+Z', 'Mod+Y'],
      menu: 'edit',
      disabled: history.future.length === 0,
      run: () => editor.redo(),
    },
    cut: {
      label: t('Cut'),
      icon: Scissors,
      keys: ['Mod+X'],
      menu: 'edit',
      startsGroup: true,
      disabled: none,
      run: () => cut(editor),
    },
    copy: {
      label: t('Copy'),
      icon: Copy,
      keys: ['Mod+C'],
      menu: 'edit',
      keywords: 'yaml',
      disabled: none,
      run: () => copy(editor),
    },
    paste: {
      label: t('Paste'),
      icon: ClipboardPaste,
      keys: ['Mod+V'],
      takesKey: () => desktop.native,
      menu: 'edit',
      keywords: 'yaml',
      run: () => paste(editor, view),
    },
    duplicate: {
      label: t('Duplicate'),
      icon: CopyPlus,
      keys: ['Mod+D'],
      menu: 'edit',
      disabled: none,
      run: () => duplicate(editor),
    },
    remove: {
      label: t('Delete'),
      icon: Trash2,
      keys: ['Delete', 'Backspace'],
      menu: 'edit',
      disabled: none && !wire,
      run() {
        const { selected, selectedWire } = editor.state
        editor.editNodes((nodes) =>
          removeNodes(
            cutWires(nodes, (wire) => wireId(wire) === selectedWire),
            selected,
          ),
        )
        editor.select()
        view.focus()
      },
    },
    selectAll: {
      label: t('Select all'),
      icon: SquareDashed,
      keys: ['Mod+A'],
      menu: 'edit',
      run: () => editor.select(...editor.nodes.map(({ id }) => id)),
    },
    deselect: {
      label: t('Select nothing'),
      icon: SquareDashed,
      keys: ['Escape'],
      takesKey: (event) => !inInspector(event),
      keysOnly: true,
      run: () => editor.select(),
    },

    add: {
      label: wire ? t('Insert a node') : t('Add a node'),
      icon: Plus,
      keys: ['Tab'],
      takesKey: ({ target }) => target === view.element(),
      menu: 'edit',
      startsGroup: true,
      run: () => editor.set({ adding: { client: anchorOf(editor, view), spot: spotToAdd(editor, view) } }),
    },
    edit: {
      label: t('Edit the node'),
      icon: Pencil,
      keys: ['Enter'],
      takesKey: onCanvas,
      disabled: !node,
      run: () => editSelected(editor, 'textarea, [contenteditable], [role=switch]'),
    },
    rename: {
      label: t('Change the node’s title'),
      icon: TextCursorInput,
      keys: ['F2'],
      inFields: true,
      disabled: !node,
      run: () => editSelected(editor, 'input'),
    },
    connect: {
      label: t('Connect to…'),
      icon: Cable,
      keys: ['C'],
      menu: 'edit',
      keywords: 'wire edge link',
      disabled: !node || isNote(node),
      run: () => editor.set({ searching: { wireFrom: selectedNode(editor)?.id } }),
    },
    disable: {
      label: isOff ? t('Enable') : t('Disable'),
      icon: isOff ? Power : PowerOff,
      keys: ['D'],
      menu: 'edit',
      keywords: 'skip deactivate',
      disabled: none,
      run: () => toggleDisabled(editor, !isOff),
    },
    menu: {
      label: t('More actions'),
      icon: Menu,
      keys: ['Shift+F10', 'ContextMenu'],
      takesKey: onCanvas,
      keysOnly: true,
      run: () => editor.set({ menu: anchorOf(editor, view) }),
    },

    ...arrangingActions(editor, view),
    ...viewActions(editor, view),
    ...arrowActions(editor, view),
  } satisfies Table
}
