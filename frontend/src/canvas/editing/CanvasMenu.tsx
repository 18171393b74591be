import { NodeToolbar, Panel } from '@xyflow/react'
import { Ellipsis } from 'lucide-react'
import { DropdownMenu } from 'radix-ui'
import { memo, use, useRef } from 'react'
import { createPortal } from 'react-dom'
import { type Action, asButton, asItem, perform } from '@/actions'
import { t, useLanguage } from '@/i18n'
import { cn, IconButton, MenuRow, popupStyle } from '@/ui'
import { FarContext } from '../board/Card'
import { useView, type View } from '../board/useView'
import type { Node } from '../graph/types'
import { canDisable } from '../kinds'
import { trialActions } from '../trial/actions'
import { useTrials } from '../trial/state'
import { actionsOf } from './actions'
import { useEditor, useEditorState } from './context'
import type { Editor } from './editor'
import { selectedNode } from './selection'
import { useActedOn } from './useActions'

const usable = (actions: Action[]) => actions.filter(({ disabled }) => disabled !== true)
const trials = (editor: Editor): Action[] => (selectedNode(editor) ? Object.values(trialActions(editor)) : [])
const disabling = (disable: Action, node?: Node) => (!node || canDisable(node) || node.disabled ? [disable] : [])

/** What can be done to the selection or, with none, on the canvas, in groups. */
function menuOf(editor: Editor, view: View): Action[][] {
  const all = actionsOf(editor, view)
  const { selected, selectedWire } = editor.state
  if (selectedWire) return [[all.add, all.remove]]
  if (selected.size === 0)
    return [
      [all.add, all.paste],
      [all.selectAll, all.find],
      [all.tidy, all.fit],
    ]
  const own = selected.size === 1 ? [all.edit, all.add, all.connect] : [all.tidy, all.fitSelection]
  const last = [...disabling(all.disable, selectedNode(editor)), all.remove]
  const groups = [trials(editor), own, [all.cut, all.copy, all.paste, all.duplicate], last]
  return groups.map(usable).filter((group) => group.length > 0)
}

export const CanvasMenu = memo(function CanvasMenu() {
  const editor = useEditor()
  const view = useView()
  const at = useEditorState((state) => state.menu)
  // It runs once the menu has gone, so that what it opens keeps the focus.
  const chosen = useRef<Action>(undefined)
  if (!at) return null
  return (
    <DropdownMenu.Root open modal={false} onOpenChange={() => editor.set({ menu: undefined })}>
      {createPortal(
        <DropdownMenu.Trigger asChild aria-hidden tabIndex={-1}>
          <span className="fixed" style={{ left: at.x, top: at.y }} />
        </DropdownMenu.Trigger>,
        document.body,
      )}
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          aria-labelledby={undefined}
          aria-label={t('More actions')}
          side="right"
          align="start"
          sideOffset={2}
          collisionPadding={8}
          className={cn(popupStyle, 'max-w-80 min-w-52 p-1')}
          onContextMenu={(event) => event.preventDefault()}
          onCloseAutoFocus={(event) => {
            event.preventDefault()
            if (document.activeElement === document.body) view.focus()
            if (chosen.current) void perform(chosen.current)
            chosen.current = undefined
          }}
        >
          {menuOf(editor, view).map((group, i) => (
            <DropdownMenu.Group key={i} className="-mx-1 px-1 not-first:mt-1 not-first:border-t not-first:pt-1">
              {group.map((action) => (
                <MenuRow key={action.label} item={{ ...asItem(action), onSelect: () => (chosen.current = action) }} />
              ))}
            </DropdownMenu.Group>
          ))}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  )
})

/** The likeliest actions: over one selected node, or at the top of the canvas for several. */
export const SelectionTools = memo(function SelectionTools() {
  const editor = useEditor()
  const view = useView()
  const count = useEditorState(({ selected }) => selected.size)
  const node = useActedOn()
  const far = use(FarContext)
  useTrials((state) => state)
  useLanguage()
  if (count === 0 || (node && far)) return null
  const all = actionsOf(editor, view)
  const aligning = [all.alignLeft, all.alignCenters, all.alignRight, all.alignTop, all.alignMiddles, all.alignBottom]
  const actions = node
    ? [...usable(trials(editor)).slice(0, 2), ...disabling(all.disable, node)]
    : [...aligning, all.spaceAcross, all.spaceDown]
  const buttons = (
    <div
      role="group"
      aria-label={t('Selection')}
      className="nopan nokey flex rounded-lg border bg-raised p-0.5 shadow-card"
    >
      {actions.map((action, i) => (
        <IconButton key={i} size="sm" {...asButton(action)} />
      ))}
      <IconButton
        size="sm"
        icon={Ellipsis}
        label={t('Open the menu')}
        onClick={({ currentTarget }) => {
          const { left, bottom } = currentTarget.getBoundingClientRect()
          editor.set({ menu: { x: left, y: bottom } })
        }}
      />
    </div>
  )
  return node ? (
    <NodeToolbar isVisible nodeId={node.id} align="end" offset={8}>
      {buttons}
    </NodeToolbar>
  ) : (
    <Panel position="top-right">{buttons}</Panel>
  )
})
