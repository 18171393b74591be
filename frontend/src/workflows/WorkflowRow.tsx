import { Copy, Download, Play, Trash2 } from 'lucide-react'
import { type service, Workflows } from '@/api'
import { plural, roleLabel, t } from '@/i18n'
import { href, navigate } from '@/router'
import { Button, confirmDeleting, formatList, Menu, RelativeTime, RoleDot, saveAs, StatusBadge, toast } from '@/ui'

type Summary = service.WorkflowSummary

async function duplicate({ id }: Summary) {
  const name = (await Workflows.Duplicate(id)).document?.name ?? ''
  toast(t('Made “{{name}}”.', { name }), { label: t('Open'), onSelect: () => navigate({ page: 'workflows', name }) })
}

const save = ({ id }: Summary) => Workflows.Export(id).then(saveAs)

async function remove({ id, name, calledBy }: Summary) {
  const message = [
    t('Its schedules, its earlier versions and what it remembers go with it. Its runs stay.'),
    calledBy?.length
      ? t('These call it, and will not run without it: {{names}}.', { names: formatList(calledBy) })
      : '',
  ].join(' ')
  if (await confirmDeleting(t('Delete “{{name}}”?', { name }), message)) {
    await Workflows.Delete(id)
  }
}

interface Props {
  workflow: Summary
  library?: service.Role[]
  onRun: () => void
}

export function WorkflowRow({ workflow, library, onRun }: Props) {
  const { name, description, nodes, lastRun } = workflow
  const roles = workflow.roles ?? []
  const doing = (action: (workflow: Summary) => Promise<void>) => () => void action(workflow).catch(toast.error)
  return (
    <li className="@container relative flex h-16 items-center gap-6 border-b pr-3 pl-6 hover:bg-hover">
      <div className="min-w-0 flex-1">
        <a
          href={href({ page: 'workflows', name })}
          draggable={false}
          className="block truncate font-medium outline-none after:absolute after:inset-0 after:-outline-offset-2 after:outline-accent focus-visible:after:outline-2"
        >
          {name}
        </a>
        {description && <p className="truncate text-faint">{description}</p>}
      </div>
      <div className="flex w-44 shrink-0 items-center gap-2 text-xs text-faint @max-3xl:hidden">
        {roles.length > 0 ? (
          <>
            <span className="flex shrink-0 gap-0.5">
              {roles.slice(0, 4).map((role) => (
                <RoleDot key={role} className="size-2" color={library?.find(({ name }) => name === role)?.color} />
              ))}
            </span>
            <span className="truncate">{roles.map(roleLabel).join(', ')}</span>
          </>
        ) : (
          plural(nodes, '{{count}} node', '{{count}} nodes')
        )}
      </div>
      <div className="flex w-52 shrink-0 text-xs text-faint">
        {lastRun ? (
          <a
            href={href({ page: 'runs', id: lastRun.id })}
            draggable={false}
            className="relative flex items-center gap-2 rounded py-1 hover:text-fg"
          >
            <StatusBadge status={lastRun.status} />
            <RelativeTime time={lastRun.startedAt} />
          </a>
        ) : (
          t('Not run yet')
        )}
      </div>
      <div className="relative flex items-center gap-1">
        <Button size="sm" icon={Play} aria-label={t('Run {{name}}', { name })} onClick={onRun}>
          {t('Run')}
        </Button>
        <Menu
          label={t('More for {{name}}', { name })}
          items={[
            { label: t('Duplicate'), icon: Copy, onSelect: doing(duplicate) },
            { label: t('Export…'), icon: Download, onSelect: doing(save) },
            'separator',
            { label: t('Delete…'), icon: Trash2, danger: true, onSelect: doing(remove) },
          ]}
        />
      </div>
    </li>
  )
}
