import type { service } from '../../wailsjs/go/models'
import {
  BrowserOpenURL,
  ClipboardGetText,
  ClipboardSetText,
  EventsOn,
  OnFileDrop,
  OnFileDropOff,
  Quit,
} from '../../wailsjs/runtime/runtime'
import { askForPath } from './askForPath'
import * as Desktop from '../../wailsjs/go/app/Desktop'
import * as Runs from '../../wailsjs/go/service/Runs'

/** A file to import: the window knows its path, a browser only its bytes. */
export type Picked = Pick<service.ImportRequest, 'path' | 'files'>

/** What differs between the window and a browser. Whatever a person can cancel gives undefined or false then. */
interface Host {
  native: boolean
  pickFolder(title: string): Promise<string | undefined>
  pickFile(title: string): Promise<Picked | undefined>
  /** A file on Troupe's machine, by path. In a browser a person types it, as for `pickFolder`. */
  pickPath(title: string): Promise<string | undefined>
  saveAs(file: service.Exported): Promise<boolean>
  /** Takes one of a run's files. A browser downloads it. */
  openFile(run: string, path: string): Promise<unknown>
  /** Takes one of a run's files. A browser copies its path. */
  showInFolder(run: string, path: string): Promise<unknown>
  openURL(url: string): void
  copy(text: string): Promise<unknown>
  readClipboard(): Promise<string>
  /** Calls `take` for the files of each drop, until the returned function is called. */
  onFileDrop(take: (files: Promise<Picked>[]) => void): () => void
}

const inWindow: Host = {
  native: true,
  pickFolder: async (title) => (await Desktop.PickFolder(title)) || undefined,
  async pickFile(title) {
    const path = await Desktop.PickFile(title)
    return path ? { path } : undefined
  },
  pickPath: async (title) => (await Desktop.PickAnyFile(title)) || undefined,
  saveAs: async (file) => (await Desktop.SaveAs(file)) !== '',
  openFile: Desktop.OpenFile,
  showInFolder: Desktop.ShowInFolder,
  openURL: BrowserOpenURL,
  copy: ClipboardSetText,
  readClipboard: ClipboardGetText,
  onFileDrop(take) {
    OnFileDrop((_x, _y, paths) => take(paths.filter(Boolean).map((path) => Promise.resolve({ path }))), false)
    // The web view would go to a dropped link, and the window has no way back.
    const stay = (event: DragEvent) => event.dataTransfer?.types.includes('text/uri-list') && event.preventDefault()
    addEventListener('dragover', stay)
    addEventListener('drop', stay)
    return () => {
      OnFileDropOff()
      removeEventListener('dragover', stay)
      removeEventListener('drop', stay)
    }
  },
}

function read(file: File): Promise<Picked> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader()
    reader.onload = () => resolve({ files: [{ name: file.name, data: String(reader.result).split(',')[1] ?? '' }] })
    reader.onerror = () => reject(reader.error)
    reader.readAsDataURL(file)
  })
}

const inBrowser: Host = {
  native: false,
  pickFolder: askForPath,
  pickPath: askForPath,
  pickFile: () =>
    new Promise((resolve) => {
      const input = Object.assign(document.createElement('input'), { type: 'file', accept: '.yaml,.yml,.json' })
      input.onchange = input.oncancel = () => resolve(input.files?.[0] && read(input.files[0]))
      input.click()
    }),
  async saveAs({ fileName, text }) {
    const href = URL.createObjectURL(new Blob([text], { type: 'application/octet-stream' }))
    Object.assign(document.createElement('a'), { href, download: fileName }).click()
    setTimeout(() => URL.revokeObjectURL(href), 60_000)
    return true
  },
  openFile: async (run, path) => inBrowser.saveAs(await Runs.File(run, path)),
  showInFolder: (_, path) => inBrowser.copy(path),
  openURL: (url) => void window.open(url, '_blank', 'noopener,noreferrer'),
  copy: async (text) => navigator.clipboard.writeText(text),
  readClipboard: async () => navigator.clipboard.readText(),
  onFileDrop(take) {
    const listen = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes('Files')) return
      event.preventDefault()
      if (event.type === 'drop') take([...event.dataTransfer.files].map(read))
    }
    const listening = new AbortController()
    addEventListener('dragover', listen, { signal: listening.signal })
    addEventListener('drop', listen, { signal: listening.signal })
    return () => listening.abort()
  },
}

/** What only the window has. */
export const windowOnly = {
  setMenus: Desktop.SetMenus,
  setTheme: Desktop.SetTheme,
  setWords: Desktop.SetWords,
  onMenu: (take: (id: string) => void) => EventsOn('menu', take),
  quit: Quit,
}

export const desktop = 'runtime' in globalThis ? inWindow : inBrowser
