import { useMutation } from '@tanstack/react-query'
import { Check, Play, Plug, Plus } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { usePreferences } from '@/api'
import { DeliverBox } from '@/deliver/DeliverBox'
import { t } from '@/i18n'
import { connectModel } from '@/settings/connectModel'
import { Badge, Button, cn, Input, Refusal, toast } from '@/ui'
import { runTemplate, type Template, useCreateWorkflow, useTemplates } from './creating'
import { NewWorkflowDialog } from './NewWorkflowDialog'
import { Sketch } from './Sketch'

const firstTeam = 'write-and-review'
const withoutModel = 'summarise-a-table'

/** What a newcomer sees: a model to connect, a team to run with one click, and the gallery. */
export function Welcome() {
  const model = usePreferences().data?.defaultModel
  const templates = useTemplates()
  const [topic, setTopic] = useState('')
  const run = useMutation({
    mutationFn: (template: string) => runTemplate(template, template === firstTeam && topic.trim() ? { topic } : {}),
    onError: toast.error,
  })
  const start = (template: string) => run.isPending || run.mutate(template)
  const busy = (template: string) => run.isPending && run.variables === template
  const example = templates.find(({ id }) => id === firstTeam)?.document?.inputs?.[0]?.default
  return (
    <div className="mx-auto flex w-full max-w-5xl flex-col gap-8 px-8 py-8">
      <div>
        <h2 className="text-xl font-semibold tracking-tight">{t('Put a team of agents to work')}</h2>
        <p className="mt-1 text-muted">
          {t('Wire roles together on a canvas. Reviewers send work back, and Troupe runs the checks itself.')}
        </p>
      </div>
      <div className="grid grid-cols-2 gap-3">
        <Step
          number={1}
          state={model ? 'done' : 'next'}
          title={t('Connect a model')}
          hint={
            model
              ? t('Agents will use {{model}}.', { model })
              : t('A hosted service with your own key, or a model that runs on this machine.')
          }
        >
          {!model && (
            <div className="flex gap-2">
              <Button variant="primary" icon={Plug} onClick={connectModel}>
                {t('Connect a model')}
              </Button>
              <Button variant="ghost" busy={busy(withoutModel)} onClick={() => start(withoutModel)}>
                {t('Try a run without one')}
              </Button>
            </div>
          )}
        </Step>
        <Step
          number={2}
          state={model ? 'next' : 'later'}
          title={t('Run your first team')}
          hint={t('Give it a topic. Two agents argue it, a third writes, and an editor can send the draft back.')}
        >
          <form
            className="flex gap-2"
            onSubmit={(event) => {
              event.preventDefault()
              if (model) start(firstTeam)
              else connectModel()
            }}
          >
            <Input
              aria-label={t('Topic')}
              placeholder={String(example ?? '')}
              value={topic}
              onChange={({ target }) => setTopic(target.value)}
            />
            <Button type="submit" variant={model ? 'primary' : 'secondary'} icon={Play} busy={busy(firstTeam)}>
              {t('Run')}
            </Button>
          </form>
        </Step>
      </div>
      <Gallery templates={templates} />
      {model && (
        <Part title={t('Or ask for a change to a repository')}>
          <DeliverBox className="rounded-xl border bg-canvas p-4" />
        </Part>
      )}
    </div>
  )
}

function Step(props: {
  number: number
  state: 'done' | 'next' | 'later'
  title: string
  hint: string
  children: ReactNode
}) {
  const tones = { done: 'bg-ok-soft text-ok', next: 'bg-accent text-white', later: 'bg-sunken text-muted' }
  return (
    <div
      className={cn(
        'flex gap-3 rounded-xl border p-4',
        props.state === 'next' && 'border-accent/50 bg-raised shadow-card',
      )}
    >
      <span
        className={cn('grid size-6 shrink-0 place-items-center rounded-full text-xs font-semibold', tones[props.state])}
      >
        {props.state === 'done' ? <Check className="size-3.5 stroke-[2.5]" /> : props.number}
      </span>
      <div className="flex min-w-0 flex-1 flex-col pt-0.5">
        <h3 className="font-semibold">{props.title}</h3>
        <p className="mb-3 flex-1 wrap-anywhere text-muted">{props.hint}</p>
        {props.children}
      </div>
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

function Gallery({ templates }: { templates: Template[] }) {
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
