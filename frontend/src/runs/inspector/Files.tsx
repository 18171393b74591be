import { useQuery } from '@tanstack/react-query'
import { ChevronRight, Download, ExternalLink, FolderOpen } from 'lucide-react'
import { useState } from 'react'
import { desktop, Runs } from '@/api'
import { plural, t } from '@/i18n'
import { Button, cn, CopyButton, IconButton, lastName, Notice, saveAs, toast, ValueView } from '@/ui'
import { treeIn } from './ValueSection'

const page = 20

/** Files that a run saved. A browser can neither open one in place nor show its folder. */
export function Files({ run, files }: { run: string; files: string[] }) {
  const [shown, setShown] = useState(page)
  const [open, setOpen] = useState<string>()
  return (
    <>
      <ul className="divide-y overflow-hidden rounded-lg border">
        {files.slice(0, shown).map((path) => (
          <li key={path}>
            <div className="flex h-9 items-center pr-1">
              <button
                type="button"
                title={path}
                aria-expanded={open === path}
                className="flex h-full min-w-0 flex-1 items-center gap-1.5 rounded-lg pl-2 -outline-offset-2"
                onClick={() => setOpen(open === path ? undefined : path)}
              >
                <ChevronRight className={cn('size-3.5 text-faint', open === path && 'rotate-90')} />
                <span className="truncate">{lastName(path)}</span>
              </button>
              {desktop.native ? (
                <>
                  <Button
                    size="sm"
                    variant="ghost"
                    icon={ExternalLink}
                    onClick={() => desktop.openFile(run, path).catch(toast.error)}
                  >
                    {t('Open')}
                  </Button>
                  <IconButton
                    size="sm"
                    icon={FolderOpen}
                    label={t('Show in folder')}
                    onClick={() => desktop.showInFolder(run, path).catch(toast.error)}
                  />
                </>
              ) : (
                <CopyButton text={path} label={t('Copy its path')} />
              )}
              <IconButton
                size="sm"
                icon={Download}
                label={t('Save as…')}
                onClick={() => Runs.File(run, path).then(saveAs).catch(toast.error)}
              />
            </div>
            {open === path && <Content run={run} path={path} />}
          </li>
        ))}
      </ul>
      {files.length > shown && (
        <Button size="sm" className="self-start" onClick={() => setShown(shown + 10 * page)}>
          {plural(files.length - shown, 'Show more ({{count}} file left)', 'Show more ({{count}} files left)')}
        </Button>
      )}
    </>
  )
}

function Content({ run, path }: { run: string; path: string }) {
  const { data, error } = useQuery({
    queryKey: ['run file', run, path],
    queryFn: () => Runs.File(run, path),
    gcTime: 0,
  })
  if (!data) return error && <Notice tone="danger">{error.message}</Notice>
  const tree = treeIn(data.text)
  return (
    <ValueView
      value={data.text}
      tree={tree}
      plain={!tree && !/\.(md|markdown)$/i.test(path)}
      className="rounded-none border-x-0 border-b-0"
    />
  )
}
