import { replaceEqualDeep } from '@tanstack/react-query'
import { createStore, useStore } from 'zustand'
import { errorOf, type service, Workflows } from '@/api'
import { toast } from '@/ui'
import { sameDocument } from '../editing/autosave'
import { useEditor } from '../editing/context'
import type { Editor } from '../editing/editor'
import { cached } from '../graph/nodes'
import type { Document, Problem } from '../graph/types'

export interface SourceState {
  view: 'hidden' | 'beside' | 'alone'
  text?: string
  /**
   * Only text that is `taken` is part of the document. It is `refused` if Go cannot read all of it,
   * and `overtaken` if the document has changed in another way since the typing began.
   */
  status: 'taken' | 'typing' | 'refused' | 'overtaken'
  problems: Problem[]
  /** The line that each node starts on. */
  lines: Record<string, number>
}

const TYPING_MS = 300
const FOLLOW_MS = 80

/** A workflow's YAML. Typed text is never replaced unasked, and outlasts the view and the window until it is taken. */
class Source {
  readonly store = createStore<SourceState>(() => ({ view: 'hidden', status: 'taken', problems: [], lines: {} }))
  private readonly editor: Editor
  /** The document that the text was written from, or last became. */
  private base: Document | undefined
  private timer: ReturnType<typeof setTimeout> | undefined

  constructor(editor: Editor) {
    this.editor = editor
    editor.autosave.first = () => this.settle()
    editor.store.subscribe(({ history }, was) => history.present !== was.history.present && this.updateIn(FOLLOW_MS))
    const kept = localStorage.getItem(this.key)
    if (!kept) return
    const { text, base } = JSON.parse(kept) as { text: string; base: Document }
    this.base = base
    this.type(text)
  }

  get state(): SourceState {
    return this.store.getState()
  }

  show(view: SourceState['view']): void {
    this.store.setState({ view })
    void this.update()
  }

  type(text: string): void {
    const { status } = this.state
    // A refusal stands until the next verdict, so that its notice does not flicker.
    this.store.setState({ text, status: status === 'taken' ? 'typing' : status })
    try {
      localStorage.setItem(this.key, JSON.stringify({ text, base: this.base }))
    } catch {
      // It is too large for this store, and stays in the window all the same.
    }
    this.updateIn(TYPING_MS)
  }

  /** Takes the text although the document has changed meanwhile. */
  insist(): void {
    this.base = this.editor.document
    void this.update()
  }

  /** Gives up the typed text, and returns the way to get it back. */
  discard(): () => void {
    const [{ text = '' }, base] = [this.state, this.base]
    this.taken(undefined)
    void this.update()
    return () => {
      this.base = base
      this.type(text)
    }
  }

  /** Problems can change while the text does not. */
  async check(): Promise<void> {
    const { text } = this.state
    if (text === undefined) return
    const { problems } = await Workflows.ReadSource(this.editor.id, text)
    if (this.state.text === text) this.store.setState({ problems })
  }

  /** Tells whether all that was typed is in the document. */
  private async settle(): Promise<boolean> {
    if (this.state.status !== 'taken') await this.update()
    return this.state.status === 'taken'
  }

  private get key(): string {
    return `yaml ${this.editor.id}`
  }

  private updateIn(ms: number): void {
    clearTimeout(this.timer)
    this.timer = setTimeout(() => void this.update(), ms)
  }

  private async update(): Promise<void> {
    clearTimeout(this.timer)
    const { status, view, text = '' } = this.state
    if (status !== 'taken') await this.read(text)
    else if (view !== 'hidden' && this.base !== this.editor.document) await this.write().catch(toast.error)
  }

  private async write(): Promise<void> {
    const { id, document } = this.editor
    const { text, problems, lines } = await Workflows.WriteSource(id, document)
    if (this.state.status !== 'taken' || this.editor.document !== document) return
    this.base = document
    this.store.setState({ text, problems, lines })
  }

  private async read(text: string): Promise<void> {
    const { document, problems, lines } = await Workflows.ReadSource(this.editor.id, text).catch(
      (error: unknown): service.Source => ({ text, problems: [{ message: errorOf(error).message }], lines: {} }),
    )
    if (this.state.text !== text || this.state.status === 'taken') return
    const present = this.editor.document
    if (!document) return this.store.setState({ status: 'refused', problems, lines })
    if (!this.base || !sameDocument(this.base, present))
      return this.store.setState({ status: 'overtaken', problems, lines })
    const cleared = Object.fromEntries(Object.keys(present).map((key) => [key, undefined]))
    this.editor.editVerbatim({ ...cleared, ...replaceEqualDeep(present, document) }, 'yaml')
    this.store.setState({ problems, lines })
    this.taken(this.editor.document)
  }

  private taken(base: Document | undefined): void {
    this.base = base
    localStorage.removeItem(this.key)
    this.store.setState({ status: 'taken' })
  }
}

const sourceOf = cached((editor: Editor) => new Source(editor))

export const useSource = () => sourceOf(useEditor())
export const useSourceState = <T>(select: (state: SourceState) => T) => useStore(useSource().store, select)
