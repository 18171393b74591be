import { useQuery } from '@tanstack/react-query'
import { Settings } from '@/api'
import { t } from '@/i18n'
import { useSystem } from '@/settings/system'
import { Dialog, Refusal } from '@/ui'

export function About({ onClose }: { onClose: () => void }) {
  const { data: build, error } = useQuery({ queryKey: ['build'], queryFn: Settings.Build, staleTime: Infinity })
  const facts = [
    [t('Version'), build?.version],
    [t('Commit'), build?.commit],
    [t('Data folder'), useSystem().data?.dataFolder],
  ].filter(([, value]) => value)
  return (
    <Dialog size="sm" title={t('About Troupe')} onClose={onClose}>
      <div className="flex items-center gap-3">
        <img src="/icon.svg" alt="" className="size-10" />
        {t('Teams of AI agents on a canvas')}
      </div>
      <dl className="grid grid-cols-[auto_1fr] gap-x-4 gap-y-1">
        {facts.map(([label, value]) => (
          <div key={label} className="contents">
            <dt className="text-muted">{label}</dt>
            <dd className="wrap-anywhere">{value}</dd>
          </div>
        ))}
      </dl>
      <Refusal error={error} fields={[]} />
    </Dialog>
  )
}
