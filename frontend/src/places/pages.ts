import {
  CalendarClock,
  ChartColumn,
  Cpu,
  Drama,
  Gauge,
  HardDrive,
  History,
  Inbox,
  KeyRound,
  MonitorCog,
  Plug,
  Power,
  SquareKanban,
  SunMoon,
  Workflow,
  Wrench,
} from 'lucide-react'
import { t } from '@/i18n'

/** The pages of the rail, from the top. */
export const pages = () =>
  [
    { page: 'workflows', label: t('Workflows'), icon: Workflow },
    { page: 'runs', label: t('Runs'), icon: History },
    { page: 'board', label: t('Board'), icon: SquareKanban },
    { page: 'inbox', label: t('Inbox'), icon: Inbox },
    { page: 'schedules', label: t('Schedules'), icon: CalendarClock },
    { page: 'roles', label: t('Roles'), icon: Drama },
    { page: 'usage', label: t('Usage'), icon: ChartColumn },
  ] as const

/** `holds` is what the palette finds a section by. */
export const settingsSections = () =>
  [
    { id: 'models', label: t('Models'), icon: Cpu, holds: t('Providers, API keys, default model') },
    { id: 'secrets', label: t('Secrets'), icon: KeyRound, holds: t('Tokens and passwords') },
    { id: 'budget', label: t('Budget'), icon: Gauge, holds: t('Limits on cost and tokens') },
    { id: 'tools', label: t('Tools'), icon: Wrench, holds: t('MCP servers, web search') },
    { id: 'background', label: t('Background'), icon: Power, holds: t('Service for schedules, notifications') },
    { id: 'mcp', label: t('Other apps'), icon: Plug, holds: t('Troupe as an MCP server') },
    { id: 'storage', label: t('Storage'), icon: HardDrive, holds: t('Backups, old runs') },
    { id: 'system', label: t('System'), icon: MonitorCog, holds: t('Data folder, confinement') },
    { id: 'appearance', label: t('Appearance'), icon: SunMoon, holds: t('Theme, language') },
  ] as const
