import { useEffect } from 'react'
import { isField, isInPopup } from '@/actions/useKeys'
import { desktop, errorOf, Runs, Workflows } from '@/api'
import { said, t } from '@/i18n'
import { toast } from '@/ui'
import type { View } from '../board/useView'
import { arrange, placeNodes } from '../graph/arrange'
import { boundsOf, GAP, minus, nodeAt, originOf } from '../graph/geometry'
import { indexOf } from '../graph/nodes'
import { removeNodes } from '../graph/splicing'
import type { Document, Point } from '../graph/types'
import { cutWires } from '../graph/wires'
import { isLoop, isTrigger } from '../kinds'
import type { Editor } from './editor'
import { middleOf, selectedNode, selectedNodes } from './selection'

/** The last copy. It is pasted without being read again, so even half-finished nodes can be. */
let copied: { clip: Document; text: string; from: string } | undefined
let copying: Promise<unknown> | undefined

/** The selected nodes as a document of their own, with only the wires between them. */
function clipOf(editor: Editor): Document {
  const { document, nodes } = editor
  const copies = selectedNodes(editor).map((node) => ({ ...node, position: originOf(nodes, node.id) }))
  const inside = indexOf(copies)
  const used = new Set([...inside.values()].flatMap(({ node }) => [node.role, node.review?.role]))
  return {
    troupe: 1,
    name: document.name,
    inputs: document.inputs,
    roles: document.roles?.filter(({ name }) => used.has(name)),
    nodes: cutWires(copies, ({ from }) => !inside.has(from)),
  }
}

export async function copy(editor: Editor): Promise<void> {
  const clip = clipOf(editor)
  const writing = (copying = Workflows.CopyNodes(clip).then((text) => {
    copied = { clip, text, from: editor.id }
    return desktop.copy(text)
  }))
  await writing.finally(() => copying === writing && (copying = undefined))
}

/** The nodes go only once the clipboard has them. */
export async function cut(editor: Editor): Promise<void> {
  const { selected } = editor.state
  await copy(editor)
  editor.editNodes((nodes) => removeNodes(nodes, selected))
}

/** A corner on the canvas, and the loop to go into there. */
type Place = { at: Point; loop?: string }

function belowSelection(editor: Editor): Place | undefined {
  const nodes = selectedNodes(editor)
  const bounds = boundsOf(nodes.map((node) => ({ ...node, position: originOf(editor.nodes, node.id) })))
  const [loop, ...others] = new Set(nodes.map(({ id }) => indexOf(editor.nodes).get(id)?.parent))
  return bounds && { at: { x: bounds.x, y: bounds.y + bounds.height + GAP.y }, loop: others.length ? undefined : loop }
}

/** At the pointer if it rests on free canvas, else in a selected empty loop or below the selection, else in the middle of the view. */
function placeToPaste(editor: Editor, view: View): Place {
  const at = editor.pointer && view.pointOf(editor.pointer)
  const under = at && nodeAt(editor.nodes, at)
  if (at && (!under || (isLoop(under) && !editor.state.selected.has(under.id)))) return { at, loop: under?.id }
  const node = selectedNode(editor)
  if (node && isLoop(node) && !node.body?.length) return { at: originOf(editor.nodes, node.id), loop: node.id }
  return belowSelection(editor) ?? { at: minus(middleOf(view.inSight()), { x: 120, y: 60 }) }
}

/** Go finds free ids and the references to change. If the document is edited meanwhile, it is asked again. */
async function insert(editor: Editor, clip: Document, place: Place, whole = false): Promise<void> {
  const into = editor.document
  const fitted = await Workflows.FitNodes(into, clip)
  if (editor.document !== into) return insert(editor, clip, place, whole)
  const { nodes, roles = [], inputs = [], description, limits, maxRetries, isolation } = fitted
  const wasEmpty = into.nodes.length === 0
  const loop = nodes.some(isTrigger) ? undefined : editor.node(place.loop)?.id
  editor.edit({
    ...(whole &&
      wasEmpty && {
        description: into.description ?? description,
        limits: into.limits ?? limits,
        maxRetries: into.maxRetries ?? maxRetries,
        isolation: into.isolation ?? isolation,
      }),
    nodes: placeNodes(into.nodes, arrange(nodes), loop, place.at),
    roles: [...(into.roles ?? []), ...roles],
    inputs: [...(into.inputs ?? []), ...inputs],
  })
  editor.select(...nodes.map(({ id }) => id))
  editor.set({ reveal: { id: wasEmpty ? undefined : nodes[0]?.id } })
  if (roles.length > 0) toast(t('Roles added to this workflow: {{names}}', { names: namesOf(roles) }))
  if (inputs.length > 0) toast(t('Inputs added to this workflow: {{names}}', { names: namesOf(inputs) }))
}

const namesOf = (named: { name: string }[]) => named.map(({ name }) => name).join(', ')

export async function duplicate(editor: Editor): Promise<void> {
  const place = belowSelection(editor)
  if (place) await insert(editor, clipOf(editor), place)
}

function refuseText(caught: unknown): never {
  const [first] = errorOf(caught).problems ?? []
  if (!first) throw caught
  const values = { line: first.line ?? 0, problem: said(first.message) }
  throw new Error(
    first.line
      ? t('Nothing was pasted. Line {{line}}: {{problem}}', values)
      : t('Nothing was pasted: {{problem}}', values),
  )
}

/** Nodes of an import that nobody has accepted yet are pasted as text is, so that their new workflow asks too. */
const isKnown = async (from: string, editor: Editor) =>
  from === editor.id ||
  Runs.Preflight(from).then(
    ({ imported }) => !imported,
    () => false,
  )

export async function paste(editor: Editor, view: View, read = () => desktop.readClipboard()): Promise<void> {
  const place = placeToPaste(editor, view)
  // A paste hard upon a copy would find the clipboard as it was before.
  const text = copying ? await copying.then(() => copied?.text ?? '') : await read()
  if (text.replaceAll('\r\n', '\n') === copied?.text && (await isKnown(copied.from, editor)))
    return insert(editor, copied.clip, place)
  return insert(editor, await Workflows.ReadNodes(editor.id, text).catch(refuseText), place, true)
}

/** A browser hands the clipboard over without asking only in its own paste event. */
export function usePasting(editor: Editor, view: View): void {
  useEffect(() => {
    const listen = (event: ClipboardEvent) => {
      if (desktop.native || isField(document.activeElement) || isInPopup(document.activeElement)) return
      // On Linux the middle button pastes too, but here it pans.
      if (performance.now() - middleClickAt < 200) return
      const text = event.clipboardData?.getData('text/plain') ?? ''
      event.preventDefault()
      event.stopPropagation()
      paste(editor, view, async () => text).catch(toast.error)
    }
    let middleClickAt = -Infinity
    const listening = new AbortController()
    const options = { signal: listening.signal, capture: true }
    addEventListener('pointerup', ({ button }) => button === 1 && (middleClickAt = performance.now()), options)
    addEventListener('paste', listen, options)
    return () => listening.abort()
  }, [editor, view])
}
