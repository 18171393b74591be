import { Drama, Plus } from 'lucide-react'
import { Fragment, useState } from 'react'
import { useRoles, type workflow } from '@/api'
import { roleLabel, t } from '@/i18n'
import { href, navigate } from '@/router'
import { Badge, Button, cn, EmptyState, ErrorState, Loading, matches, Page, RoleDot, SearchInput } from '@/ui'
import { roleColors } from './ColorPicker'
import { setDraft, unsaved, useDrafts } from './drafts'
import { RoleChat } from './RoleChat'
import { RoleEditor } from './RoleEditor'

export function RolesPage({ name }: { name?: string }) {
  const { data: roles, error, refetch } = useRoles()
  const drafts = useDrafts()
  const [search, setSearch] = useState('')
  const [chatting, setChatting] = useState(false)
  if (!roles) return error ? <ErrorState error={error} onRetry={refetch} /> : <Loading />

  const fresh = drafts.get(unsaved)
  const shown = name ?? (fresh ? unsaved : roles[0]?.name)
  const stored = roles.find((role) => role.name === shown)
  const edited = shown === undefined ? undefined : drafts.get(shown)
  const begin = () => {
    const colors = Object.keys(roleColors())
    setDraft(unsaved, fresh ?? { name: '', color: colors[roles.length % colors.length] })
    navigate({ page: 'roles' })
  }
  const row = (key: string, role: workflow.Role) => (
    <li key={key}>
      <a
        href={href({ page: 'roles', name: key || undefined })}
        draggable={false}
        aria-current={key === shown || undefined}
        className="flex items-start gap-2.5 rounded-lg px-3 py-2 -outline-offset-2 hover:bg-hover aria-[current]:bg-hover"
      >
        <RoleDot color={role.color} className="mt-[5px]" />
        <span className="min-w-0 flex-1">
          <span className="block truncate font-medium">{roleLabel(role.name) || t('New role')}</span>
          <span className="block truncate text-xs text-muted">{role.description || role.persona}</span>
        </span>
        {drafts.has(key) && <Badge tone="warn">{t('Unsaved')}</Badge>}
      </a>
    </li>
  )
  const newRole = (
    <Button variant="primary" icon={Plus} onClick={begin}>
      {t('New role')}
    </Button>
  )
  const found = roles.filter((role) => matches(search, role.name, roleLabel(role.name), role.description, role.model))
  return (
    <Page title={t('Roles')} actions={newRole} className="@container flex-row overflow-hidden">
      <nav
        aria-label={t('Roles')}
        className={cn('flex w-72 shrink-0 flex-col border-r @max-3xl:w-52', chatting && '@max-[1328px]:hidden')}
      >
        <SearchInput label={t('Search roles')} value={search} onChange={setSearch} className="m-3 mb-2" />
        <ul className="flex flex-col gap-0.5 overflow-y-auto px-3 pb-3">
          {fresh && row(unsaved, fresh)}
          {found.map((role) => row(role.name, role))}
        </ul>
        {search && found.length === 0 && <p className="px-6 text-faint">{t('No role matches.')}</p>}
      </nav>
      {stored || edited ? (
        <Fragment key={shown}>
          <RoleEditor draftKey={shown ?? unsaved} stored={stored} onTry={() => setChatting(!chatting)} />
          {chatting && <RoleChat role={edited ?? stored!} onClose={() => setChatting(false)} />}
        </Fragment>
      ) : (
        <EmptyState icon={Drama} title={name ? t('There is no role “{{name}}”', { name }) : t('No roles yet')}>
          {t('A role is who an agent is: its persona, its model and what it may do. Make one with New role.')}
        </EmptyState>
      )}
    </Page>
  )
}
