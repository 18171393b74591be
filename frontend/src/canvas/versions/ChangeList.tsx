import { ArrowRight } from 'lucide-react'
import { useEffect, useRef, useState } from 'react'
import { plural, t } from '@/i18n'
import { Button, cn } from '@/ui'
import { indexOf, titleOf } from '../graph/nodes'
import type { Comparison, NodeChange } from './compare'
import { Fields } from './Fields'
import { MarkBadge } from './MarkBadge'

const PAGE = 100

interface Props {
  comparison: Comparison
  chosen?: string
  onChoose: (id: string) => void
}

export function ChangeList({ comparison: { fields, nodes, wires, drawn }, chosen, onChoose }: Props) {
  const [shown, setShown] = useState(PAGE)
  const changed = [...nodes.values()].filter(({ mark }) => mark !== 'moved')
  const moved = nodes.size - changed.length
  const left = Math.max(changed.length, wires.size) - shown
  const title = (id: string) => titleOf(indexOf(drawn).get(id)?.node ?? { id, kind: '' })
  return (
    <section
      aria-label={t('Changes')}
      tabIndex={0}
      className="flex w-80 shrink-0 flex-col gap-3 overflow-y-auto border-l p-3 -outline-offset-2 *:shrink-0"
    >
      {fields.length + nodes.size + wires.size === 0 && (
        <p className="text-faint">{t('No node, wire or setting differs.')}</p>
      )}
      {fields.length > 0 && (
        <div role="group" aria-label={t('The workflow')} className="rounded-lg border p-2.5">
          <div className="flex items-center justify-between font-medium">
            {t('The workflow')}
            <MarkBadge mark="changed" />
          </div>
          <Fields fields={fields} />
        </div>
      )}
      {changed
        .filter(({ node }, place) => place < shown || node.id === chosen)
        .map((change) => (
          <Changed key={change.node.id} change={change} chosen={change.node.id === chosen} onChoose={onChoose} />
        ))}
      {wires.size > 0 && (
        <ul aria-label={t('Wires')} className="flex flex-col gap-1.5 rounded-lg border p-2.5">
          {[...wires].slice(0, shown).map(([id, { wire, mark }]) => (
            <li key={id} className="flex items-center gap-1.5">
              <span className="truncate">{wire.port ? `${title(wire.from)} · ${wire.port}` : title(wire.from)}</span>
              <ArrowRight className="size-3.5 text-faint" />
              <span className="flex-auto truncate">{title(wire.to)}</span>
              <MarkBadge mark={mark} />
            </li>
          ))}
        </ul>
      )}
      {left > 0 && <Button onClick={() => setShown(shown + PAGE)}>{t('Show more')}</Button>}
      {moved > 0 && (
        <p className="text-muted">
          {plural(moved, '{{count}} node was only moved.', '{{count}} nodes were only moved.')}
        </p>
      )}
    </section>
  )
}

function Changed({
  change: { node, mark, fields },
  chosen,
  onChoose,
}: {
  change: NodeChange
  chosen: boolean
  onChoose: Props['onChoose']
}) {
  const box = useRef<HTMLDivElement>(null)
  useEffect(() => void (chosen && box.current?.scrollIntoView({ block: 'nearest' })), [chosen])
  return (
    <div
      ref={box}
      role="group"
      aria-label={titleOf(node)}
      className={cn('rounded-lg border p-2.5', chosen && 'border-accent')}
    >
      <button
        type="button"
        aria-pressed={chosen}
        onClick={() => onChoose(node.id)}
        className="flex w-full items-center justify-between gap-2 rounded font-medium"
      >
        <span className="truncate">{titleOf(node)}</span>
        <MarkBadge mark={mark} />
      </button>
      {(mark === 'changed' || chosen) && <Fields fields={fields} />}
    </div>
  )
}
