import { type ReactElement, useEffect } from 'react'
import { parseRoute, type Route } from '@/router'
import { later } from '@/ui/later'
import { WorkflowsPage } from '@/workflows/WorkflowsPage'

const EditorPage = later(async () => (await import('@/canvas/EditorPage')).EditorPage)
const RunsPage = later(async () => (await import('@/runs/RunsPage')).RunsPage)
const RunPage = later(async () => (await import('@/runs/RunPage')).RunPage)
const ComparePage = later(async () => (await import('@/runs/compare/ComparePage')).ComparePage)
const UsagePage = later(async () => (await import('@/usage/UsagePage')).UsagePage)
const BoardPage = later(async () => (await import('@/board/BoardPage')).BoardPage)
const InboxPage = later(async () => (await import('@/inbox/InboxPage')).InboxPage)
const SchedulesPage = later(async () => (await import('@/schedules/SchedulesPage')).SchedulesPage)
const RolesPage = later(async () => (await import('@/roles/RolesPage')).RolesPage)
const SettingsPage = later(async () => (await import('@/settings/SettingsPage')).SettingsPage)

function pageAt(route: Route): ReactElement {
  switch (route.page) {
    case 'workflows':
      return route.name ? <EditorPage name={route.name} /> : <WorkflowsPage />
    case 'runs':
      if (route.id && route.against) return <ComparePage a={route.against} b={route.id} />
      return route.id ? <RunPage key={route.id} id={route.id} step={route.step} /> : <RunsPage />
    case 'board':
      return <BoardPage run={route.id} />
    case 'inbox':
      return <InboxPage />
    case 'schedules':
      return <SchedulesPage />
    case 'usage':
      return <UsagePage />
    case 'roles':
      return <RolesPage name={route.name} />
    case 'settings':
      return <SettingsPage section={route.section} />
  }
}

/** Fetches a page's code once a link to it is pointed at or focused. A failure shows when the page is opened. */
function loadAhead({ target }: Event) {
  const link = target instanceof Element && target.closest<HTMLAnchorElement>('a[href^="#/"]')
  if (!link) return
  const Page = pageAt(parseRoute(link.hash)).type as Partial<ReturnType<typeof later>>
  Page.load?.().catch(() => {})
}

export function CurrentPage({ route }: { route: Route }) {
  useEffect(() => {
    const listening = new AbortController()
    for (const name of ['pointerover', 'focusin']) addEventListener(name, loadAhead, { signal: listening.signal })
    return () => listening.abort()
  }, [])
  return pageAt(route)
}
