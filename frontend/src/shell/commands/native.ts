import { useEffect } from 'react'
import { perform } from '@/actions/action'
import { isPress, onMac } from '@/actions/keys'
import { useOffers } from '@/actions/offers'
import { desktop, windowOnly } from '@/api/desktop'
import { t, useLanguage } from '@/i18n'
import { useThemeChoice } from '@/theme'
import { toast } from '@/ui'
import { listed, menusOf } from './menus'

const SETTLE_MS = 100
/** A menu event this soon after its own key came from that key. */
const ECHO_MS = 500

/** Keeps the window's menus up with the tables and the focus, and does what is chosen in them. */
function serveMenus(): () => void {
  let sent = ''
  let sending = Promise.resolve()
  let timer: ReturnType<typeof setTimeout> | undefined
  let lastPress: KeyboardEvent | undefined

  const send = () => {
    timer = undefined
    const menus = menusOf(listed())
    if (sent === JSON.stringify(menus)) return
    sent = JSON.stringify(menus)
    sending = sending.then(() => windowOnly.setMenus(menus)).catch(toast.error)
  }
  const changed = () => void (timer ??= setTimeout(send, SETTLE_MS))

  const choose = (id: string) => {
    const action = listed().find((each) => each.id === id)
    // A Mac hands its menus the keys that the page chose not to act on, such as those pressed in a field.
    const press = onMac && lastPress && performance.now() - lastPress.timeStamp < ECHO_MS ? lastPress : undefined
    if (action && !action.disabled && !(press && action.keys?.some((keys) => isPress(keys, press))))
      void perform(action)
    // The system flips a check mark by itself, also that of the choice already made.
    sent = ''
    changed()
  }

  const listening = new AbortController()
  const options = { capture: true, signal: listening.signal }
  addEventListener('keydown', (event) => (lastPress = event), options)
  for (const name of ['focusin', 'focusout', 'selectionchange']) document.addEventListener(name, changed, options)
  const stops = [
    useOffers.subscribe(changed),
    windowOnly.onMenu(choose),
    () => listening.abort(),
    () => clearTimeout(timer),
  ]
  send()
  return () => stops.forEach((stop) => stop())
}

const words = () => ({
  quitTitle: t('Quit Troupe?'),
  quitRuns: t('Quitting interrupts the runs that are still going. What they have done so far is kept.'),
  quitSchedules: t(
    'Your schedules will stop until Troupe is open again. To keep them going, switch on the background service in Settings, under Background.',
  ),
  quitQuestion: t('Quit anyway?'),
  yes: t('Yes'),
  no: t('No'),
  saveAs: t('Save as'),
  workflows: t('Workflows (YAML, JSON)'),
})

/** Serves the window's own menus and dialogs. A browser has none. */
export function useNative(): void {
  const language = useLanguage()
  const { choice } = useThemeChoice()
  useEffect(() => (desktop.native ? serveMenus() : undefined), [])
  useEffect(() => {
    if (desktop.native) windowOnly.setWords(words()).catch(toast.error)
  }, [language])
  useEffect(() => {
    if (desktop.native) windowOnly.setTheme(choice).catch(toast.error)
  }, [choice])
}
