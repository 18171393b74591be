import { useQuery } from '@tanstack/react-query'
import { use } from 'react'
import { type schedule, Schedules } from '@/api'
import { said, t } from '@/i18n'
import { useSchedules } from '@/schedules/queries'
import { EditorContext } from '../editing/context'

/** A schedule node's times, for its card. A rule that cannot be read shows as it is written. */
export function RuleInWords({ node, rule }: { node: string; rule: schedule.Rule }) {
  const editor = use(EditorContext)
  const words = useQuery({ queryKey: ['rule in words', rule], queryFn: () => Schedules.Preview(rule, '', 1) }).data
    ?.words
  const text = words ? said(words) : (rule.cron ?? rule.at)
  return (
    <>
      <span title={text} className="block truncate">
        {text}
      </span>
      {editor && <State workflowId={editor.id} node={node} />}
    </>
  )
}

function State({ workflowId, node }: { workflowId: string; node: string }) {
  const schedules = useSchedules(workflowId).data
  if (!schedules) return null
  const on = schedules.some((each) => each.node === node && each.enabled)
  return <span className={on ? 'text-ok' : 'text-warn'}>{on ? t('Switched on') : t('Switched off')}</span>
}
