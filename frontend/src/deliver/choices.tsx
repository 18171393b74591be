import { Bot, FolderGit2, FolderOpen, PackageCheck, Workflow } from 'lucide-react'
import { desktop, type service } from '@/api'
import { roleLabel, t } from '@/i18n'
import { Button, Combobox, lastName, Select, toast } from '@/ui'

interface Props {
  value: string
  onChange: (value: string) => void
}

export function RepositoryChoice({ recent, value, onChange }: Props & { recent: string[] }) {
  const icon = <FolderGit2 className="text-faint" />
  const folders = [...new Set([value, ...recent])].filter(Boolean)
  const pick = () =>
    desktop.pickFolder(t('Choose the repository')).then((picked) => picked && onChange(picked), toast.error)
  if (!folders.length)
    return (
      <Button icon={FolderOpen} className="w-52 justify-start" onClick={pick}>
        {t('Choose a repository…')}
      </Button>
    )
  return (
    <Combobox
      aria-label={t('Repository')}
      placeholder={t('Choose a repository')}
      className="w-52"
      value={value}
      options={folders.map((folder) => ({ value: folder, label: lastName(folder), hint: folder, icon }))}
      action={{ label: t('Choose a folder…'), icon: FolderOpen, onSelect: pick }}
      onChange={onChange}
    />
  )
}

export function WorkerChoice({ choices, ...rest }: Props & { choices: service.DeliverChoice[] }) {
  const options = choices.map(({ id, kind, name, description }) => {
    const Icon = kind === 'agent' ? Bot : kind === 'workflow' ? Workflow : PackageCheck
    const hints: Record<string, string> = {
      'built-in': t('The built-in pipeline. Troupe runs the checks itself.'),
      agent: t('A single agent. Nothing checks its work.'),
    }
    const isCopy = kind === 'workflow' && name === choices[0]?.name
    return {
      value: id,
      label: kind === 'agent' ? roleLabel(name) : isCopy ? t('{{name}} (your copy)', { name }) : name,
      hint: hints[kind] ?? description,
      icon: <Icon className="text-faint" />,
    }
  })
  return <Select aria-label={t('Who does it')} className="w-48" options={options} {...rest} />
}

export function TierChoice(props: Props) {
  const options = [
    { value: 'auto', label: t('Auto tier'), hint: t('Triage picks the least that is safe.') },
    { value: 'patch', label: t('Patch'), hint: t('One developer and the checks.') },
    { value: 'lite', label: t('Lite'), hint: t('A short brief, a light plan, development, QA and acceptance.') },
    { value: 'full', label: t('Full'), hint: t('Adds requirements, design and architecture, each reviewed.') },
  ]
  return <Select aria-label={t('Tier')} className="w-28" options={options} {...props} />
}
