import { Runs, type service } from '@/api'
import { t } from '@/i18n'
import { confirmDeleting, formatDateTime, toast } from '@/ui'

/** Asks first. Gives whether the run is gone. */
export async function deleteRun({ id, workflow, startedAt }: service.RunSummary): Promise<boolean> {
  const sure = await confirmDeleting(
    t('Delete this run?'),
    t(
      'The run of {{workflow}} from {{time}} is deleted for good, with its transcripts and the files that it saved. A workspace that you chose is left alone.',
      { workflow, time: formatDateTime(startedAt) },
    ),
  )
  if (!sure) return false
  try {
    await Runs.Delete(id)
    return true
  } catch (caught) {
    toast.error(caught)
    return false
  }
}
