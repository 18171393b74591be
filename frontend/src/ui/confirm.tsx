import type { ReactNode } from 'react'
import { create } from 'zustand'
import { t } from '@/i18n'
import { Button } from './Button'
import { Dialog } from './Dialog'

interface Question {
  title: string
  message?: ReactNode
  /** The word on the button that says yes. */
  action: string
  danger?: boolean
}

const useAsked = create<{ asked?: Question & { resolve: (yes: boolean) => void } }>(() => ({}))

export function confirm(question: Question): Promise<boolean> {
  useAsked.getState().asked?.resolve(false)
  return new Promise((resolve) => useAsked.setState({ asked: { ...question, resolve } }))
}

export const confirmDeleting = (title: string, message?: string) =>
  confirm({ title, message, action: t('Delete'), danger: true })

export function ConfirmHost() {
  const { asked } = useAsked()
  if (!asked) return null
  const answer = (yes: boolean) => () => {
    useAsked.setState({ asked: undefined })
    asked.resolve(yes)
  }
  return (
    <Dialog
      role="alertdialog"
      size="sm"
      title={asked.title}
      description={asked.message}
      onClose={answer(false)}
      footer={
        <>
          <Button onClick={answer(false)}>{t('Cancel')}</Button>
          <Button variant={asked.danger ? 'danger' : 'primary'} onClick={answer(true)}>
            {asked.action}
          </Button>
        </>
      }
    />
  )
}
