import { lazy, Suspense } from 'react'
import { useOffer } from '@/actions/offers'
import { open, useOpened } from '@/actions/overview'
import { useKeys } from '@/actions/useKeys'
import { t, useLanguageChoice } from '@/i18n'
import { useAssistant } from '@/places/assistant'
import { RunDialog } from '@/start/RunDialog'
import { useThemeChoice } from '@/theme'
import { NewWorkflowDialog } from '@/workflows/NewWorkflowDialog'
import { About } from './About'
import { CommandPalette } from './CommandPalette'
import { generalActions, goingActions } from './global'
import { useNative } from './native'
import { ShortcutSheet } from './ShortcutSheet'

const Manual = lazy(async () => ({ default: (await import('./Manual')).Manual }))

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
      {toRun && <RunDialog workflowId={toRun} onClose={close} />}
    </Suspense>
  )
}
