import { Plus } from 'lucide-react'
import { RadioGroup } from 'radix-ui'
import { useState } from 'react'
import { t } from '@/i18n'
import { Dialog, EmptyState, errorAt, Field, Input, Refusal } from '@/ui'
import { useCreateWorkflow, useTemplates } from './creating'
import { Diagram } from './Diagram'
import { TemplateFacts } from './TemplateFacts'

/** The gallery: a blank canvas or a template, with a preview of the one that is chosen. */
export function NewWorkflowDialog({ first = '', onClose }: { first?: string; onClose: () => void }) {
  const templates = useTemplates()
  const [template, setTemplate] = useState(first)
  const [name, setName] = useState('')
  const create = useCreateWorkflow()
  const { document, needs = [] } = templates.find(({ id }) => id === template) ?? {}
  const choices = [
    { id: '', label: t('Blank canvas') },
    ...templates.map(({ id, document }) => ({ id, label: document?.name })),
  ]
  return (
    <Dialog
      size="xl"
      title={t('New workflow')}
      onClose={onClose}
      onSubmit={() => create.mutate({ name, template })}
      submit={{ label: t('Create'), busy: create.isPending }}
    >
      <div className="flex h-[min(32rem,84vh-11rem)] gap-5">
        <div className="flex w-56 shrink-0 flex-col gap-3">
          <Field label={t('Name')} error={errorAt(create.error, 'name')}>
            <Input
              value={name}
              placeholder={document?.name ?? t('Untitled')}
              onChange={({ target }) => setName(target.value)}
            />
          </Field>
          <RadioGroup.Root
            aria-label={t('Start from')}
            value={template}
            onValueChange={setTemplate}
            className="relative -m-1 flex flex-col gap-0.5 overflow-y-auto p-1"
          >
            {choices.map(({ id, label }) => (
              <RadioGroup.Item
                key={id}
                value={id}
                // A radio button swallows Enter.
                onKeyDown={({ key, currentTarget }) => key === 'Enter' && currentTarget.form?.requestSubmit()}
                className="h-8 shrink-0 truncate rounded-lg px-3 text-left font-medium text-muted hover:bg-hover aria-checked:bg-accent-soft aria-checked:text-accent-text"
              >
                {label}
              </RadioGroup.Item>
            ))}
          </RadioGroup.Root>
        </div>
        <div key={template} className="flex min-w-0 flex-1 overflow-hidden rounded-xl border">
          {document ? (
            <>
              <div
                role="group"
                aria-label={document.name}
                tabIndex={0}
                className="flex min-w-0 flex-1 flex-col gap-5 overflow-y-auto p-4 -outline-offset-2"
              >
                <div>
                  <h3 className="text-base font-semibold">{document.name}</h3>
                  <p className="mt-1 text-muted">{document.description}</p>
                </div>
                <TemplateFacts document={document} needs={needs} onLeave={onClose} />
              </div>
              <div
                role="group"
                aria-label={t('Its steps')}
                tabIndex={0}
                className="flex w-102 shrink-0 overflow-x-hidden overflow-y-auto border-l bg-canvas py-4 -outline-offset-2"
              >
                <Diagram nodes={document.nodes} />
              </div>
            </>
          ) : (
            <EmptyState icon={Plus} title={t('Draw a team of your own.')}>
              {t('Or choose a template on the left, to see its steps, what it needs and what it gives.')}
            </EmptyState>
          )}
        </div>
      </div>
      <Refusal error={create.error} fields={['name']} />
    </Dialog>
  )
}
