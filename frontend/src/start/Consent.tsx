import type { service, workflow } from '@/api'
import { said, t } from '@/i18n'
import { Checkbox, Markdown, Notice } from '@/ui'
import { Abilities } from './Abilities'

interface Choice {
  accepted: boolean
  onChange: (accepted: boolean) => void
}

export const needsConsent = ({ imported, unconfined }: service.Preflight) => imported || Boolean(unconfined)

/** Why a form cannot start anything yet, if it cannot. */
export const whyBlocked = (problems: workflow.Problem[], lacksConsent: boolean) =>
  problems.length > 0 ? t('Fix the problems first.') : lacksConsent && t('Tick the box to allow it.')

/** What a run may do, for a person to allow. */
export function Consent({ preflight, ...choice }: Choice & { preflight: service.Preflight }) {
  const { imported, unconfined, abilities } = preflight
  return (
    <section className="flex flex-col gap-3 rounded-lg border p-3">
      <h3 className="font-medium">
        {imported
          ? t('This workflow was imported, or changed by a model. Here is what it may do.')
          : t('Here is what this workflow may do.')}
      </h3>
      <Abilities abilities={abilities} />
      {unconfined ? (
        <Unconfined reason={unconfined} {...choice} />
      ) : (
        <Checkbox label={t('Allow this workflow to run')} checked={choice.accepted} onChange={choice.onChange} />
      )}
    </section>
  )
}

export function Unconfined({ reason, accepted, onChange }: Choice & { reason: string }) {
  return (
    <>
      <Notice tone="warn">
        <p className="font-medium">{t('Commands cannot be confined here, so they can do anything that you can.')}</p>
        <Markdown text={said(reason)} />
      </Notice>
      <Checkbox label={t('Allow its commands to run unconfined')} checked={accepted} onChange={onChange} />
    </>
  )
}
