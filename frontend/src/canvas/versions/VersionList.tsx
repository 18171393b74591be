import { useMutation } from '@tanstack/react-query'
import { BookmarkPlus } from 'lucide-react'
import { RadioGroup } from 'radix-ui'
import { useState } from 'react'
import { type service, Workflows } from '@/api'
import { t } from '@/i18n'
import { formatDateTime, IconButton, Input, toast } from '@/ui'
import { useEditor } from '../editing/context'

function captionOf({ keptBefore }: service.Version): string {
  const captions: Record<string, string> = {
    import: t('Before an import'),
    assistant: t('Before the assistant’s edit'),
    restore: t('Before a restore'),
    overwrite: t('Replaced by “Keep mine”'),
  }
  return captions[keptBefore ?? ''] ?? t('Kept automatically')
}

interface Props {
  versions: service.Version[]
  chosen?: number
  onChoose: (revision: number) => void
}

export function VersionList({ versions, chosen, onChoose }: Props) {
  return (
    <div className="flex w-60 shrink-0 flex-col border-r">
      <Naming />
      <RadioGroup.Root
        aria-label={t('Versions')}
        value={String(chosen)}
        onValueChange={(revision) => onChoose(Number(revision))}
        className="flex flex-col gap-0.5 overflow-y-auto p-2"
      >
        {versions.map((version) => (
          <RadioGroup.Item
            key={version.revision}
            value={String(version.revision)}
            className="shrink-0 rounded-lg px-2.5 py-1.5 text-left -outline-offset-2 hover:bg-hover aria-checked:bg-accent-soft"
          >
            <span className="block truncate font-medium">{version.name ?? formatDateTime(version.at)}</span>
            <span className="block truncate text-xs text-muted">
              {version.name ? formatDateTime(version.at) : captionOf(version)}
            </span>
          </RadioGroup.Item>
        ))}
      </RadioGroup.Root>
    </div>
  )
}

function Naming() {
  const editor = useEditor()
  const [name, setName] = useState('')
  const keep = useMutation({
    mutationFn: () => editor.saved().then(() => Workflows.NameVersion(editor.id, name)),
    onSuccess: () => setName(''),
    onError: toast.error,
  })
  return (
    <form
      className="flex shrink-0 gap-1 border-b p-2"
      onSubmit={(event) => {
        event.preventDefault()
        keep.mutate()
      }}
    >
      <Input
        aria-label={t('Name the current version')}
        placeholder={t('Name the current version')}
        value={name}
        onChange={({ target }) => setName(target.value)}
      />
      <IconButton
        type="submit"
        icon={BookmarkPlus}
        label={t('Keep it under this name')}
        disabled={!name.trim()}
        busy={keep.isPending}
      />
    </form>
  )
}
