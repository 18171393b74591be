import { useMutation } from '@tanstack/react-query'
import { Copy, MessageCircle, Save, Trash2 } from 'lucide-react'
import { Fragment, useEffect, useRef } from 'react'
import { useOffer } from '@/actions'
import { queryClient, Roles, type service, type workflow } from '@/api'
import { roleLabel, t } from '@/i18n'
import { href, navigate } from '@/router'
import { Button, confirmDeleting, formatList, IconButton, Refusal, RoleDot, toast } from '@/ui'
import { draftOf, setDraft, useDrafts } from './drafts'
import { markedFields, RoleForm } from './RoleForm'

/** Waits for the list, so that the page never shows a role that it does not have yet. */
async function show(name: string | undefined) {
  await queryClient.invalidateQueries({ queryKey: ['roles'] })
  navigate({ page: 'roles', name }, { replace: true })
}

async function remove({ name, usedBy }: service.Role) {
  const used = usedBy?.length > 0
  const message = used
    ? t('These workflows use it, and will not run until they have another: {{names}}.', { names: formatList(usedBy) })
    : t('No workflow uses it. Past runs keep their own copy.')
  if (!(await confirmDeleting(t('Delete “{{name}}”?', { name }), message))) return
  await Roles.Delete(name, used)
  setDraft(name, undefined)
  await show(undefined)
}

interface Props {
  draftKey: string
  stored?: service.Role
  onTry: () => void
}

export function RoleEditor({ draftKey, stored, onTry }: Props) {
  const draft = useDrafts().get(draftKey)
  const role = draft ?? stored ?? { name: '' }
  const save = useMutation({
    mutationFn: (role: workflow.Role) => Roles.Save(stored?.name ?? '', role),
    async onSuccess(_, saved) {
      const name = saved.name.trim()
      await show(name)
      // Whatever was typed while it saved stays a draft, under the new name.
      const latest = draftOf(draftKey)
      setDraft(draftKey, undefined)
      if (latest !== saved) setDraft(name, latest)
      toast(t('Saved “{{name}}”.', { name }))
    },
  })
  const form = useRef<HTMLFormElement>(null)
  useEffect(() => form.current?.querySelector<HTMLElement>('[aria-invalid]')?.focus(), [save.error])
  useOffer(t('Roles'), () => ({
    save: {
      label: t('Save'),
      icon: Save,
      keys: ['Mod+S'],
      inFields: true,
      menu: 'file',
      disabled: !draft || save.isPending,
      run: () => form.current?.requestSubmit(),
    },
  }))
  const discard = () => {
    setDraft(draftKey, undefined)
    save.reset()
  }
  return (
    <form
      ref={form}
      aria-label={t('Role')}
      className="flex min-w-0 flex-1 flex-col"
      onSubmit={(event) => {
        event.preventDefault()
        if (draft) save.mutate(draft)
      }}
    >
      <div className="relative flex-1 overflow-y-auto">
        <div className="mx-auto flex max-w-3xl flex-col gap-6 p-8 @max-3xl:p-4">
          <div className="flex items-start gap-1">
            <div className="min-w-0 flex-1">
              <h2 className="flex items-center gap-2 text-base font-semibold">
                <RoleDot color={role.color} />
                <span className="truncate">{roleLabel(role.name) || t('New role')}</span>
              </h2>
              {stored && <Users names={stored.usedBy ?? []} />}
            </div>
            <Button icon={MessageCircle} className="mr-1" onClick={onTry}>
              {t('Try it')}
            </Button>
            {stored && (
              <>
                <IconButton
                  icon={Copy}
                  label={t('Duplicate')}
                  onClick={() => Roles.Duplicate(stored.name).then(show, toast.error)}
                />
                <IconButton icon={Trash2} label={t('Delete')} onClick={() => remove(stored).catch(toast.error)} />
              </>
            )}
          </div>
          <RoleForm value={role} onChange={(next) => setDraft(draftKey, next)} error={save.error} />
        </div>
      </div>
      {draft && (
        <div className="border-t">
          <div className="mx-auto flex max-w-3xl flex-col gap-3 px-8 py-3 @max-3xl:px-4">
            <Refusal error={save.error} fields={markedFields} />
            <div className="flex items-center gap-2">
              <p className="flex-1 text-muted">
                {save.error
                  ? t('Not saved. Mend what is marked.')
                  : t('Changes apply to runs that start after you save.')}
              </p>
              <Button onClick={discard}>{t('Discard')}</Button>
              <Button type="submit" variant="primary" busy={save.isPending}>
                {t('Save')}
              </Button>
            </div>
          </div>
        </div>
      )}
    </form>
  )
}

function Users({ names }: { names: string[] }) {
  if (names.length === 0) return <p className="text-muted">{t('No workflow uses it yet.')}</p>
  return (
    <p className="text-muted">
      {t('Used by')}{' '}
      {names.map((name, index) => (
        <Fragment key={name}>
          {index > 0 && ', '}
          <a
            href={href({ page: 'workflows', name })}
            className="underline decoration-line-strong underline-offset-2 hover:text-fg"
          >
            {name}
          </a>
        </Fragment>
      ))}
    </p>
  )
}
