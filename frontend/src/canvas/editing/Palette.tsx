import { type KeyboardEvent, memo, type PointerEvent as ReactPointerEvent, useRef, useState } from 'react'
import { createPortal } from 'react-dom'
import { t } from '@/i18n'
import { SearchInput, Tooltip } from '@/ui'
import { useView } from '../board/useView'
import { nodeAt, overlaps } from '../graph/geometry'
import type { Point } from '../graph/types'
import { isLoop, isTrigger } from '../kinds'
import { naturalSpot } from './adding'
import { add, type Choice, useChoices } from './choices'
import { useEditor } from './context'
import { landingWire } from './landing'
import { selectedNode } from './selection'

const DRAG_FROM_PX = 5

/** The list is one stop for Tab, and the arrows go through it. */
function walk(event: KeyboardEvent<HTMLElement>) {
  const way = { ArrowDown: 1, ArrowUp: -1 }[event.key]
  if (!way) return
  event.preventDefault()
  const stops = [...event.currentTarget.querySelectorAll<HTMLElement>('input, [role=group] button')]
  stops[stops.findIndex((stop) => stop === event.target) + way]?.focus()
}

export const Palette = memo(function Palette() {
  const editor = useEditor()
  const view = useView()
  const [search, setSearch] = useState('')
  const groups = useChoices(search)
  const take = ({ seed }: Choice) => {
    add(editor, seed, naturalSpot(editor.nodes, seed, selectedNode(editor), view.inSight()))
    setSearch('')
  }
  return (
    <section aria-label={t('Palette')} className="flex w-44 shrink-0 flex-col border-r bg-surface" onKeyDown={walk}>
      <SearchInput
        label={t('Add a node')}
        className="m-2"
        value={search}
        onChange={setSearch}
        onKeyDown={({ key, nativeEvent }) => {
          const first = groups[0]?.[1][0]
          if (key === 'Enter' && search && first && !nativeEvent.isComposing) take(first)
          if (key === 'Escape') setSearch('')
        }}
      />
      <div className="flex-1 overflow-y-auto px-2 pb-2">
        {groups.map(([group, choices]) => (
          <div key={group} role="group" aria-label={group}>
            <p className="px-2 pt-2.5 pb-1 text-2xs font-medium text-faint">{group}</p>
            {choices.map((choice) => (
              <Entry
                key={choice.key}
                choice={choice}
                isFirst={choice === groups[0]?.[1][0]}
                onTake={() => take(choice)}
              />
            ))}
          </div>
        ))}
        {groups.length === 0 && <p className="p-2 text-faint">{t('Nothing matches.')}</p>}
      </div>
    </section>
  )
})

function Entry({ choice, isFirst, onTake }: { choice: Choice; isFirst: boolean; onTake: () => void }) {
  const editor = useEditor()
  const view = useView()
  const press = useRef<{ from: Point; dragged: boolean }>(undefined)
  const [held, setHeld] = useState<Point>()

  const onCanvas = (client: Point) =>
    overlaps(view.frame(), { ...client, width: 0, height: 0 }) ? view.pointOf(client) : undefined
  const move = ({ clientX: x, clientY: y, currentTarget, pointerId }: ReactPointerEvent) => {
    if (!press.current || !currentTarget.hasPointerCapture(pointerId)) return
    press.current.dragged ||= Math.hypot(x - press.current.from.x, y - press.current.from.y) > DRAG_FROM_PX
    if (!press.current.dragged) return
    setHeld({ x, y })
    const node = { id: '', ...choice.seed }
    const at = isTrigger(node) ? undefined : onCanvas({ x, y })
    const loop = at && nodeAt(editor.nodes, at, isLoop)?.id
    editor.aim(loop, at && landingWire(editor.nodes, node, loop, at))
  }
  const letGo = () => {
    setHeld(undefined)
    editor.aim()
  }
  return (
    <>
      <Tooltip content={!held && choice.hint} side="right">
        <button
          type="button"
          tabIndex={isFirst ? 0 : -1}
          className="flex h-7 w-full cursor-grab touch-none items-center gap-2 rounded-md px-2 text-left -outline-offset-2 select-none hover:bg-hover"
          onPointerDown={({ button, clientX: x, clientY: y, currentTarget, pointerId }) => {
            if (button !== 0) return
            press.current = { from: { x, y }, dragged: false }
            currentTarget.setPointerCapture(pointerId)
          }}
          onPointerMove={move}
          onPointerUp={({ clientX: x, clientY: y }) => {
            const at = held && onCanvas({ x, y })
            const wire = editor.state.landingWire
            if (at) add(editor, choice.seed, { at, after: wire, before: wire?.to })
            if (at) view.focus(false)
            letGo()
          }}
          onPointerCancel={letGo}
          // A drag ends in a click too. One from the keyboard has no count.
          onClick={({ detail }) => (detail === 0 || !press.current?.dragged) && onTake()}
        >
          {choice.icon}
          <span className="truncate">{choice.label}</span>
        </button>
      </Tooltip>
      {held &&
        createPortal(
          <div
            className="pointer-events-none fixed z-50 flex h-10 w-44 -translate-1/2 items-center gap-2 rounded-xl border border-accent bg-raised px-3 font-semibold shadow-pop"
            style={{ left: held.x, top: held.y }}
          >
            {choice.icon}
            <span className="truncate">{choice.label}</span>
          </div>,
          document.body,
        )}
    </>
  )
}
