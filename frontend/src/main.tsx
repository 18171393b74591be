import { QueryClientProvider } from '@tanstack/react-query'
import { StrictMode } from 'react'
import { createRoot } from 'react-dom/client'
import { queryClient, Settings } from './api'
import { connect } from './api/connect'
import { followLanguage, useLanguage } from './i18n'
import { leaveKeysToInputMethod } from './i18n/composing'
import { App } from './shell/App'
import './styles.css'
import { followTheme } from './theme'
import { keepFocus } from './ui/focus'

/** Renders the whole app anew in another language, with all its state kept. */
function Translated() {
  useLanguage()
  return <App />
}

// Go has words of its own to choose. If it cannot be reached, the app says so itself.
const tellGo = () => void Settings.SetLanguage(useLanguage.getState()).catch(console.warn)

leaveKeysToInputMethod()
keepFocus()
followTheme()
connect()
// Text that is laid out before its font has come is laid out twice, and opens the system's fonts for nothing.
const font = document.fonts.load('1em Inter Variable').catch(console.warn)
await Promise.all([followLanguage(), font])
useLanguage.subscribe(tellGo)
tellGo()

createRoot(document.getElementById('root')!).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <Translated />
    </QueryClientProvider>
  </StrictMode>,
)
