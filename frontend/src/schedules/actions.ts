import { Schedules } from '@/api'
import { t } from '@/i18n'
import { navigate } from '@/router'
import { confirmDeleting, toast } from '@/ui'
import type { Schedule } from './queries'

export const pause = ({ workflowId, node }: Schedule) => Schedules.Switch({ workflow: workflowId, node, on: false })

export async function runNow({ workflowId, workflow, node }: Schedule) {
  const id = await Schedules.RunNow(workflowId, node)
  toast(t('Started “{{name}}”.', { name: workflow }), {
    label: t('Open'),
    onSelect: () => navigate({ page: 'runs', id }),
  })
}

export async function remove({ workflowId, workflow: name, node, webhook }: Schedule) {
  const sure = await confirmDeleting(
    webhook ? t('Delete the webhook of “{{name}}”?', { name }) : t('Delete the schedule of “{{name}}”?', { name }),
    t('The workflow and its runs stay, and you can still run it by hand.'),
  )
  if (sure) await Schedules.Delete(workflowId, node)
}
