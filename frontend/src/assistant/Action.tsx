import { CircleX, LoaderCircle } from 'lucide-react'
import { memo } from 'react'
import type { llm, service } from '@/api'
import { t, useLanguage } from '@/i18n'
import { Output } from '@/steps/Output'
import { Badge, Fold } from '@/ui'
import { RoleCard, RunCard, WorkflowCard } from './cards'

const labels = (): Record<string, string> => ({
  team_list_agents: t('Look at the roles'),
  team_create_agent: t('Save a role'),
  team_create_workflow: t('Save a workflow'),
  team_workflow_format: t('Read how workflows are written'),
  team_get_workflow: t('Look at workflows'),
  team_save_workflow: t('Save a workflow'),
  team_run_workflow: t('Run a workflow'),
  team_deliver: t('Deliver a change'),
  team_get_run: t('Look at runs'),
  team_continue_run: t('Continue a run'),
  team_cancel_run: t('Stop a run'),
  team_delegate_agent: t('Hand a task to a role'),
  team_create_task: t('Add a card to the Board'),
  team_task_status: t('Look at the Board'),
  team_assign: t('Lead the team'),
})

/** Each argument on a line of its own, texts as they are. A model may send anything. */
function readable(sent: string): string {
  try {
    return Object.entries(JSON.parse(sent) as object)
      .map(([name, value]) => `${name}: ${typeof value === 'string' ? value : JSON.stringify(value, null, 2)}`)
      .join('\n')
  } catch {
    return sent
  }
}

interface Props {
  call: llm.ToolCall
  result?: service.ChatLine
  running: boolean
}

/** One tool call: a line to unfold, and a card for what it made. */
export const Action = memo(function Action({ call, result, running }: Props) {
  useLanguage()
  const link = result?.link
  const given = readable(call.arguments)
  return (
    <>
      <Fold
        summary={
          <>
            <span className="truncate text-xs">
              {Object.hasOwn(labels(), call.name) ? labels()[call.name] : call.name}
            </span>
            {result?.message.failed && <Badge icon={CircleX}>{t('Not done')}</Badge>}
            {!result && running && <LoaderCircle className="size-3.5 animate-spin text-accent-text" />}
          </>
        }
      >
        <div className="divide-y overflow-hidden rounded-lg border">
          {given && <Output text={given} className="bg-surface" />}
          {result?.message.text && <Output text={result.message.text} />}
        </div>
      </Fold>
      {link?.workflowId && (
        <WorkflowCard id={link.workflowId} revision={link.revision ?? 0} schedules={link.schedules} />
      )}
      {link?.role && <RoleCard name={link.role} change={link.roleChange} />}
      {link?.run && <RunCard id={link.run} />}
    </>
  )
})
