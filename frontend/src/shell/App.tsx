import { Tooltip } from 'radix-ui'
import { Suspense } from 'react'
import { useConnection } from '@/api/browser'
import { t } from '@/i18n'
import { useConnecting } from '@/places/connectModel'
import { useRoute } from '@/router'
import { ConnectModelDialog } from '@/settings/models/ConnectModelDialog'
import { ErrorState, Loading, Notice } from '@/ui'
import { ConfirmHost } from '@/ui/confirm'
import { ToastHost } from '@/ui/toast'
import { ImportHost } from '@/workflows/ImportHost'
import { AssistantHost } from './Assistant'
import { Boundary } from './Boundary'
import { ActionsHost } from './commands/ActionsHost'
import { CurrentPage } from './Pages'
import { PathHost } from './PathHost'
import { Rail } from './Rail'

export function App() {
  const route = useRoute()
  const connection = useConnection()
  const connecting = useConnecting()
  return (
    <Tooltip.Provider delayDuration={400}>
      <ActionsHost />
      <div className="flex h-full">
        <Rail current={route.page} />
        <main className="flex min-w-0 flex-1 flex-col bg-surface -outline-offset-2">
          {connection === 'lost' && (
            <Notice tone="warn" className="rounded-none px-6">
              {t('The connection to Troupe was lost. Trying again…')}
            </Notice>
          )}
          {connection === 'refused' ? (
            <ErrorState
              title={t('This address does not open Troupe')}
              error={t('Open the address that “troupe serve” printed, with its token.')}
            />
          ) : (
            <Boundary key={route.page}>
              <Suspense fallback={<Loading />}>
                <CurrentPage route={route} />
              </Suspense>
            </Boundary>
          )}
        </main>
        <AssistantHost />
      </div>
      {connecting && <ConnectModelDialog onClose={() => useConnecting.setState(false, true)} />}
      <ImportHost />
      <PathHost />
      <ConfirmHost />
      <ToastHost />
    </Tooltip.Provider>
  )
}
