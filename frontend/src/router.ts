import { useMemo, useSyncExternalStore } from 'react'

export type Route =
  | { page: 'workflows'; name?: string }
  | { page: 'runs'; id?: string; step?: string; against?: string }
  | { page: 'board'; id?: string }
  | { page: 'inbox' }
  | { page: 'schedules' }
  | { page: 'usage' }
  | { page: 'roles'; name?: string }
  | { page: 'settings'; section?: string }

/** A name typed into the address bar may hold a bare %. */
function decode(text: string): string {
  try {
    return decodeURIComponent(text)
  } catch {
    return text
  }
}

export function parseRoute(hash: string): Route {
  const [, page, rest] = /^#\/([^/]*)\/?(.*)$/.exec(hash) ?? []
  const part = rest ? decode(rest) : undefined
  switch (page) {
    case 'runs': {
      const [id, query] = (rest ?? '').split('?')
      const { step, against } = Object.fromEntries(new URLSearchParams(query))
      return { page, id: id ? decode(id) : undefined, step, against }
    }
    case 'board':
      return { page, id: part }
    case 'inbox':
    case 'schedules':
    case 'usage':
      return { page }
    case 'roles':
      return { page, name: part }
    case 'settings':
      return { page, section: part }
    default:
      return { page: 'workflows', name: page === 'workflows' ? part : undefined }
  }
}

export function href(route: Route): string {
  const { page, name, id, section, step, against }: Record<string, string | undefined> = route
  const part = name ?? id ?? section
  const query = step ? new URLSearchParams({ step }) : against && new URLSearchParams({ against })
  return `#/${page}${part ? `/${encodeURIComponent(part)}` : ''}${query ? `?${query}` : ''}`
}

/** With `replace`, Back skips the present address. */
export function navigate(route: Route, { replace = false } = {}): void {
  if (replace) location.replace(href(route))
  else location.hash = href(route)
}

function onHashChange(notify: () => void) {
  addEventListener('hashchange', notify)
  return () => removeEventListener('hashchange', notify)
}

export function useRoute(): Route {
  const hash = useSyncExternalStore(onHashChange, () => location.hash)
  return useMemo(() => parseRoute(hash), [hash])
}
