import { X } from 'lucide-react'
import { Dialog as Radix } from 'radix-ui'
import { type ReactNode, useState } from 'react'
import { t } from '@/i18n'
import { Button, type ButtonProps, IconButton } from './Button'
import { cn } from './cn'

const widths = { sm: 'w-[26rem]', md: 'w-[34rem]', lg: 'w-[46rem]', xl: 'w-[64rem]' }

interface Props {
  title: string
  description?: ReactNode
  onClose: () => void
  /** Makes it a form, which Enter, Ctrl+Enter or a `type="submit"` button submits, and which a click outside does not discard. */
  onSubmit?: () => void
  /** The form's button, which comes after `footer` and Cancel. Nothing is submitted while it is busy or disabled. */
  submit?: ButtonProps & { label: string }
  footer?: ReactNode
  size?: keyof typeof widths
  role?: 'dialog' | 'alertdialog'
  children?: ReactNode
}

/** Typing would go in front of a textarea's text. It is not selected, as an input's is, since Enter would wipe it. */
function goToEndOfText() {
  const field = document.activeElement
  if (field instanceof HTMLTextAreaElement) field.setSelectionRange(field.value.length, field.value.length)
}

/** A dialog that has taken this one's place keeps the focus. */
function giveFocusBack(opener: Element | null) {
  const holder = document.activeElement?.closest('[role=dialog], [role=alertdialog]')
  if (opener instanceof HTMLElement && (!holder || holder.contains(opener))) opener.focus()
}

/** Open for as long as it is rendered. */
export function Dialog({
  title,
  description,
  onClose,
  onSubmit,
  submit,
  footer,
  size = 'md',
  role = 'dialog',
  children,
}: Props) {
  const [opener] = useState(document.activeElement)
  const { label, ...button } = submit ?? {}
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-40 flex items-start justify-center bg-black/35 px-4 pt-[9vh] dark:bg-black/60">
          <Radix.Content
            role={role}
            {...(!description && { 'aria-describedby': undefined })}
            onInteractOutside={(event) => onSubmit && event.preventDefault()}
            onOpenAutoFocus={() => queueMicrotask(goToEndOfText)}
            onCloseAutoFocus={() => giveFocusBack(opener)}
            className={cn(
              'relative max-w-full animate-appear rounded-xl border bg-surface shadow-pop outline-none',
              widths[size],
            )}
          >
            <form
              className="flex max-h-[84vh] flex-col"
              onKeyDownCapture={({ key, ctrlKey, metaKey, target, currentTarget, nativeEvent }) => {
                const isOwn = target instanceof Node && currentTarget.contains(target)
                if (!onSubmit || !isOwn || key !== 'Enter' || !(ctrlKey || metaKey)) return
                nativeEvent.preventDefault()
                nativeEvent.stopPropagation()
                // By its button, which does nothing while it is busy or disabled.
                if (!nativeEvent.repeat) currentTarget.querySelector<HTMLElement>('[type=submit]')?.click()
              }}
              onSubmit={(event) => {
                event.preventDefault()
                // React bubbles a portal's events to the form that rendered it.
                event.stopPropagation()
                if (!submit?.busy && !submit?.disabled) onSubmit?.()
              }}
            >
              <div className="px-6 pt-5 pr-12 pb-3 break-words">
                <Radix.Title className="text-base font-semibold">{title}</Radix.Title>
                {description && (
                  <Radix.Description asChild>
                    <div className="mt-1 text-muted">{description}</div>
                  </Radix.Description>
                )}
              </div>
              {children && (
                <div className="flex min-h-0 flex-col gap-4 overflow-y-auto px-6 pt-1 pb-6 *:shrink-0">{children}</div>
              )}
              {(footer || submit) && (
                <div
                  className={cn('flex items-center justify-end gap-2 px-6', children ? 'border-t py-3' : 'pt-2 pb-5')}
                >
                  {footer}
                  {submit && (
                    <>
                      <Button onClick={onClose}>{t('Cancel')}</Button>
                      <Button type="submit" variant="primary" {...button}>
                        {label}
                      </Button>
                    </>
                  )}
                </div>
              )}
            </form>
            <IconButton
              icon={X}
              label={t('Close')}
              tooltip=""
              size="sm"
              className="absolute top-4 right-4"
              onClick={onClose}
            />
          </Radix.Content>
        </Radix.Overlay>
      </Radix.Portal>
    </Radix.Root>
  )
}
