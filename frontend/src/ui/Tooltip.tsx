import { Tooltip as Radix } from 'radix-ui'
import type { ReactElement, ReactNode } from 'react'
import { t } from '@/i18n'

interface Props {
  content: ReactNode
  side?: 'top' | 'right' | 'bottom' | 'left'
  children: ReactElement
}

/** With no content it shows nothing, and its child keeps its place and focus. It is a landmark, since it lies outside the page's. */
export function Tooltip({ content, side, children }: Props) {
  return (
    <Radix.Root disableHoverableContent>
      <Radix.Trigger asChild>{children}</Radix.Trigger>
      {content && (
        <Radix.Portal>
          <aside aria-label={t('Hint')}>
            <Radix.Content
              side={side}
              sideOffset={6}
              collisionPadding={8}
              className="z-[70] max-w-72 rounded-md bg-fg px-2 py-1 text-xs break-words text-surface"
            >
              {content}
            </Radix.Content>
          </aside>
        </Radix.Portal>
      )}
    </Radix.Root>
  )
}
