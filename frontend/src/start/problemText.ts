import type { workflow } from '@/api'
import { said, t } from '@/i18n'

/** Go words a problem for a file: after a line number, and with the field's key. The window has labels instead. */
export function problemText({ message, field }: workflow.Problem): string {
  const missing: Record<string, string> = {
    prompt: t('It needs a task.'),
    code: t('It needs some code.'),
    workflow: t('It needs a workflow to call.'),
    url: t('It needs a URL.'),
    condition: t('It needs a condition.'),
    select: t('It needs a value to switch on.'),
    message: t('It needs a message.'),
    key: t('It needs a name to remember under.'),
  }
  if (field && message.startsWith(`${field} is required in `)) return missing[field] ?? said(message)
  if (message.includes('isolation: worktree at the top'))
    return t('It needs the workflow to work on a branch of its own.')
  // A name, such as `url` or `nodes.draft`, keeps its spelling.
  const text = said(field && message.startsWith(`${field}: `) ? message.slice(field.length + 2) : message)
  const [first = ''] = text.split(/[ ：]/, 1)
  return first === field || first.includes('.') ? text : text.charAt(0).toUpperCase() + text.slice(1)
}
