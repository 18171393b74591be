import { useState } from 'react'
import type { workflow } from '@/api'
import { t } from '@/i18n'
import { connectModel } from '@/places/connectModel'
import { navigate, type Route } from '@/router'
import { SecretDialog } from '@/settings/SecretDialog'
import { Button, type ButtonProps } from '@/ui'

interface Props extends Pick<ButtonProps, 'className'> {
  problem: workflow.Problem
  /** Called when the fix is on another page. */
  onLeave?: () => void
  /** Given where the workflow is not already in the editor. It is offered when nothing outside mends the problem. */
  onEdit?: () => void
}

/** The way to mend a problem, if there is one. */
export function FixButton({ problem: { fix = '', message }, onLeave, onEdit, className }: Props) {
  const [secret, setSecret] = useState<string>()
  const leave = (go: () => void) => () => {
    onLeave?.()
    go()
  }
  const goTo = (route: Route) => leave(() => navigate(route))
  const fixes: Record<string, [label: string, act: () => void]> = {
    models: [t('Connect a model'), connectModel],
    secrets: [t('Set the secret'), () => setSecret(/secret "?(\w+)/.exec(message)?.[1] ?? '')],
    roles: [t('Open Roles'), goTo({ page: 'roles' })],
    tools: [t('Open Settings'), goTo({ page: 'settings', section: 'tools' })],
  }
  const [label, act] = fixes[fix] ?? [t('Edit'), onEdit && leave(onEdit)]
  if (!act) return null
  return (
    <>
      <Button size="sm" className={className} onClick={act}>
        {label}
      </Button>
      {secret !== undefined && <SecretDialog name={secret} onClose={() => setSecret(undefined)} />}
    </>
  )
}
