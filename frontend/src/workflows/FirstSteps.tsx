import { useMutation } from '@tanstack/react-query'
import { Check, Play, Plug } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { usePreferences } from '@/api'
import { t } from '@/i18n'
import { connectModel } from '@/places/connectModel'
import { Button, cn, Input, toast } from '@/ui'
import { runTemplate, useTemplates } from './creating'

const firstTeam = 'write-and-review'
const withoutModel = 'summarise-a-table'

/** The way on, for someone whose only workflow is the one that they tried without a model. */
export function StepsAfterTrying({ name }: { name: string }) {
  const tried = useTemplates().find(({ id }) => id === withoutModel)?.document?.name === name
  return (
    tried && (
      <div className="border-b px-6 py-4">
        <FirstSteps tried />
      </div>
    )
  )
}

/** A model to connect, and a team to run with one click. */
export function FirstSteps({ tried }: { tried?: boolean }) {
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
            {!tried && (
              <Button variant="ghost" busy={busy(withoutModel)} onClick={() => start(withoutModel)}>
                {t('Try a run without one')}
              </Button>
            )}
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
