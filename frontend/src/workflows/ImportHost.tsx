import { useMutation, useQuery } from '@tanstack/react-query'
import { useEffect, useState } from 'react'
import { desktop, type service, Workflows } from '@/api'
import type { Picked } from '@/api/desktop'
import { said, t } from '@/i18n'
import { navigate } from '@/router'
import { Abilities } from '@/start/Abilities'
import { Button, Dialog, formatList, lastName, Loading, Notice, RadioCards, Refusal, toast } from '@/ui'
import { offerImport, useImports } from './importing'

/** Takes files dropped anywhere on the window, and shows what each would do before it is imported. */
export function ImportHost() {
  useEffect(() => desktop.onFileDrop((files) => files.forEach(offerImport)), [])
  const [first] = useImports()
  const next = () => useImports.setState((waiting) => waiting.filter((other) => other !== first), true)
  return first && <ImportDialog key={first.id} {...first} onClose={next} />
}

function ImportDialog({ id, file, onClose }: { id: number; file: Picked; onClose: () => void }) {
  const [keepBoth, setKeepBoth] = useState(false)
  const look = (keepBoth: boolean) => ({
    queryKey: ['import', id, keepBoth],
    queryFn: () => Workflows.Import({ ...file, keepBoth, preview: true }),
    staleTime: Infinity,
    gcTime: 0,
  })
  const asVersion = useQuery(look(false))
  const taken = asVersion.data?.workflows?.filter(({ replaces }) => replaces).map(({ name }) => `“${name}”`) ?? []
  const asCopy = useQuery({ ...look(true), enabled: taken.length > 0 })
  const preview = (keepBoth && asCopy.data) || asVersion.data
  const run = useMutation({
    mutationFn: () => Workflows.Import({ ...file, keepBoth }),
    onSuccess({ name, roles }) {
      onClose()
      toast(t('Imported {{names}}.', { names: name ? `“${name}”` : formatList(roles ?? []) }))
      navigate(name ? { page: 'workflows', name } : { page: 'roles' })
    },
  })
  const fileName = lastName(file.path ?? file.files?.[0]?.name ?? '')
  return (
    <Dialog
      title={
        asVersion.error ? t('{{fileName}} cannot be imported', { fileName }) : t('Import {{fileName}}', { fileName })
      }
      onClose={onClose}
      onSubmit={() => preview && run.mutate()}
      footer={
        <>
          <Button onClick={onClose}>{t('Cancel')}</Button>
          {!asVersion.error && (
            <Button type="submit" variant="primary" disabled={!preview} busy={run.isPending}>
              {t('Import')}
            </Button>
          )}
        </>
      }
    >
      {asVersion.isPending && <Loading />}
      {preview && <Contents preview={preview} />}
      {taken.length > 0 && (
        <div className="flex flex-col gap-2">
          <p className="font-medium">{t('You already have {{names}}.', { names: formatList(taken) })}</p>
          <RadioCards
            label={t('What to do with it')}
            value={keepBoth ? 'both' : 'version'}
            onChange={(choice) => setKeepBoth(choice === 'both')}
            options={[
              { value: 'version', label: t('New version'), hint: t('Keeps its runs and its earlier versions.') },
              { value: 'both', label: t('Keep both'), hint: t('The imported one gets another name.') },
            ]}
          />
        </div>
      )}
      {preview?.warnings?.map((warning, index) => (
        <Notice key={index} tone="warn">
          {said(warning)}
        </Notice>
      ))}
      <Refusal error={asVersion.error ?? run.error} />
    </Dialog>
  )
}

function Contents({ preview: { workflows, roles } }: { preview: service.Imported }) {
  return (
    <div className="divide-y rounded-lg border *:p-3">
      {workflows?.map(({ name, abilities }) => (
        <div key={name} className="flex flex-col gap-2">
          <h3 className="font-medium wrap-anywhere">{name}</h3>
          <Abilities abilities={abilities} />
        </div>
      ))}
      {roles?.length > 0 && (
        <p className="text-muted">{t('Adds these roles: {{names}}.', { names: formatList(roles) })}</p>
      )}
    </div>
  )
}
