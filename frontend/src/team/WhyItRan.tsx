import type { service } from '@/api'
import { said, t } from '@/i18n'
import { useStep } from '@/steps/queries'
import { formatList } from '@/ui'
import { teamOfTask, useTeam } from './queries'

interface Props {
  run: string
  step: service.StepDetail
}

/** A step's reason for running. The engine sees a task only once it is ready, so its team says what it waited for. */
export function WhyItRan({ run, step }: Props) {
  return step.task && step.path.includes('/') ? <WhyInParent run={run} step={step} /> : said(step.why)
}

function WhyInParent({ run, step }: Props) {
  const parent = teamOfTask(step.path)
  const inTeam = useStep(run, parent).data?.kind === 'team'
  const tasks = useTeam(run, parent, inTeam).data?.tasks ?? []
  const task = tasks.find(({ attempts }) => attempts.some(({ card }) => card?.path === step.path))
  const before = tasks.filter(({ id }) => task?.dependsOn?.includes(id)).map(({ title }) => `“${title}”`)
  return before.length > 0 ? t('It follows {{tasks}}.', { tasks: formatList(before) }) : said(step.why)
}
