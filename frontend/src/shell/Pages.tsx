import { lazy } from 'react'
import type { Route } from '@/router'
import { WorkflowsPage } from '@/workflows/WorkflowsPage'

const EditorPage = lazy(async () => ({ default: (await import('@/canvas/EditorPage')).EditorPage }))
const RunsPage = lazy(async () => ({ default: (await import('@/runs/RunsPage')).RunsPage }))
const RunPage = lazy(async () => ({ default: (await import('@/runs/RunPage')).RunPage }))
const ComparePage = lazy(async () => ({ default: (await import('@/runs/compare/ComparePage')).ComparePage }))
const UsagePage = lazy(async () => ({ default: (await import('@/usage/UsagePage')).UsagePage }))
const BoardPage = lazy(async () => ({ default: (await import('@/board/BoardPage')).BoardPage }))
const InboxPage = lazy(async () => ({ default: (await import('@/inbox/InboxPage')).InboxPage }))
const SchedulesPage = lazy(async () => ({ default: (await import('@/schedules/SchedulesPage')).SchedulesPage }))
const RolesPage = lazy(async () => ({ default: (await import('@/roles/RolesPage')).RolesPage }))
const SettingsPage = lazy(async () => ({ default: (await import('@/settings/SettingsPage')).SettingsPage }))

export function CurrentPage({ route }: { route: Route }) {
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
