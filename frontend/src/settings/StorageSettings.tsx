import { useMutation, useQuery } from '@tanstack/react-query'
import { useState } from 'react'
import { desktop, queryClient, type service, Storage } from '@/api'
import { plural, t } from '@/i18n'
import {
  Button,
  confirm,
  confirmDeleting,
  CopyButton,
  Field,
  formatBytes,
  Loaded,
  Notice,
  NumberInput,
  Refusal,
  Switch,
} from '@/ui'
import { FormCard, Row, Rows, Section } from './parts'

const suggested: service.Retention = { days: 90, keepLast: 10 }
const none: service.Retention = { days: 0, keepLast: 0 }

export function StorageSettings() {
  const use = useQuery({ queryKey: ['settings', 'storage'], queryFn: Storage.Use })
  return (
    <>
      <Loaded query={use}>
        {({ bytes, runs, large, retention }) => (
          <Section
            title={t('Storage')}
            hint={plural(
              runs,
              'Troupe’s data takes {{size}}, with {{count}} run.',
              'Troupe’s data takes {{size}}, with {{count}} runs.',
              {
                size: formatBytes(bytes),
              },
            )}
          >
            {large && (
              <Notice tone="warn">{t('The data folder has grown large. A rule can delete old runs for you.')}</Notice>
            )}
            <RetentionForm stored={retention} />
          </Section>
        )}
      </Loaded>
      <Backups />
    </>
  )
}

function RetentionForm({ stored }: { stored: service.Retention }) {
  const [draft, setDraft] = useState<Partial<service.Retention>>()
  const shown = draft ?? stored
  const on = shown.days !== 0
  const rule = { days: shown.days ?? 0, keepLast: shown.keepLast ?? 0 }
  const doomed = useQuery({
    queryKey: ['runs', 'would prune', rule],
    queryFn: () => Storage.WouldPrune(rule),
    enabled: rule.days > 0,
    meta: { topics: ['settings'] },
  }).data
  const save = useMutation({
    async mutationFn() {
      // Counted afresh: the number on the page may be that of the rule as it was a keystroke ago.
      const count = on ? await Storage.WouldPrune(rule) : 0
      const title = plural(count, 'Delete {{count}} old run now?', 'Delete {{count}} old runs now?')
      const message = t('Their transcripts and saved files go with them. From now on the rule works without asking.')
      if (count > 0 && !(await confirmDeleting(title, message))) return
      await Storage.SetRetention(rule)
      await queryClient.invalidateQueries({ queryKey: ['settings', 'storage'] })
      setDraft(undefined)
    },
  })
  return (
    <FormCard
      onSubmit={save.mutate}
      note={
        !on
          ? t('Every run is kept until you delete it.')
          : doomed !== undefined &&
            plural(doomed, 'This would delete {{count}} run now.', 'This would delete {{count}} runs now.')
      }
      buttons={
        <Button type="submit" variant="primary" disabled={!draft} busy={save.isPending}>
          {t('Save')}
        </Button>
      }
    >
      <Switch
        label={t('Delete old runs')}
        hint={t('Only runs that have ended. Workflows and roles are never touched.')}
        checked={on}
        onChange={(on) => setDraft(!on ? none : stored.days ? stored : suggested)}
      />
      {on && (
        <div className="grid grid-cols-2 gap-4">
          <Field label={t('Days to keep a run')}>
            <NumberInput required min={1} value={shown.days} onChange={(days) => setDraft({ ...shown, days })} />
          </Field>
          <Field label={t('Newest runs to keep of each workflow')} hint={t('Whatever their age.')}>
            <NumberInput required value={shown.keepLast} onChange={(keepLast) => setDraft({ ...shown, keepLast })} />
          </Field>
        </div>
      )}
      <Refusal error={save.error} />
    </FormCard>
  )
}

async function backUp() {
  const folder = await desktop.pickFolder(t('Choose a folder for the backup'))
  return folder ? { text: t('Backed up to:'), path: await Storage.Backup(folder) } : undefined
}

async function restore() {
  const file = await desktop.pickPath(t('Choose the backup to restore'))
  if (!file) return
  const message = t('{{file}} replaces every workflow, role, run and setting. What is here now is backed up first.', {
    file,
  })
  if (!(await confirm({ title: t('Restore this backup?'), message, action: t('Restore'), danger: true }))) return
  const path = await Storage.Restore(file)
  await queryClient.invalidateQueries()
  return { text: t('Restored. What was here before is in:'), path }
}

function Backups() {
  const {
    mutate,
    data: done,
    error,
    isPending,
    variables,
  } = useMutation({ mutationFn: (work: typeof backUp) => work() })
  const button = (work: typeof backUp, label: string) => (
    <Button disabled={isPending} busy={isPending && variables === work} onClick={() => mutate(work)}>
      {label}
    </Button>
  )
  return (
    <Section
      title={t('Backup')}
      hint={t('One file with every workflow, role, run and setting. Keys and secrets stay out of it.')}
    >
      <Rows>
        <Row title={t('Back up')} hint={t('Runs can go on meanwhile.')}>
          {button(backUp, t('Back up…'))}
        </Row>
        <Row title={t('Restore')} hint={t('Replaces what is here, after backing that up.')}>
          {button(restore, t('Restore…'))}
        </Row>
      </Rows>
      {done && (
        <Notice tone="ok" action={<CopyButton text={done.path} label={t('Copy the path')} />}>
          {done.text} <code className="font-mono text-xs wrap-anywhere">{done.path}</code>
        </Notice>
      )}
      <Refusal error={error} />
    </Section>
  )
}
