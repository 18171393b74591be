import { useQuery } from '@tanstack/react-query'
import { Cloud, Laptop, Link } from 'lucide-react'
import { useState } from 'react'
import { type llm, Providers, useProviders } from '@/api'
import { said, t } from '@/i18n'
import { Dialog, Loaded } from '@/ui'
import { ProviderDialog } from './ProviderDialog'

export function ConnectModelDialog({ onClose }: { onClose: () => void }) {
  const presets = useQuery({ queryKey: ['presets'], queryFn: Providers.Presets, staleTime: Infinity })
  const taken = new Set(useProviders().data?.map(({ name }) => name))
  const [preset, setPreset] = useState<llm.Preset>()
  if (preset) {
    let name = preset.id
    for (let n = 2; taken.has(name); n++) name = `${preset.id}-${n}`
    const start = { name, kind: preset.kind, url: preset.url }
    return <ProviderDialog start={start} preset={preset} onBack={() => setPreset(undefined)} onClose={onClose} />
  }
  const groups = [
    { title: t('Hosted, with your key'), Icon: Cloud, has: ({ local, url }: llm.Preset) => !local && url },
    { title: t('On this machine'), Icon: Laptop, has: ({ local }: llm.Preset) => local },
    { title: t('Somewhere else'), Icon: Link, has: ({ url }: llm.Preset) => !url },
  ]
  return (
    <Dialog title={t('Connect a model')} description={t('Where does it run?')} onClose={onClose}>
      <Loaded query={presets}>
        {(list) =>
          groups.map(({ title, Icon, has }) => (
            <div key={title} role="group" aria-label={title} className="grid grid-cols-3 gap-2">
              <p className="col-span-full flex items-center gap-1.5 text-xs font-medium text-muted">
                <Icon className="size-3.5" />
                {title}
              </p>
              {list.filter(has).map((each) => (
                <button
                  key={each.id}
                  type="button"
                  autoFocus={each === list[0]}
                  onClick={() => setPreset(each)}
                  className="h-10 rounded-lg border bg-raised px-3 text-left font-medium shadow-card transition-colors last:nth-2:col-span-full hover:border-accent"
                >
                  {said(each.name)}
                </button>
              ))}
            </div>
          ))
        }
      </Loaded>
    </Dialog>
  )
}
