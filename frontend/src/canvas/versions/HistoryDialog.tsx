import { useMutation, useQuery } from '@tanstack/react-query'
import { History, RotateCcw, X } from 'lucide-react'
import { Dialog } from 'radix-ui'
import { useState } from 'react'
import { Workflows } from '@/api'
import { t } from '@/i18n'
import { Button, EmptyState, ErrorState, IconButton, Loading, Select, Tabs, toast } from '@/ui'
import { useDocument, useEditor } from '../editing/context'
import type { Document } from '../graph/types'
import { ChangesInText, ChangesOnCanvas } from './Changes'
import { VersionList } from './VersionList'

function useVersion(revision: number | undefined) {
  const { id } = useEditor()
  return useQuery({
    queryKey: ['version', id, revision],
    queryFn: () => Workflows.Version(id, revision ?? 0),
    enabled: revision !== undefined,
    staleTime: Infinity,
  })
}

export function HistoryDialog({ onClose }: { onClose: () => void }) {
  const editor = useEditor()
  const current = useDocument((document) => document)
  const [opener] = useState(document.activeElement)
  const [picked, pick] = useState<number>()
  const [against, setAgainst] = useState('current')
  const [tab, setTab] = useState<'canvas' | 'text'>('canvas')

  const list = useQuery({
    queryKey: ['workflows', editor.id, 'versions'],
    // Edits that are on their way may add a version.
    queryFn: () => editor.autosave.flush().then(() => Workflows.Versions(editor.id)),
    gcTime: 0,
  })
  const versions = list.data ?? []
  const revision = picked ?? versions[0]?.revision
  const earlier = versions.find((version) => version.revision < (revision ?? 0))?.revision
  const sinceThen = against === 'current' || earlier === undefined
  const chosen = useVersion(revision)
  const previous = useVersion(sinceThen ? undefined : earlier)
  const [before, after] = sinceThen ? [chosen.data, current] : [previous.data, chosen.data]
  const error = list.error ?? chosen.error ?? previous.error

  const restore = useMutation({
    mutationFn: async (document: Document) => {
      await editor.saved()
      await Workflows.KeepBeforeRestore(editor.id)
      editor.restore(document)
      editor.set({ reveal: {} })
      toast(t('The earlier version is back.'), { label: t('Undo'), onSelect: () => editor.undo() })
      onClose()
    },
    onError: toast.error,
  })

  const Changes = tab === 'canvas' ? ChangesOnCanvas : ChangesInText
  const tabs = [
    { value: 'canvas', label: t('Canvas') },
    { value: 'text', label: t('YAML') },
  ] as const
  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-40 flex bg-black/35 p-4 dark:bg-black/60">
          <Dialog.Content
            aria-describedby={undefined}
            onOpenAutoFocus={(event) => {
              event.preventDefault()
              if (event.target instanceof HTMLElement) event.target.focus()
            }}
            onCloseAutoFocus={() => opener instanceof HTMLElement && opener.focus()}
            className="flex min-w-0 flex-1 flex-col overflow-hidden rounded-xl border bg-surface shadow-pop outline-none"
          >
            <div className="flex h-12 shrink-0 items-center gap-2 border-b pr-2 pl-4">
              <Dialog.Title className="flex-1 text-base font-semibold">{t('Version history')}</Dialog.Title>
              {revision !== undefined && (
                <>
                  <Select
                    aria-label={t('What to compare')}
                    className="w-64"
                    value={sinceThen ? 'current' : 'earlier'}
                    onChange={setAgainst}
                    options={[
                      { value: 'current', label: t('Changes since this version') },
                      ...(earlier === undefined ? [] : [{ value: 'earlier', label: t('Changes in this version') }]),
                    ]}
                  />
                  <Button
                    variant="primary"
                    icon={RotateCcw}
                    disabled={!chosen.data}
                    busy={restore.isPending}
                    onClick={() => chosen.data && restore.mutate(chosen.data)}
                  >
                    {t('Restore this version')}
                  </Button>
                </>
              )}
              <IconButton icon={X} label={t('Close')} tooltip="" onClick={onClose} />
            </div>
            <div className="flex min-h-0 flex-1">
              <VersionList versions={versions} chosen={revision} onChoose={pick} />
              {error ? (
                <ErrorState error={error} />
              ) : list.isSuccess && revision === undefined ? (
                <EmptyState icon={History} title={t('No earlier version yet')}>
                  {t(
                    'Troupe keeps one for every ten minutes that you edit, and before each import, restore and edit by the assistant.',
                  )}
                </EmptyState>
              ) : (
                <Tabs
                  label={t('How to show the changes')}
                  className="min-w-0 flex-1"
                  tabs={[...tabs]}
                  value={tab}
                  onChange={setTab}
                >
                  {before && after ? (
                    <Changes key={`${revision} ${sinceThen}`} before={before} after={after} />
                  ) : (
                    <Loading />
                  )}
                </Tabs>
              )}
            </div>
          </Dialog.Content>
        </Dialog.Overlay>
      </Dialog.Portal>
    </Dialog.Root>
  )
}
