import { t } from '@/i18n'
import { useSchedules } from '@/schedules/queries'
import { UpdateButton } from '@/schedules/UpdateButton'
import { Notice } from '@/ui'
import { useEditor } from '../editing/context'

/** Says when the draft is not what its schedules and webhooks run. */
export function DraftBanner() {
  const editor = useEditor()
  if (!useSchedules(editor.id).data?.some(({ outdated }) => outdated)) return null
  return (
    <Notice
      tone="accent"
      className="rounded-none border-b pr-5 pl-6"
      action={<UpdateButton workflowId={editor.id} first={() => editor.saved()} />}
    >
      {t('Its schedules and webhooks still run the version from before these edits.')}
    </Notice>
  )
}
