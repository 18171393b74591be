import { Plus } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { usePreferences } from '@/api'
import { DeliverBox } from '@/deliver/DeliverBox'
import { t } from '@/i18n'
import { Badge, Refusal } from '@/ui'
import { useCreateWorkflow, useTemplates } from './creating'
import { FirstSteps } from './FirstSteps'
import { NewWorkflowDialog } from './NewWorkflowDialog'
import { Sketch } from './Sketch'

/** What a newcomer sees: the way to a first run, and the templates. */
export function Welcome() {
  const model = usePreferences().data?.defaultModel
  return (
    <div className="mx-auto flex w-full max-w-5xl flex-col gap-8 px-8 py-8">
      <div>
        <h2 className="text-xl font-semibold tracking-tight">{t('Put a team of agents to work')}</h2>
        <p className="mt-1 text-muted">
          {t('Wire roles together on a canvas. Reviewers send work back, and Troupe runs the checks itself.')}
        </p>
      </div>
      <FirstSteps />
      <Gallery />
      {model && (
        <Part title={t('Or ask for a change to a repository')}>
          <DeliverBox className="rounded-xl border bg-canvas p-4" />
        </Part>
      )}
    </div>
  )
}

function Part({ title, hint, children }: { title: string; hint?: string; children: ReactNode }) {
  return (
    <div className="flex flex-col gap-3">
      <div className="flex items-baseline justify-between gap-6">
        <h3 className="font-semibold">{title}</h3>
        {hint && <p className="text-xs text-faint">{hint}</p>}
      </div>
      {children}
    </div>
  )
}

function Gallery() {
  const templates = useTemplates()
  const [previewed, setPreviewed] = useState<string>()
  const create = useCreateWorkflow()
  return (
    <Part title={t('Or start from a template')} hint={t('You can also drop a workflow file anywhere on this window.')}>
      <Refusal error={create.error} />
      <div className="grid grid-cols-3 gap-3">
        {templates.map(({ id, document, needs }) => (
          <Card key={id} title={document?.name} hint={document?.description} onClick={() => setPreviewed(id)}>
            <Sketch nodes={document?.nodes ?? []} className="size-full" />
            {needs.length === 0 && (
              <Badge tone="ok" className="absolute top-1.5 right-1.5">
                {t('Needs no model')}
              </Badge>
            )}
          </Card>
        ))}
        <Card
          title={t('Blank canvas')}
          hint={t('Draw a team of your own.')}
          onClick={() => create.isPending || create.mutate({})}
        >
          <Plus className="size-5 text-faint" />
        </Card>
      </div>
      {previewed && <NewWorkflowDialog first={previewed} onClose={() => setPreviewed(undefined)} />}
    </Part>
  )
}

function Card(props: { title?: string; hint?: string; onClick: () => void; children: ReactNode }) {
  return (
    <button
      type="button"
      onClick={props.onClick}
      className="flex flex-col items-stretch overflow-hidden rounded-xl border bg-raised text-left shadow-card transition-colors hover:border-accent"
    >
      <span className="relative flex h-20 shrink-0 items-center justify-center border-b bg-canvas">
        {props.children}
      </span>
      <span className="px-3 pt-2.5 font-medium">{props.title}</span>
      <span className="px-3 pt-0.5 pb-3 text-xs text-faint">{props.hint}</span>
    </button>
  )
}
