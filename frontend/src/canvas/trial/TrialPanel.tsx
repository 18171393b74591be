import { ChevronDown, ChevronUp, Maximize2 } from 'lucide-react'
import { memo, useState } from 'react'
import { asButton, asItem } from '@/actions'
import { t, useLanguage } from '@/i18n'
import { Button, cn, IconButton, Menu, Tabs } from '@/ui'
import { useEditor } from '../editing/context'
import { useActedOn } from '../editing/useActions'
import { callsModels } from '../kinds'
import { trialActions } from './actions'
import { trialsOf, useTrials } from './state'
import { Input, Output } from './Values'

/** The foot of the inspector, so that a prompt and what came of it are in sight together. */
export const TrialPanel = memo(function TrialPanel({ id }: { id: string }) {
  useLanguage()
  const node = useActedOn()
  const editor = useEditor()
  const store = trialsOf(editor)
  const { outputs, cards, starting, unfolded = outputs.has(id) || cards.has(id) } = useTrials((state) => state)
  const [tab, setTab] = useState<'output' | 'input'>('output')
  const { tryNode, tryUpTo, tryFrom, pin, editOutput, prompt } = trialActions(editor)
  const { label, ...tryIt } = asButton(tryNode)
  const tabs = [
    { value: 'output' as const, label: t('Output') },
    { value: 'input' as const, label: t('Input') },
  ]
  return (
    <section
      aria-label={t('Trying this node')}
      className={cn('flex shrink-0 flex-col border-t border-line-strong bg-canvas', unfolded && 'h-[44%]')}
    >
      <div className="flex h-11 shrink-0 items-center gap-0.5 pr-2 pl-4">
        <Button size="sm" busy={starting} {...tryIt}>
          {label}
        </Button>
        <Menu label={t('More ways to try')} items={[asItem(tryUpTo), asItem(tryFrom)]} />
        <span className="flex-1" />
        {node && callsModels(node) && <IconButton size="sm" {...asButton(prompt)} />}
        <IconButton size="sm" {...asButton(editOutput)} />
        <IconButton size="sm" {...asButton(pin)} />
        <IconButton
          size="sm"
          icon={unfolded ? ChevronDown : ChevronUp}
          label={unfolded ? t('Hide the values') : t('Show the values')}
          onClick={() => store.setState({ unfolded: !unfolded })}
        />
      </div>
      {unfolded && (
        <div className="relative flex min-h-0 flex-col">
          <IconButton
            size="sm"
            className="absolute top-0.5 right-2"
            icon={Maximize2}
            label={t('Show both side by side')}
            onClick={() => store.setState({ dialog: { name: 'values', node: id } })}
          />
          <Tabs label={t('Values')} tabs={tabs} value={tab} onChange={setTab}>
            <div className="flex flex-col gap-2 px-4 py-3">
              {tab === 'output' ? <Output node={id} /> : <Input node={id} />}
            </div>
          </Tabs>
        </div>
      )}
    </section>
  )
})
