import { lazy, Suspense } from 'react'
import { useAssistant } from '@/assistant/state'
import { t, useLanguageChoice } from '@/i18n'
import { useThemeChoice } from '@/theme'
import { NewWorkflowDialog } from '@/workflows/NewWorkflowDialog'
import { About } from './About'
import { CommandPalette } from './CommandPalette'
import { generalActions, goingActions, open, useOpened } from './global'
import { useNative } from './native'
import { useOffer } from './offers'
import { ShortcutSheet } from './ShortcutSheet'
import { useKeys } from './useKeys'

const Manual = lazy(async () => ({ default: (await import('./Manual')).Manual }))
const RunDialog = lazy(async () => ({ default: (await import('@/runs/RunDialog')).RunDialog }))

const close = () => open()

/** Offers what can be done on every page, and serves all the tables: as keys, menus, the palette and the sheet. */
export function ActionsHost() {
  const { opened, toRun } = useOpened()
  // The menus show these.
  useThemeChoice()
  useLanguageChoice()
  useAssistant((assistant) => assistant.open)
  useOffer(t('General'), generalActions)
  useOffer(t('Go to'), goingActions)
  useKeys()
  useNative()
  return (
    <Suspense>
      {opened === 'palette' && <CommandPalette onClose={close} />}
      {opened === 'workflowToRun' && <CommandPalette toRun onClose={close} />}
      {opened === 'shortcuts' && <ShortcutSheet onClose={close} />}
      {opened === 'manual' && <Manual onClose={close} />}
      {opened === 'about' && <About onClose={close} />}
      {opened === 'newWorkflow' && <NewWorkflowDialog onClose={close} />}
      {toRun && <RunDialog open workflowId={toRun} onOpenChange={close} />}
    </Suspense>
  )
}
