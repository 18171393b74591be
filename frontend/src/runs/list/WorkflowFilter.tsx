import { useWorkflows } from '@/api'
import { t } from '@/i18n'
import { Combobox } from '@/ui'

/** Gives a workflow's id, or none for all of them. */
export function WorkflowFilter(props: { value: string; onChange: (id: string) => void }) {
  const workflows = useWorkflows().data ?? []
  const options = workflows.map(({ id, name }) => ({ value: id, label: name }))
  return (
    <Combobox
      {...props}
      aria-label={t('Workflow')}
      className="w-44"
      options={[{ value: '', label: t('All workflows') }, ...options]}
    />
  )
}
