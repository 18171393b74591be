import { Keyboard, Search } from 'lucide-react'
import { create } from 'zustand'
import { t } from '@/i18n'
import type { Table } from './action'

type Opened = 'palette' | 'workflowToRun' | 'shortcuts' | 'manual' | 'about' | 'newWorkflow'

/** The dialog that a general action has opened, or the workflow that is about to be run. */
export const useOpened = create<{ opened?: Opened; toRun?: string }>(() => ({}))
export const open = (opened?: Opened) => useOpened.setState({ opened, toRun: undefined })

// Making a workflow or starting a run leads to another page, and so ends its dialog.
addEventListener('hashchange', () => open())

/** The two that list all the others. */
export const overviewActions = () =>
  ({
    palette: {
      label: t('Search and commands…'),
      icon: Search,
      keys: ['Mod+K'],
      inFields: true,
      menu: 'view',
      keysOnly: true,
      run: () => open('palette'),
    },
    shortcuts: {
      label: t('Keyboard shortcuts'),
      icon: Keyboard,
      keys: ['?'],
      menu: 'help',
      keywords: t('Help'),
      run: () => open('shortcuts'),
    },
  }) satisfies Table
