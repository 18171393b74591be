import { type ComponentType, useEffect } from 'react'
import type { Route } from '@/router'
import { later } from '@/ui/later'
import { WorkflowsPage } from '@/workflows/WorkflowsPage'

const unloaded: (() => Promise<unknown>)[] = []

/** A page that is loaded when it is first wanted, or else soon after the start. */
function page<Props extends object>(fetch: () => Promise<ComponentType<Props>>) {
  const Page = later(fetch)
  unloaded.push(Page.load)
  return Page
}

/** One at a time, so that input is answered in between. A failure shows when the page is opened. */
function loadAhead() {
  void unloaded
    .shift()?.()
    .then(
      () => setTimeout(loadAhead, 30),
      () => {},
    )
}

const EditorPage = page(async () => (await import('@/canvas/EditorPage')).EditorPage)
const RunsPage = page(async () => (await import('@/runs/RunsPage')).RunsPage)
const RunPage = page(async () => (await import('@/runs/RunPage')).RunPage)
const ComparePage = page(async () => (await import('@/runs/compare/ComparePage')).ComparePage)
const UsagePage = page(async () => (await import('@/usage/UsagePage')).UsagePage)
const BoardPage = page(async () => (await import('@/board/BoardPage')).BoardPage)
const InboxPage = page(async () => (await import('@/inbox/InboxPage')).InboxPage)
const SchedulesPage = page(async () => (await import('@/schedules/SchedulesPage')).SchedulesPage)
const RolesPage = page(async () => (await import('@/roles/RolesPage')).RolesPage)
const SettingsPage = page(async () => (await import('@/settings/SettingsPage')).SettingsPage)

export function CurrentPage({ route }: { route: Route }) {
  useEffect(() => {
    const timer = setTimeout(loadAhead, 500)
    return () => clearTimeout(timer)
  }, [])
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
