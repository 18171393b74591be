import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { type service, Trials, useTail } from '@/api'
import { said, t } from '@/i18n'
import { href } from '@/router'
import { activityOf } from '@/steps/looks'
import { Dialog, formatList, Loading, Notice, RelativeTime, ValueView } from '@/ui'
import { useDocument, useEditor } from '../editing/context'
import { indexOf, titleOf } from '../graph/nodes'
import { outputTopics, useTrials } from './state'
import { whyStale } from './words'

export function useValues(node: string) {
  const { id } = useEditor()
  const at = useTrials(({ outputs }) => outputs.get(node)?.at)
  return useQuery({
    queryKey: ['pins', id, 'values', node, at],
    queryFn: () => Trials.Values(id, node),
    placeholderData: keepPreviousData,
    gcTime: 0,
    meta: { topics: outputTopics },
  })
}

const Aside = ({ children }: { children: React.ReactNode }) => <p className="text-xs text-muted">{children}</p>

export function Missing({ nodes }: { nodes: string[] }) {
  const names = formatList(nodes)
  return (
    nodes.length > 0 && <Notice>{t('No output yet from {{names}}. A mark like ‹this› stands in.', { names })}</Notice>
  )
}

function InLoop({ node }: { node: string }) {
  const parent = useDocument(({ nodes }) => indexOf(nodes).get(node)?.parent !== undefined)
  return parent && <Aside>{t('This is the first round’s. A trial runs every round, and a pin holds for all.')}</Aside>
}

export function Input({ node }: { node: string }) {
  const { data, isPending } = useValues(node)
  if (isPending) return <Loading />
  if (data?.input === undefined) return <Aside>{t('Its input is not known until the nodes before it have run.')}</Aside>
  return (
    <>
      <Missing nodes={data.missing} />
      <ValueView value={data.input} />
      <InLoop node={node} />
    </>
  )
}

export function Output({ node }: { node: string }) {
  const { data } = useValues(node)
  const card = useTrials(({ cards }) => cards.get(node))
  const output = useTrials(({ outputs }) => outputs.get(node))
  if (card) return <Writing card={card} />
  if (!output)
    return <Aside>{t('No output yet. Try the node, or write one for the nodes after it to work with.')}</Aside>
  const { error, stale, pinned, port, run, path, at } = output
  return (
    <>
      {error && <Notice tone="danger">{said(error.message)}</Notice>}
      {stale && !error && <Notice tone="warn">{t('Stale. {{reason}}', { reason: whyStale(stale) })}</Notice>}
      {port && <Aside>{t('It takes the port {{port}}.', { port })}</Aside>}
      {!error && data?.output !== undefined && <ValueView value={data.output} />}
      <InLoop node={node} />
      {pinned ? (
        <Aside>{t('Pinned. Trials take this in place of running the node; no other run does.')}</Aside>
      ) : (
        <p className="flex justify-between text-xs text-muted">
          <RelativeTime time={at} />
          <a
            href={href({ page: 'runs', id: run, step: path })}
            draggable={false}
            className="rounded text-accent-text hover:underline"
          >
            {t('Open the step')}
          </a>
        </p>
      )}
    </>
  )
}

function Writing({ card }: { card: service.Card }) {
  const run = useTrials(({ latest }) => latest?.id)
  const tail = useTail(run, card.path)
  return (
    <>
      <Aside>{activityOf(card)}</Aside>
      {tail && <p className="rounded-lg border bg-sunken px-3 py-2 wrap-anywhere whitespace-pre-wrap">{tail}</p>}
    </>
  )
}

export function ValuesDialog({ node, onClose }: { node: string; onClose: () => void }) {
  const shown = useEditor().node(node)
  return (
    <Dialog size="xl" title={shown ? titleOf(shown) : node} onClose={onClose}>
      <div className="grid grid-cols-2 gap-6 *:flex *:min-w-0 *:flex-col *:gap-2">
        <section>
          <h3 className="text-xs font-medium">{t('Input')}</h3>
          <Input node={node} />
        </section>
        <section>
          <h3 className="text-xs font-medium">{t('Output')}</h3>
          <Output node={node} />
        </section>
      </div>
    </Dialog>
  )
}
