import {
  ArrowLeft,
  ArrowRight,
  BookOpen,
  FolderInput,
  Info,
  Languages,
  LogOut,
  MessageSquare,
  Monitor,
  Moon,
  PanelsTopLeft,
  Play,
  Plug,
  Plus,
  Settings,
  Sun,
  Upload,
} from 'lucide-react'
import { type Action, listed, type Table } from '@/actions/action'
import { onMac } from '@/actions/keys'
import { open, overviewActions } from '@/actions/overview'
import { desktop, windowOnly } from '@/api/desktop'
import { chooseLanguage, type LanguageChoice, t, useLanguageChoice } from '@/i18n'
import { toggleAssistant, useAssistant } from '@/places/assistant'
import { connectModel } from '@/places/connectModel'
import { pages } from '@/places/pages'
import { navigate, type Route } from '@/router'
import { type ThemeChoice, useThemeChoice } from '@/theme'
import { focusNextPart } from '@/ui/focus'
import { importFile, importFolder } from '@/workflows/importing'

/** A field that takes its text when it is left must be left before its page goes. */
function leaving(go: () => void) {
  return () => {
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur()
    go()
  }
}

export const goTo = (route: Route) => leaving(() => navigate(route))

/** A browser keeps these keys for itself. */
const inWindow = (keys: string) => (desktop.native ? [keys] : undefined)

function theme(choice: ThemeChoice, label: string, icon: Action['icon']): Action {
  const checked = useThemeChoice.getState().choice === choice
  return { label, icon, menu: 'view', checked, run: () => useThemeChoice.setState({ choice }) }
}

function language(choice: LanguageChoice, label: string): Action {
  const checked = useLanguageChoice.getState().choice === choice
  const keywords = 'language chinese english 语言 中文 英文'
  return { label, icon: Languages, menu: 'view', checked, keywords, run: () => chooseLanguage(choice) }
}

function part(label: string, keys: string, way: 1 | -1): Action {
  return { label, icon: PanelsTopLeft, keys: [keys], inFields: true, keysOnly: true, run: () => focusNextPart(way) }
}

export function generalActions() {
  const { palette, shortcuts } = overviewActions()
  return {
    palette,
    newWorkflow: {
      label: t('New workflow…'),
      icon: Plus,
      keys: inWindow('Mod+N'),
      inFields: true,
      menu: 'file',
      run: () => open('newWorkflow'),
    },
    import: {
      label: t('Import a workflow…'),
      icon: Upload,
      keys: ['Mod+O'],
      inFields: true,
      menu: 'file',
      run: importFile,
    },
    importPack: { label: t('Import a pack…'), icon: FolderInput, menu: 'file', run: importFolder },
    runWorkflow: { label: t('Run a workflow…'), icon: Play, menu: 'run', run: () => open('workflowToRun') },
    connect: { label: t('Connect a model…'), icon: Plug, menu: 'file', startsGroup: true, run: connectModel },
    assistant: {
      label: t('Assistant'),
      icon: MessageSquare,
      keys: ['Mod+J'],
      inFields: true,
      menu: 'view',
      checked: useAssistant.getState().open,
      run: toggleAssistant,
    },
    systemTheme: { ...theme('system', t('Theme: follow the system'), Monitor), startsGroup: true },
    lightTheme: theme('light', t('Theme: light'), Sun),
    darkTheme: theme('dark', t('Theme: dark'), Moon),
    systemLanguage: { ...language('system', t('Language: follow the system')), startsGroup: true },
    english: language('en', 'Language: English'),
    chinese: language('zh', '语言：简体中文'),
    manual: {
      label: t('Manual'),
      icon: BookOpen,
      keys: ['F1'],
      inFields: true,
      menu: 'help',
      keywords: t('Help'),
      run: () => open('manual'),
    },
    shortcuts,
    nextPart: part(t('Next part of the window'), 'F6', 1),
    previousPart: part(t('Previous part of the window'), 'Shift+F6', -1),
    submit: listed(t('Confirm a dialog’s form'), 'Mod+Enter'),
    about: {
      label: t('About Troupe'),
      icon: Info,
      menu: 'help',
      startsGroup: true,
      keywords: t('Version'),
      run: () => open('about'),
    },
    // The App menu of a Mac has its own.
    ...(desktop.native &&
      !onMac && {
        quit: {
          label: t('Quit'),
          icon: LogOut,
          keys: ['Mod+Q'],
          inFields: true,
          menu: 'file',
          startsGroup: true,
          run: leaving(windowOnly.quit),
        },
      }),
  } satisfies Table
}

export function goingActions(): Table {
  const going = { inFields: true, menu: 'go' } as const
  const toPages = pages().map(({ page, label, icon }, place): [string, Action] => [
    page,
    { ...going, label, icon, keys: [`Mod+${place + 1}`], run: goTo({ page }) },
  ])
  return {
    ...Object.fromEntries(toPages),
    settings: { ...going, label: t('Settings'), icon: Settings, keys: ['Mod+,'], run: goTo({ page: 'settings' }) },
    back: {
      label: t('Back'),
      icon: ArrowLeft,
      keys: ['Mod+['],
      menu: 'go',
      startsGroup: true,
      run: leaving(() => history.back()),
    },
    forward: {
      label: t('Forward'),
      icon: ArrowRight,
      keys: ['Mod+]'],
      menu: 'go',
      run: leaving(() => history.forward()),
    },
  }
}
