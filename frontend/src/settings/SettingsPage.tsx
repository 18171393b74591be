import { t } from '@/i18n'
import { settingsSections } from '@/places/pages'
import { href } from '@/router'
import { Page } from '@/ui'
import { AppearanceSettings } from './AppearanceSettings'
import { BackgroundSettings } from './BackgroundSettings'
import { BudgetSettings } from './BudgetSettings'
import { McpSettings } from './McpSettings'
import { ModelSettings } from './models/ModelSettings'
import { SecretSettings } from './SecretSettings'
import { StorageSettings } from './StorageSettings'
import { SystemSettings } from './SystemSettings'
import { ToolSettings } from './tools/ToolSettings'

const bodies = {
  models: ModelSettings,
  secrets: SecretSettings,
  budget: BudgetSettings,
  tools: ToolSettings,
  background: BackgroundSettings,
  mcp: McpSettings,
  storage: StorageSettings,
  system: SystemSettings,
  appearance: AppearanceSettings,
}

export function SettingsPage({ section }: { section?: string }) {
  const sections = settingsSections()
  const shown = sections.find(({ id }) => id === section) ?? sections[0]
  const Body = bodies[shown.id]
  return (
    <Page title={t('Settings')} className="@container flex-row overflow-hidden">
      <nav aria-label={t('Settings')} className="flex w-52 shrink-0 flex-col gap-0.5 border-r p-3 @max-3xl:w-40">
        {sections.map(({ id, label, icon: Icon }) => (
          <a
            key={id}
            href={href({ page: 'settings', section: id })}
            draggable={false}
            aria-current={id === shown.id || undefined}
            className="flex h-8 items-center gap-2.5 rounded-lg px-3 font-medium text-muted hover:bg-hover aria-[current]:bg-hover aria-[current]:text-fg"
          >
            <Icon />
            {label}
          </a>
        ))}
      </nav>
      <div key={shown.id} className="relative min-w-0 flex-1 overflow-y-auto">
        <div className="mx-auto flex max-w-3xl flex-col gap-10 p-8 @max-3xl:p-4">
          <Body />
        </div>
      </div>
    </Page>
  )
}
