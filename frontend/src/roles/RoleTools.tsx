import { useQuery } from '@tanstack/react-query'
import { Roles, type service, type workflow } from '@/api'
import { said, t } from '@/i18n'
import { Checkbox, Field, Notice, Select, Switch } from '@/ui'
import { toolPresets, usualPreset } from './presets'

interface Props {
  role: workflow.Role
  onChange: (change: Partial<workflow.Role>) => void
  error?: string
}

export function RoleTools({ role, onChange, error }: Props) {
  const offered = useQuery({ queryKey: ['settings', 'extra tools'], queryFn: Roles.ExtraTools })
  const chosen = role.extraTools ?? []
  // A tool that is chosen but no longer offered stays in the list, so that it can be taken off.
  const gone = chosen.filter((name) => !offered.data?.some((tool) => tool.name === name))
  const missing = offered.data ? t('No MCP server in Settings offers this tool.') : undefined
  const tools: service.ExtraTool[] = [
    ...(offered.data ?? []),
    ...gone.map((name) => ({ name, description: '', missing })),
  ]
  const choose = (name: string, on: boolean) => {
    const next = on ? [...chosen, name] : chosen.filter((other) => other !== name)
    onChange({ extraTools: next.length ? next : undefined })
  }
  const presets = toolPresets()
  const preset = role.tools || usualPreset
  return (
    <>
      <Field label={t('Tools')} hint={presets.find(({ value }) => value === preset)?.hint}>
        <Select value={preset} onChange={(tools) => onChange({ tools })} options={presets} />
      </Field>
      <fieldset className="min-w-0">
        <legend className="mb-2 text-xs font-medium">{t('Extra tools')}</legend>
        <div className="flex flex-col gap-2">
          {tools.map(({ name, description, missing }) => (
            <Checkbox
              key={name}
              label={name}
              hint={
                missing && chosen.includes(name) ? (
                  <span className="text-warn">{said(missing)}</span>
                ) : (
                  <span className="line-clamp-2">{name.includes('/') ? description : said(description)}</span>
                )
              }
              checked={chosen.includes(name)}
              onChange={(on) => choose(name, on)}
            />
          ))}
          {(error || offered.error) && <Notice tone="danger">{error ?? offered.error?.message}</Notice>}
        </div>
      </fieldset>
      <div className="divide-y rounded-lg border *:px-3 *:py-2.5">
        <Switch
          label={t('Commands may use the network')}
          hint={t('Needed to install packages or clone repositories.')}
          checked={Boolean(role.network)}
          onChange={(on) => onChange({ network: on || undefined })}
        />
        <Switch
          label={t('May fetch local addresses')}
          hint={t('Lets fetch_url reach this machine and your private network.')}
          checked={Boolean(role.localAddresses)}
          onChange={(on) => onChange({ localAddresses: on || undefined })}
        />
        <Switch
          label={t('May read secret files')}
          hint={t('The workspace’s .env files and private keys. What it reads goes to the model.')}
          checked={Boolean(role.secretFiles)}
          onChange={(on) => onChange({ secretFiles: on || undefined })}
        />
      </div>
    </>
  )
}
