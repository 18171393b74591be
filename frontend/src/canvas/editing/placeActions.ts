import {
  AlignCenterHorizontal,
  AlignCenterVertical,
  AlignEndHorizontal,
  AlignEndVertical,
  AlignHorizontalDistributeCenter,
  AlignStartHorizontal,
  AlignStartVertical,
  AlignVerticalDistributeCenter,
  Focus,
  type LucideIcon,
  Map as MapIcon,
  Maximize,
  Move,
  Scan,
  Search,
  Spline,
  WandSparkles,
  ZoomIn,
  ZoomOut,
} from 'lucide-react'
import type { Action, Table } from '@/actions'
import { listed } from '@/actions/action'
import { t } from '@/i18n'
import { toggleMinimap, useMinimap } from '../board/minimap'
import type { View } from '../board/useView'
import { aligned, type Along, type Axis, distributed } from '../graph/aligning'
import { tidy, tidySome } from '../graph/arrange'
import { GAP, GRID, originOf } from '../graph/geometry'
import type { Editor } from './editor'
import { nextWire, reposition, selectedNodes, step } from './selection'

/** Keys that mean something to a button or a list are taken only while nothing else has the focus. */
export const onCanvas = ({ target }: KeyboardEvent) =>
  target === document.body || (target instanceof Element && target.matches('.react-flow'))

export const inInspector = ({ target }: { target: unknown }) =>
  target instanceof Element && Boolean(target.closest('main aside'))

export function arrangingActions(editor: Editor, view: View) {
  const count = editor.state.selected.size
  const align = (label: string, icon: LucideIcon, key: string, axis: Axis, along: Along): Action => ({
    label,
    icon,
    keys: [`Alt+${key}`],
    disabled: count < 2 && t('Select two or more nodes first.'),
    run: () => reposition(editor, (boxes) => aligned(boxes, axis, along)),
  })
  const distribute = (label: string, icon: LucideIcon, key: string, axis: Axis): Action => ({
    label,
    icon,
    keys: [`Alt+Shift+${key}`],
    disabled: count < 3 && t('Select three or more nodes first.'),
    run: () => reposition(editor, (boxes) => distributed(boxes, axis, GAP[axis])),
  })
  return {
    tidy: {
      label: t('Tidy up'),
      icon: WandSparkles,
      keys: ['Alt+Shift+T'],
      menu: 'edit',
      keywords: 'automatic layout arrange',
      run() {
        const some = selectedNodes(editor)
        const all = some.length < 2 || editor.nodes.every((node) => some.includes(node))
        editor.editNodes((nodes) => (all ? tidy(nodes) : tidySome(nodes, editor.state.selected)))
        if (all) view.fit(editor.nodes)
      },
    },
    alignLeft: align(t('Align left'), AlignStartVertical, 'A', 'x', 0),
    alignCenters: align(t('Align horizontal centres'), AlignCenterVertical, 'H', 'x', 0.5),
    alignRight: align(t('Align right'), AlignEndVertical, 'D', 'x', 1),
    alignTop: align(t('Align top'), AlignStartHorizontal, 'W', 'y', 0),
    alignMiddles: align(t('Align vertical centres'), AlignCenterHorizontal, 'V', 'y', 0.5),
    alignBottom: align(t('Align bottom'), AlignEndHorizontal, 'S', 'y', 1),
    spaceAcross: distribute(t('Distribute horizontally'), AlignHorizontalDistributeCenter, 'H', 'x'),
    spaceDown: distribute(t('Distribute vertically'), AlignVerticalDistributeCenter, 'V', 'y'),
  } satisfies Table
}

export function viewActions(editor: Editor, view: View) {
  return {
    find: {
      label: t('Find a node'),
      icon: Search,
      keys: ['Mod+F', '/'],
      menu: 'edit',
      keywords: 'search',
      run: () => editor.set({ searching: {} }),
    },
    zoomIn: {
      label: t('Zoom in'),
      icon: ZoomIn,
      keys: ['+', '=', 'Mod++', 'Mod+='],
      menu: 'view',
      startsGroup: true,
      run: view.zoomIn,
    },
    zoomOut: { label: t('Zoom out'), icon: ZoomOut, keys: ['-', 'Mod+-'], menu: 'view', run: view.zoomOut },
    actualSize: {
      label: t('Zoom to 100%'),
      icon: Scan,
      keys: ['0', 'Shift+0', 'Mod+0'],
      menu: 'view',
      run: view.actualSize,
    },
    fit: {
      label: t('Fit to view'),
      icon: Maximize,
      keys: ['1', 'Shift+1'],
      menu: 'view',
      run: () => view.fit(editor.nodes),
    },
    fitSelection: {
      label: t('Zoom to the selection'),
      icon: Focus,
      keys: ['2', 'Shift+2'],
      menu: 'view',
      disabled: editor.state.selected.size === 0,
      run: () =>
        view.fit(selectedNodes(editor).map((node) => ({ ...node, position: originOf(editor.nodes, node.id) }))),
    },
    minimap: {
      label: t('Minimap'),
      icon: MapIcon,
      keys: ['M'],
      menu: 'view',
      checked: useMinimap.getState().shown,
      run: toggleMinimap,
    },
    focusCanvas: listed(t('Back to the canvas'), 'Escape'),
  } satisfies Table
}

const directions: Record<string, [Axis, 1 | -1]> = {
  ArrowRight: ['x', 1],
  ArrowLeft: ['x', -1],
  ArrowDown: ['y', 1],
  ArrowUp: ['y', -1],
}

export function arrowActions(editor: Editor, view: View) {
  const { selected, selectedWire } = editor.state
  const arrows = (label: string, held: string, go: (axis: Axis, sign: 1 | -1) => void): Action => ({
    label,
    icon: Move,
    keys: Object.keys(directions).map((key) => held + key),
    takesKey: onCanvas,
    keysOnly: true,
    run(event?: KeyboardEvent) {
      const direction = directions[event?.key ?? '']
      if (direction) go(...direction)
    },
  })
  const nudge = (distance: number) => (axis: Axis, sign: 1 | -1) => {
    if (selected.size === 0) return step(editor, view, axis, sign)
    reposition(editor, (boxes) => boxes.map((box) => ({ ...box, [axis]: box[axis] + sign * distance })), 'nudge')
    editor.set({ reveal: { id: [...selected].at(-1) } })
  }
  return {
    step: arrows(t('Go to the next node'), 'Mod+', (axis, sign) => step(editor, view, axis, sign)),
    extend: arrows(t('Select the next node too'), 'Mod+Shift+', (axis, sign) => step(editor, view, axis, sign, true)),
    nudge: arrows(t('Move the selection'), '', nudge(GRID)),
    shove: arrows(t('Move the selection further'), 'Shift+', nudge(5 * GRID)),
    nextWire: {
      label: t('Select the node’s next wire'),
      icon: Spline,
      keys: ['W'],
      disabled: selected.size !== 1 && !selectedWire,
      run: () => nextWire(editor),
    },
  } satisfies Table
}
