import { replaceEqualDeep } from '@tanstack/react-query'
import type { Document, Problem } from '../graph/types'

export type Stored = { revision: number; document: Document }
export type Refusal = { code: string; message: string; field?: string }

export type SaveState =
  | { status: 'saved' | 'saving' | 'deleted' }
  | { status: 'failed'; message: string }
  | { status: 'conflict'; theirs: Stored }

/** What autosave talks to. */
export type Surroundings = {
  save: (revision: number, document: Document) => Promise<{ revision: number; problems: Problem[] }>
  load: () => Promise<Stored>
  refusalOf: (error: unknown) => Refusal
  /** Keeps an unsaved document, and the revision that it was made from, past the closing of the window. */
  keep: (draft: Stored | undefined) => void
  onState: (state: SaveState) => void
  onSaved: (document: Document, problems: Problem[]) => void
  onLoaded: (document: Document) => void
  /** Must take the name back by a new edit, so that it does not hold up the rest. */
  onNameRefused: (message: string, storedName: string) => void
}

export const DEBOUNCE_MS = 400
const RETRY_MS = [1000, 2000, 5000, 10_000]

export const sameDocument = (a: Document, b: Document) => replaceEqualDeep(a, b) === a

/** Saves the newest document, one request at a time. A reply never changes the document being edited. */
export class Autosave {
  /** Brings in edits that are not in the document yet, and tells whether it could. */
  first: (() => Promise<boolean>) | undefined
  private state: SaveState = { status: 'saved' }
  private unsaved: Document | undefined
  /** Sent with no reply, so any of them may be what is stored. */
  private unconfirmed: Document[] = []
  private newestSeen: Stored | undefined
  private inFlight: Promise<void> | undefined
  private timer: ReturnType<typeof setTimeout> | undefined
  private failures = 0
  private stored: Stored
  private readonly around: Surroundings

  constructor(stored: Stored, around: Surroundings) {
    this.stored = stored
    this.around = around
  }

  edit(document: Document): void {
    this.unsaved = document
    this.around.keep({ revision: this.stored.revision, document })
    if (this.stuck()) return
    if (this.state.status === 'saved') this.enter({ status: 'saving' })
    this.saveIn(DEBOUNCE_MS)
  }

  /** Takes up a draft that was unsaved when the window closed. */
  recover(draft: Stored): void {
    const theirs = this.stored
    this.stored = { ...theirs, revision: draft.revision }
    if (draft.revision !== theirs.revision) this.enter({ status: 'conflict', theirs })
    this.edit(draft.document)
  }

  /** Saves now, and tells whether everything is stored. */
  async flush(): Promise<boolean> {
    const whole = this.first ? await this.first() : true
    return (await this.drain()) && whole
  }

  private async drain(): Promise<boolean> {
    clearTimeout(this.timer)
    do {
      this.inFlight ??= this.send().finally(() => (this.inFlight = undefined))
      await this.inFlight
    } while (this.state.status === 'saving')
    return this.state.status === 'saved'
  }

  /** Hears of the stored document. A newer one is loaded unless there is a local edit. */
  outside(stored: Stored): void {
    if (stored.revision <= Math.max(this.stored.revision, this.newestSeen?.revision ?? 0)) return
    this.newestSeen = stored
    if (this.state.status === 'saved') this.adopt(stored)
    else if (this.state.status === 'conflict') this.enter({ status: 'conflict', theirs: stored })
  }

  resolve(keep: 'mine' | 'theirs'): void {
    if (this.state.status !== 'conflict') return
    if (keep === 'theirs') {
      this.adopt(this.state.theirs)
      return
    }
    this.stored = this.state.theirs
    this.enter({ status: 'saving' })
    void this.drain()
  }

  /** Whether it holds something unsaved, or else just what is stored at that revision. */
  outlasts(revision: number): boolean {
    const { status } = this.state
    return status === 'saved' ? revision === this.stored.revision : status !== 'deleted'
  }

  private stuck(): boolean {
    return this.state.status === 'conflict' || this.state.status === 'deleted'
  }

  private async send(): Promise<void> {
    const document = this.unsaved
    if (!document || this.stuck()) return
    try {
      const { revision, problems } = await this.around.save(this.stored.revision, document)
      this.confirm({ revision, document })
      this.around.onSaved(document, problems)
      if (this.unsaved !== document) return
      this.settle()
      if (this.newestSeen && this.newestSeen.revision > revision) this.adopt(this.newestSeen)
    } catch (error) {
      await this.refused(document, this.around.refusalOf(error))
    }
  }

  private async refused(document: Document, { code, field, message }: Refusal): Promise<void> {
    if (code === 'not-found') {
      this.enter({ status: 'deleted' })
    } else if (code === 'conflict') {
      await this.compare()
    } else if (field === 'name' && document.name !== this.stored.document.name) {
      this.enter({ status: 'saving' })
      this.around.onNameRefused(message, this.stored.document.name)
    } else {
      if (!this.unconfirmed.includes(document)) this.unconfirmed.push(document)
      this.fail(message)
    }
  }

  /** It is no conflict if what is stored is a save of ours whose reply was lost. */
  private async compare(): Promise<void> {
    try {
      const theirs = await this.around.load()
      if (this.unconfirmed.some((sent) => sameDocument(sent, theirs.document))) this.confirm(theirs)
      else this.enter({ status: 'conflict', theirs })
    } catch (error) {
      this.fail(this.around.refusalOf(error).message)
    }
  }

  private confirm(stored: Stored): void {
    this.stored = stored
    this.unconfirmed = []
    this.failures = 0
    if (this.unsaved !== stored.document && this.unsaved) this.around.keep({ ...stored, document: this.unsaved })
    this.enter({ status: 'saving' })
  }

  private fail(message: string): void {
    this.enter({ status: 'failed', message })
    this.saveIn(RETRY_MS[Math.min(this.failures++, RETRY_MS.length - 1)])
  }

  private adopt(stored: Stored): void {
    this.stored = stored
    this.settle()
    this.around.onLoaded(stored.document)
  }

  private settle(): void {
    this.unsaved = undefined
    this.around.keep(undefined)
    this.enter({ status: 'saved' })
  }

  private saveIn(ms: number | undefined): void {
    clearTimeout(this.timer)
    this.timer = setTimeout(() => void this.drain(), ms)
  }

  private enter(state: SaveState): void {
    this.state = state
    this.around.onState(state)
  }
}
