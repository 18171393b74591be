import { useQuery } from '@tanstack/react-query'
import { type service, Trials } from '@/api'
import { plural, roleLabel, t } from '@/i18n'
import { Problems } from '@/start/Problems'
import { Badge, Dialog, formatCount, Loading, Notice, ValueView } from '@/ui'
import { useEditor } from '../editing/context'
import { titleOf } from '../graph/nodes'
import { outputTopics } from './state'
import { Missing } from './Values'

export function PromptDialog({ node: id, onClose }: { node: string; onClose: () => void }) {
  const editor = useEditor()
  const node = editor.node(id) ?? { id, kind: '' }
  const { data, error } = useQuery({
    queryKey: ['pins', editor.id, 'prompt', id],
    queryFn: () => Trials.Prompt(editor.id, id),
    gcTime: 0,
    meta: { topics: outputTopics },
  })
  return (
    <Dialog
      size="lg"
      title={t('The prompt of “{{node}}”', { node: titleOf(node) })}
      description={t('The first request that a trial of this node would send. Nothing has been sent.')}
      onClose={onClose}
    >
      {node.start === 'gate' && (
        <Notice>{t('It is sent only if the gate finds a fault, with the findings added.')}</Notice>
      )}
      {error?.problems?.length ? (
        <Problems problems={error.problems} onLeave={onClose} />
      ) : error ? (
        <Notice tone="danger">{error.message}</Notice>
      ) : data ? (
        <Request prompt={data} />
      ) : (
        <Loading />
      )}
    </Dialog>
  )
}

function Request({ prompt: { ranWith, system, message, tools, tokens, missing } }: { prompt: service.Prompt }) {
  return (
    <>
      <div className="flex flex-wrap gap-1.5">
        {ranWith.role && <Badge>{roleLabel(ranWith.role)}</Badge>}
        <Badge>{ranWith.model || t('No model')}</Badge>
        {ranWith.effort && <Badge>{t('Effort: {{effort}}', { effort: ranWith.effort })}</Badge>}
        <Badge tone="accent">{t('About {{tokens}} tokens', { tokens: formatCount(tokens) })}</Badge>
      </div>
      <Missing nodes={missing} />
      <Part heading={t('System message')}>
        {system ? <ValueView plain value={system} /> : <p className="text-muted">{t('None.')}</p>}
      </Part>
      <Part heading={t('User message')}>
        <ValueView plain value={message} />
      </Part>
      <Part heading={tools.length > 0 ? plural(tools.length, '{{count}} tool', '{{count}} tools') : t('No tools')}>
        {tools.map(({ name, description, parameters }) => (
          <details key={name}>
            <summary className="cursor-pointer rounded font-mono text-xs">{name}</summary>
            <p className="my-1.5 whitespace-pre-wrap text-muted">{description}</p>
            <ValueView plain value={parameters} />
          </details>
        ))}
      </Part>
    </>
  )
}

function Part({ heading, children }: { heading: string; children: React.ReactNode }) {
  return (
    <section aria-label={heading} className="flex flex-col gap-1.5">
      <h3 className="text-xs font-medium">{heading}</h3>
      {children}
    </section>
  )
}
