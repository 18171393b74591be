import { CalendarClock, FilePen, Globe, KeyRound, type LucideIcon, Terminal } from 'lucide-react'
import type { service } from '@/api'
import { said, t } from '@/i18n'

const icons: Record<string, LucideIcon> = { files: FilePen, network: Globe, secrets: KeyRound, schedule: CalendarClock }

/** What a workflow may do, node by node. */
export function Abilities({ abilities }: { abilities: service.Ability[] | null | undefined }) {
  if (!abilities?.length)
    return <p className="text-muted">{t('It runs no commands, changes no files and uses no secrets.')}</p>
  return (
    <ul aria-label={t('What it may do')} className="flex flex-col gap-1.5">
      {abilities.map(({ kind, node, text }, index) => {
        const Icon = icons[kind] ?? Terminal
        return (
          <li key={index} className="flex gap-2">
            <Icon className="mt-0.5 text-faint" />
            <span className="min-w-0 flex-1 wrap-anywhere">{said(text)}</span>
            <code className="mt-0.5 max-w-32 truncate font-mono text-xs text-faint">{node}</code>
          </li>
        )
      })}
    </ul>
  )
}
