import { FolderOpen } from 'lucide-react'
import { desktop } from '@/api'
import { t } from '@/i18n'
import { Button, Field, Input, toast } from '@/ui'

interface Props {
  folder: string
  hint?: string
  /** What having no folder means. */
  without?: string
  error?: string
  /** Set where runs work on a branch of their own, which no new folder can give. */
  repository?: boolean
  onChange: (folder: string) => void
}

export function WorkspaceField({ folder, hint, without, error, repository, onChange }: Props) {
  const pick = () =>
    desktop.pickFolder(t('Choose the workspace')).then((picked) => picked && onChange(picked), toast.error)
  const usual = repository
    ? t('The run works on a branch of its own, and leaves your checkout alone.')
    : t('The folder that agents and code work in. The workflow remembers it.')
  return (
    <Field label={repository ? t('Repository') : t('Workspace')} hint={hint ?? usual} error={error}>
      <div className="flex gap-2">
        <Input
          value={folder}
          placeholder={
            repository ? t('The folder of a git repository') : (without ?? t('A new, empty folder for each run'))
          }
          onChange={(event) => onChange(event.target.value)}
        />
        {desktop.native && (
          <Button icon={FolderOpen} onClick={pick}>
            {t('Choose…')}
          </Button>
        )}
      </div>
    </Field>
  )
}
