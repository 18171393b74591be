import { Plus, X } from 'lucide-react'
import { useState } from 'react'
import { useRoles } from '@/api'
import { t } from '@/i18n'
import { RoleForm } from '@/roles/RoleForm'
import { Button, Dialog, IconButton, Menu, RoleDot } from '@/ui'
import { useDocument, useEditor } from '../editing/context'
import { freeId, renameRole } from '../graph/nodes'
import type { Role } from '../graph/types'
import { Hint } from './layout'
import { useErrorAt } from './subject'

/** The roles that travel with the workflow. */
export function OwnRoles() {
  const editor = useEditor()
  const roles = useDocument((document) => document.roles) ?? []
  const names = new Set(roles.map(({ name }) => name))
  const library = useRoles().data?.filter(({ name }) => !names.has(name)) ?? []
  const errorAt = useErrorAt()
  const [open, setOpen] = useState<{ was?: string; role: Role }>()

  const clash = open && open.role.name.trim() !== open.was && names.has(open.role.name.trim())
  const save = () => {
    if (!open || clash) return
    const { was } = open
    const role = { ...open.role, name: open.role.name.trim() }
    if (was === undefined) editor.edit({ roles: [...roles, role] })
    else
      editor.edit({
        roles: roles.map((each) => (each.name === was ? role : each)),
        nodes: renameRole(editor.nodes, was, role.name),
      })
    setOpen(undefined)
  }
  const starts = [
    { label: t('A new role'), onSelect: () => setOpen({ role: { name: freeId(names, 'role') } }) },
    ...library.map(({ usedBy: _, ...role }) => ({
      label: t('A copy of {{name}}', { name: role.name }),
      onSelect: () => setOpen({ role }),
    })),
  ]
  return (
    <div className="flex flex-col gap-1.5">
      {roles.map((role) => (
        <div key={role.name}>
          <div className="flex gap-1">
            <Button className="min-w-0 flex-1 justify-start gap-2" onClick={() => setOpen({ was: role.name, role })}>
              <RoleDot color={role.color} />
              {role.name}
              <span className="truncate text-xs font-normal text-faint">{role.description ?? role.persona}</span>
            </Button>
            <IconButton
              icon={X}
              className="-mr-1 w-6"
              label={t('Remove {{name}}', { name: role.name })}
              onClick={() => editor.edit({ roles: roles.filter((other) => other !== role) })}
            />
          </div>
          <p className="text-xs text-danger">{errorAt(`roles.${role.name}`)}</p>
        </div>
      ))}
      <Menu
        align="start"
        items={starts}
        trigger={
          <Button size="sm" icon={Plus} className="self-start">
            {t('Add a role')}
          </Button>
        }
      />
      <Hint>{t('They travel with this workflow, and take the place of library roles of the same name.')}</Hint>
      {open && (
        <Dialog
          size="lg"
          title={open.was ?? t('A role of this workflow')}
          onClose={() => setOpen(undefined)}
          onSubmit={save}
          footer={
            <Button type="submit" variant="primary">
              {t('Done')}
            </Button>
          }
        >
          <RoleForm
            value={open.role}
            onChange={(role) => setOpen({ ...open, role })}
            error={clash ? { field: 'name', message: t('This workflow already has a role of that name.') } : null}
          />
        </Dialog>
      )}
    </div>
  )
}
