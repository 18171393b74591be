import { MessageSquare } from 'lucide-react'
import { lazy, Suspense } from 'react'
import { t } from '@/i18n'
import { toggleAssistant, useAssistant } from '@/places/assistant'
import { Boundary } from './Boundary'

const Panel = lazy(async () => ({ default: (await import('@/assistant/Panel')).Panel }))

/** The rail's switch for the panel. */
export function AssistantButton() {
  return (
    <button
      type="button"
      aria-pressed={useAssistant(({ open }) => open)}
      onClick={toggleAssistant}
      className="group flex w-16 flex-col items-center gap-0.5 rounded-lg py-1 text-2xs font-medium text-faint hover:text-fg aria-pressed:text-fg"
    >
      <span className="grid h-8 w-10 place-items-center rounded-lg transition-colors group-hover:bg-hover group-aria-pressed:bg-accent-soft group-aria-pressed:text-accent-text">
        <MessageSquare className="size-[18px]" />
      </span>
      {t('Assistant')}
    </button>
  )
}

export function AssistantHost() {
  if (!useAssistant(({ open }) => open)) return null
  return (
    <aside aria-label={t('Assistant')} className="flex w-96 shrink-0 animate-appear flex-col border-l bg-surface">
      <Boundary>
        <Suspense>
          <Panel />
        </Suspense>
      </Boundary>
    </aside>
  )
}
