import { EventsOn } from '../../wailsjs/runtime/runtime'
import { callServer, followServer } from './browser'
import { desktop } from './desktop'
import { ApiError, errorOf, type Refusal } from './error'
import { receive } from './events'

type Bindings = Record<string, Record<string, Record<string, (...args: unknown[]) => Promise<unknown>>>>
type Call = (pkg: string, service: string, method: string, args: unknown[]) => Promise<unknown>

declare global {
  interface Window {
    go: Bindings
  }
}

function byName<T>(get: (name: string) => T): Record<string, T> {
  return new Proxy({}, { get: (_, name: string) => get(name) })
}

function callWindow(bound: Bindings): Call {
  return (pkg, service, method, args) =>
    bound[pkg]![service]![method]!(...args).catch((caught: unknown) => {
      // Wails' own errors are plain words; the API's are JSON.
      const text = caught instanceof Error ? caught.message : String(caught)
      throw text.startsWith('{') ? new ApiError(JSON.parse(text) as Refusal) : errorOf(caught)
    })
}

/** Points the generated bindings, which call `window.go`, at whichever door serves this page. */
export function connect(): void {
  const call: Call = desktop.native ? callWindow(window.go) : (_, ...rest) => callServer(...rest)
  window.go = byName((pkg) =>
    byName((service) =>
      byName(
        (method) =>
          (...args) =>
            call(pkg, service, method, args),
      ),
    ),
  )
  if (desktop.native) EventsOn('batch', receive)
  else followServer()
}
