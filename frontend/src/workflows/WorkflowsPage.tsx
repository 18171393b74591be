import { FileUp, FolderUp, Import, Plus, SearchX } from 'lucide-react'
import { useState } from 'react'
import { desktop, useRoles, useWorkflows } from '@/api'
import { DeliverBox } from '@/deliver/DeliverBox'
import { t } from '@/i18n'
import { navigate } from '@/router'
import { RunDialog } from '@/start/RunDialog'
import { Button, EmptyState, ErrorState, Loading, matches, Menu, Page, SearchInput } from '@/ui'
import { StepsAfterTrying } from './FirstSteps'
import { importFile, importFolder } from './importing'
import { NewWorkflowDialog } from './NewWorkflowDialog'
import { StorageOffer } from './StorageOffer'
import { Welcome } from './Welcome'
import { WorkflowRow } from './WorkflowRow'

export function WorkflowsPage() {
  const { data: workflows, error, refetch } = useWorkflows()
  // The rows wait for their roles' colours, so that they are drawn once.
  const { data: library, isPending } = useRoles()
  const [search, setSearch] = useState('')
  const [creating, setCreating] = useState(false)
  const [toRun, setToRun] = useState<string>()
  const found = workflows?.filter(({ name, description, roles }) =>
    matches(search, name, description, roles?.join(' ')),
  )

  const body = () => {
    if (!workflows || !found || isPending) return error ? <ErrorState error={error} onRetry={refetch} /> : <Loading />
    if (workflows.length === 0) return <Welcome />
    if (found.length === 0) {
      const clear = <Button onClick={() => setSearch('')}>{t('Clear the search')}</Button>
      return <EmptyState icon={SearchX} title={t('No workflow matches')} action={clear} />
    }
    return (
      <ul aria-label={t('Workflows')}>
        {found.map((workflow) => (
          <WorkflowRow key={workflow.id} workflow={workflow} library={library} onRun={() => setToRun(workflow.id)} />
        ))}
      </ul>
    )
  }
  return (
    <Page
      title={t('Workflows')}
      actions={
        <>
          {Boolean(workflows?.length) && (
            <SearchInput
              label={t('Search workflows')}
              value={search}
              onChange={setSearch}
              onKeyDown={({ key }) =>
                key === 'Enter' && found?.[0] && navigate({ page: 'workflows', name: found[0].name })
              }
              className="w-56"
            />
          )}
          <ImportButton />
          <Button variant={workflows?.length ? 'primary' : 'secondary'} icon={Plus} onClick={() => setCreating(true)}>
            {t('New workflow')}
          </Button>
        </>
      }
    >
      <StorageOffer />
      {workflows?.length === 1 && workflows[0] && <StepsAfterTrying name={workflows[0].name} />}
      {Boolean(workflows?.length) && !search && <DeliverBox className="border-b bg-canvas px-6 py-4" />}
      {body()}
      {creating && <NewWorkflowDialog onClose={() => setCreating(false)} />}
      {toRun && <RunDialog workflowId={toRun} onClose={() => setToRun(undefined)} />}
    </Page>
  )
}

function ImportButton() {
  if (!desktop.native) {
    return (
      <Button icon={Import} onClick={importFile}>
        {t('Import')}
      </Button>
    )
  }
  return (
    <Menu
      trigger={<Button icon={Import}>{t('Import')}</Button>}
      items={[
        { label: t('A workflow file…'), icon: FileUp, onSelect: importFile },
        { label: t('A pack’s folder…'), icon: FolderUp, onSelect: importFolder },
      ]}
    />
  )
}
