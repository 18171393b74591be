import { useQuery } from '@tanstack/react-query'
import { useState } from 'react'
import { Runs, type workspace } from '@/api'
import { plural, t } from '@/i18n'
import { Badge, Button, Fold, Loading, Notice } from '@/ui'
import { Diff, LineCounts } from './Diff'

const page = 50
const linesUnfolded = 300

/** The files that differ between two snapshots of a run's workspace. */
export function Changes({ run, before, after }: { run: string; before: string; after: string }) {
  const { data: files, error } = useQuery({
    queryKey: ['changes', run, before, after],
    queryFn: async () => (await Runs.Changes(run, before, after)) ?? [],
    staleTime: 'static',
  })
  if (error) return <Notice tone="danger">{error.message}</Notice>
  return files ? <ChangedFiles files={files} /> : <Loading />
}

export function ChangedFiles({ files }: { files: workspace.Change[] }) {
  const [shown, setShown] = useState(page)
  if (!files.length) return <p className="text-muted">{t('No file was changed.')}</p>

  const small = files.length <= 10 && files.reduce((sum, file) => sum + file.added + file.removed, 0) <= linesUnfolded
  const labels: Record<string, string> = { added: t('New'), removed: t('Deleted') }
  return (
    <div className="flex flex-col gap-2">
      {files.slice(0, shown).map((file) => (
        <Fold
          key={file.path}
          boxed
          open={small}
          summary={
            <>
              <span title={file.path} className="min-w-0 flex-1 truncate font-mono text-xs">
                {file.path}
              </span>
              {labels[file.status] && <Badge>{labels[file.status]}</Badge>}
              <LineCounts added={file.added} removed={file.removed} />
            </>
          }
        >
          <Diff patch={file.patch} />
          {file.truncated && (
            <p className="border-t px-3 py-2 text-xs text-faint">{t('The rest is too long to show.')}</p>
          )}
        </Fold>
      ))}
      {files.length > shown && (
        <Button size="sm" className="self-start" onClick={() => setShown(shown + 4 * page)}>
          {plural(files.length - shown, 'Show more ({{count}} file left)', 'Show more ({{count}} files left)')}
        </Button>
      )}
    </div>
  )
}
