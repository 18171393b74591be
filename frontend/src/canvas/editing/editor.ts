import { replaceEqualDeep } from '@tanstack/react-query'
import { createStore, type StoreApi } from 'zustand'
import { errorOf, type service, Workflows } from '@/api'
import { t } from '@/i18n'
import { toast } from '@/ui'
import { arrange } from '../graph/arrange'
import { boundsOf } from '../graph/geometry'
import { joinLostWire } from '../graph/joins'
import { indexOf, patched, patchNode } from '../graph/nodes'
import type { Document, Node, Point, Problem } from '../graph/types'
import type { Wire } from '../graph/wires'
import { Autosave, sameDocument, type SaveState, type Stored } from './autosave'
import { keepDraft, keptDraft } from './drafts'
import { type History, record, redo, startHistory, undo } from './history'

/** Where a new node goes: at a point of the canvas, after a port, before a node, or with both on their wire. */
export interface Spot {
  at?: Point
  after?: Omit<Wire, 'to'>
  before?: string
}

export interface EditorState {
  history: History<Document>
  save: SaveState
  problems: Problem[]
  selected: ReadonlySet<string>
  selectedWire?: string
  /** The node whose wires the keyboard is going through. */
  wiresOfNode?: string
  /** The loop that what is being dragged would land in, and the wire that it would be put on. */
  landing?: string
  landingWire?: Wire
  /** The point of the window at which the canvas's menu is open. */
  menu?: Point
  /** The list of nodes to go to, or to wire one to. */
  searching?: { wireFrom?: string }
  /** The list of nodes to add, open at a point of the window. */
  adding?: { client: Point; spot: Spot }
  /** A node to bring into sight or, without an id, all of them. Each request is a new object. */
  reveal?: { id?: string; closely?: boolean }
  panel: boolean
  runAsked?: boolean
}

export function storedOf({ revision, document }: service.Workflow): Stored {
  return { revision, document: { troupe: 1, name: '', ...document, nodes: document?.nodes ?? [] } }
}

const arranged = (document: Document, before?: Document) => ({
  ...document,
  nodes: arrange(document.nodes ?? [], before?.nodes),
})

/** The width of the rail, the palette and the inspector, with the canvas's margins. */
const AROUND_CANVAS_PX = 650

/** The inspector starts closed where it would make the cards too small to read. Selecting a node opens it. */
function leavesRoom({ nodes }: Document): boolean {
  const rightEdge = document.querySelector('main')?.getBoundingClientRect().right ?? innerWidth
  return (boundsOf(nodes)?.width ?? 0) * 0.75 < rightEdge - AROUND_CANVAS_PX
}

/** One workflow being edited: its document, history, selection and problems. Every edit saves itself. */
export class Editor {
  readonly id: string
  readonly store: StoreApi<EditorState>
  readonly autosave: Autosave
  /** Where in the window the pointer is, while it is over the canvas. */
  pointer: Point | undefined

  constructor(id: string, stored: Stored) {
    this.id = id
    const kept = keptDraft(id)
    const draft = kept && !sameDocument(kept.document, stored.document) ? kept : undefined
    const history = startHistory(arranged((draft ?? stored).document))
    this.store = createStore<EditorState>(() => ({
      history,
      save: { status: 'saved' },
      problems: [],
      selected: new Set(),
      panel: leavesRoom(history.present),
    }))
    this.autosave = new Autosave(stored, {
      save: (revision, document) => Workflows.Save(id, revision, document),
      load: async () => storedOf(await Workflows.Get(id)),
      refusalOf: errorOf,
      keep: (unsaved) => keepDraft(id, unsaved),
      onState: (save) => this.set({ save }),
      onSaved: (_, problems) => this.setProblems(problems),
      onLoaded: (document) => {
        const grew = document.nodes.some(({ id }) => !this.node(id))
        this.show(record(this.state.history, replaceEqualDeep(this.document, arranged(document))))
        const { panel, selected } = this.state
        if (grew) this.set({ reveal: {}, panel: panel && (selected.size > 0 || leavesRoom(this.document)) })
        this.check().catch(toast.error)
      },
      onNameRefused: (message, name) => {
        toast.error(message)
        this.travel({ ...this.state.history, present: { ...this.document, name } })
      },
    })
    if (draft) this.autosave.recover(draft)
    else keepDraft(id, undefined)
  }

  get state(): EditorState {
    return this.store.getState()
  }

  get document(): Document {
    return this.state.history.present
  }

  get nodes(): Node[] {
    return this.document.nodes
  }

  node(id: string | undefined): Node | undefined {
    return indexOf(this.nodes).get(id ?? '')?.node
  }

  set(change: Partial<EditorState>): void {
    this.store.setState(change)
  }

  select(...ids: string[]): void {
    this.set({ selected: new Set(ids), selectedWire: undefined, wiresOfNode: undefined })
  }

  selectWire(id: string, wiresOfNode?: string): void {
    this.set({ selected: new Set(), selectedWire: id, wiresOfNode })
  }

  /** Shows where what is being dragged would land. */
  aim(landing?: string, landingWire?: Wire): void {
    if (landing !== this.state.landing || landingWire !== this.state.landingWire) this.set({ landing, landingWire })
  }

  /** Selects a node, and shows it on the canvas and in the inspector. */
  goTo(id: string): void {
    this.select(id)
    this.set({ reveal: { id }, panel: true })
  }

  /** Goes to a node, and brings it to the middle. What is added next goes by it, and not by the pointer. */
  visit(id: string): void {
    this.pointer = undefined
    this.select(id)
    this.set({ reveal: { id, closely: true }, panel: true })
  }

  /** Edits in a row with the same `typing` key are undone as one. */
  edit(change: Partial<Document>, typing?: string): void {
    const before = this.document
    this.editVerbatim(change, typing)
    if (joinLostWire(before.nodes, this.nodes)) this.followWires(before).catch(toast.error)
  }

  /** For what was typed as YAML, where nothing may be rewritten. */
  editVerbatim(change: Partial<Document>, typing?: string): void {
    const next = arranged(patched(this.document, change), this.document)
    if (!sameDocument(this.document, next)) this.travel(record(this.state.history, next, typing))
  }

  editNodes(change: (nodes: Node[]) => Node[], typing?: string): void {
    this.edit({ nodes: change(this.nodes) }, typing)
  }

  /** Go mends what read the lost wire, as a part of the same edit. If the document is edited meanwhile, it is asked again. */
  private async followWires(before: Document): Promise<void> {
    const asked = this.document
    const mended: Document | null = await Workflows.FollowWires(before, asked)
    if (!mended) return
    if (this.document !== asked) return this.followWires(before)
    this.travel({ ...this.state.history, present: replaceEqualDeep(asked, mended) })
    toast(t('What read the old wire as input.ID has been updated.'))
  }

  patch(id: string, patch: Partial<Node>, json?: keyof Node): void {
    this.editNodes((nodes) => patchNode(nodes, id, patch, json), `${id} ${Object.keys(patch).join()}`)
  }

  undo(): void {
    this.travel(undo(this.state.history))
  }

  redo(): void {
    this.travel(redo(this.state.history))
  }

  /** Goes back to an earlier version, as one more edit. The name stays. */
  restore(document: Document): void {
    this.travel(record(this.state.history, arranged({ ...document, name: this.document.name })))
  }

  /** Go finds the references. If the document is edited meanwhile, it is asked again. */
  async rename(from: string, to: string): Promise<void> {
    const asked = this.document
    const renamed = await Workflows.RenameNode(asked, from, to)
    if (this.document !== asked) return this.rename(from, to)
    const selected = new Set([...this.state.selected].map((id) => (id === from ? to : id)))
    this.travel(record(this.state.history, replaceEqualDeep(asked, renamed)))
    this.set({ selected })
  }

  async renameInput(from: string, to: string): Promise<void> {
    const asked = this.document
    const renamed = await Workflows.RenameInput(asked, from, to)
    if (this.document !== asked) return this.renameInput(from, to)
    this.travel(record(this.state.history, replaceEqualDeep(asked, renamed)))
  }

  /** Go runs, tries and exports what is stored, so the edits must get there first. */
  async saved(): Promise<void> {
    if (!(await this.autosave.flush())) throw new Error(t('Your latest edits are not saved yet. Mend that first.'))
  }

  async check(): Promise<void> {
    const asked = this.document
    const problems = await Workflows.Check(asked)
    if (this.document === asked) this.setProblems(problems)
  }

  private setProblems(problems: Problem[] | null): void {
    this.set({ problems: replaceEqualDeep(this.state.problems, problems ?? []) })
  }

  private travel(history: History<Document>): void {
    if (history === this.state.history) return
    this.show(history)
    this.autosave.edit(history.present)
  }

  private show(history: History<Document>): void {
    const index = indexOf(history.present.nodes)
    const { selected } = this.state
    const left = [...selected].filter((id) => index.has(id))
    this.set({ history, selected: left.length === selected.size ? selected : new Set(left) })
  }
}

// An editor outlives its page, so that saving goes on and undo still works after a look at a run.
const editors = new Map<string, Editor>()

export function openEditor(workflow: service.Workflow): Editor {
  let editor = editors.get(workflow.id)
  if (!editor?.autosave.outlasts(workflow.revision)) {
    editors.set(workflow.id, (editor = new Editor(workflow.id, storedOf(workflow))))
  }
  return editor
}
