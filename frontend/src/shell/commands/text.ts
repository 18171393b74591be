import { desktop } from '@/api'
import { t } from '@/i18n'

/** The code editor keeps its own history and draws only the lines in sight, so it has to be asked by its key. */
function command(name: string, key: string) {
  const press = { key, ctrlKey: true, bubbles: true, cancelable: true }
  if (document.activeElement?.dispatchEvent(new KeyboardEvent('keydown', press))) document.execCommand(name)
}

async function paste() {
  const text = await desktop.readClipboard()
  const clipboardData = new DataTransfer()
  clipboardData.setData('text/plain', text)
  const event = new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true })
  if (text && document.activeElement?.dispatchEvent(event)) document.execCommand('insertText', false, text)
}

/** What the Edit menu does to the text that has the focus. A page's action of the same name does it to anything else. */
export const textActions = () => ({
  undo: { label: t('Undo'), keys: ['Mod+Z'], run: () => command('undo', 'z') },
  redo: { label: t('Redo'), keys: ['Mod+Shift+Z'], run: () => command('redo', 'y') },
  cut: { label: t('Cut'), keys: ['Mod+X'], startsGroup: true, run: () => document.execCommand('cut') },
  copy: { label: t('Copy'), keys: ['Mod+C'], run: () => document.execCommand('copy') },
  paste: { label: t('Paste'), keys: ['Mod+V'], run: paste },
  selectAll: { label: t('Select all'), keys: ['Mod+A'], run: () => command('selectAll', 'a') },
})
