import { useMutation } from '@tanstack/react-query'
import { Pin } from 'lucide-react'
import { useState } from 'react'
import { type service, Trials } from '@/api'
import { t } from '@/i18n'
import { cn, Dialog, errorAt, ErrorState, Field, Refusal, Select, Textarea } from '@/ui'
import { useEditor } from '../editing/context'
import { titleOf } from '../graph/nodes'
import type { Node } from '../graph/types'
import { portsOf } from '../kinds'
import { useTrials } from './state'
import { useValues } from './Values'

export function OutputDialog({ node: id, onClose }: { node: string; onClose: () => void }) {
  const node = useEditor().node(id)
  const { data, error } = useValues(id)
  if (node && data) return <OutputForm node={node} values={data} onClose={onClose} />
  return (
    error && (
      <Dialog title={id} onClose={onClose}>
        <ErrorState error={error} />
      </Dialog>
    )
  )
}

function OutputForm({ node, values, onClose }: { node: Node; values: service.NodeValues; onClose: () => void }) {
  const { id: workflow } = useEditor()
  const ports = portsOf(node)
  const taken = useTrials(({ outputs }) => outputs.get(node.id)?.port)
  const [text, setText] = useState(values.text)
  const [json, setJSON] = useState(values.output === undefined ? node.schema !== undefined : values.json)
  const [port, setPort] = useState(taken ?? ports[0])
  const pin = useMutation({
    mutationFn: () => Trials.Pin({ workflow, node: node.id, typed: true, text, json, port }),
    onSuccess: onClose,
  })
  const forms = [
    { value: 'text', label: t('Text') },
    { value: 'json', label: 'JSON' },
  ]
  return (
    <Dialog
      size="lg"
      title={t('The output of “{{node}}”', { node: titleOf(node) })}
      description={t('Trials take this in place of running the node. No other run does.')}
      onClose={onClose}
      onSubmit={() => pin.mutate()}
      submit={{ label: t('Pin'), icon: Pin, busy: pin.isPending }}
    >
      <Field label={t('Output')} error={errorAt(pin.error, 'text')}>
        <Textarea
          rows={14}
          spellCheck={false}
          className={cn(json && 'font-mono text-xs')}
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
      </Field>
      <div className="grid grid-cols-3 gap-3">
        <Field label={t('Read it as')}>
          <Select options={forms} value={json ? 'json' : 'text'} onChange={(form) => setJSON(form === 'json')} />
        </Field>
        {port !== undefined && (
          <Field label={t('Port to take')} error={errorAt(pin.error, 'port')}>
            <Select options={ports.map((value) => ({ value, label: value }))} value={port} onChange={setPort} />
          </Field>
        )}
      </div>
      <Refusal error={pin.error} fields={['text', 'port']} />
    </Dialog>
  )
}
