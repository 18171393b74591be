import { X } from 'lucide-react'
import { memo, useMemo, useState } from 'react'
import { errorOf } from '@/api'
import { t, useLanguage } from '@/i18n'
import { Combobox, Field, IconButton, toast } from '@/ui'
import { KindTile } from '../board/Card'
import { useDocument, useEditor } from '../editing/context'
import { useActions } from '../editing/useActions'
import { graphOf, indexOf, titleOf } from '../graph/nodes'
import { connect, dependencyOf, exitsOf, readWire, refusal, takesWires } from '../graph/wires'
import { isLoop, isNote, kindOf, portsOf } from '../kinds'
import { TrialPanel } from '../trial/TrialPanel'
import { ChoiceField, FlagField, TextField } from './fields'
import { Pair, Section } from './layout'
import { NameInput } from './lists'
import { LooseProblems } from './LooseProblems'
import { useErrorAt, useNode } from './subject'

export function NodeInspector() {
  const [node] = useNode()
  const { Fields, untried } = kindOf(node.kind)
  const failing = [
    { value: 'stop', label: t('Stop there'), hint: t('What follows is blocked, and the run fails.') },
    { value: 'continue', label: t('Carry on'), hint: t('What follows runs, and gets null.') },
  ]
  return (
    <>
      <Heading kind={node.kind} />
      <div className="flex-1 overflow-y-auto">
        <LooseProblems node={node.id} fields={isLoop(node) ? ['kind', 'disabled', 'body'] : ['kind', 'disabled']} />
        <div className="grid grid-cols-[3fr_2fr] gap-3 px-4 pt-4">
          <TextField name="title" label={t('Title')} placeholder={titleOf({ ...node, title: '' })} />
          <Id />
        </div>
        {node.disabled && (
          <div className="px-4 pt-4">
            <FlagField name="disabled" label={t('Disabled')} hint={t('It does nothing, and hands its input on.')} />
          </div>
        )}
        <Fields />
        {!isNote(node) && (
          <Section
            title={t('Order and failure')}
            fields={['dependsOn', 'timeout', 'onError']}
            open={Boolean(node.timeout ?? node.onError)}
          >
            {takesWires(node) && <Dependencies />}
            <Pair>
              <TextField name="timeout" label={t('Timeout')} placeholder={t('Such as 90s or 30m')} />
              {portsOf(node).length === 0 && <ChoiceField name="onError" label={t('If it fails')} options={failing} />}
            </Pair>
          </Section>
        )}
      </div>
      {!untried && <TrialPanel id={node.id} />}
    </>
  )
}

const Heading = memo(function Heading({ kind }: { kind: string }) {
  const { button } = useActions()
  useLanguage()
  return (
    <div className="flex h-12 shrink-0 items-center gap-2 border-b pr-2 pl-4">
      <KindTile kind={kind} />
      <h2 className="flex-1 font-semibold">{kindOf(kind).label()}</h2>
      <IconButton {...button('duplicate')} />
      <IconButton {...button('remove')} />
      <IconButton {...button('deselect')} icon={X} />
    </div>
  )
})

function Id() {
  const editor = useEditor()
  const [{ id }] = useNode()
  const [refused, setRefused] = useState<string>()
  const problem = useErrorAt()('id')
  const rename = (to: string) =>
    editor.rename(id, to).catch((error: unknown) => {
      if (editor.state.selected.has(id)) setRefused(errorOf(error).message)
      else toast.error(error)
    })
  return (
    <Field label={t('Id')} error={refused ?? problem}>
      <NameInput className="font-mono text-xs" value={id} onCommit={rename} onInput={() => setRefused(undefined)} />
    </Field>
  )
}

/** The wires that arrive, as a list: the way to wire by keyboard, and to drop a dependency that leads nowhere. */
function Dependencies() {
  const editor = useEditor()
  const [{ id, dependsOn }, set] = useNode()
  const nodes = useDocument((document) => document.nodes)
  const options = useMemo(
    () =>
      graphOf(nodes, indexOf(nodes).get(id)?.parent)
        .filter((other) => other.id !== id)
        .flatMap((other) =>
          exitsOf(other).map((port) => ({ value: dependencyOf({ from: other.id, port }), hint: other.title })),
        )
        .flatMap((option) => (dependsOn?.includes(option.value) ? [] : { ...option, label: option.value })),
    [nodes, id, dependsOn],
  )
  const wire = (dependency: string) => {
    const wire = readWire(nodes, id, dependency)
    const reason = refusal(nodes, wire)
    if (reason) toast.error(reason)
    else editor.editNodes((nodes) => connect(nodes, wire))
  }
  return (
    <Field label={t('Runs after')} error={useErrorAt()('dependsOn')}>
      {dependsOn?.map((dependency, index) => (
        <div key={index} className="flex h-7 items-center rounded-md bg-hover pl-2.5">
          <span className="flex-1 truncate font-mono text-xs">{dependency}</span>
          <IconButton
            size="sm"
            icon={X}
            label={t('Unwire {{node}}', { node: dependency })}
            onClick={() => set({ dependsOn: dependsOn.toSpliced(index, 1) })}
          />
        </div>
      ))}
      <Combobox placeholder={t('Add a node to wait for')} options={options} value="" onChange={wire} />
    </Field>
  )
}
