import { Download } from 'lucide-react'
import { useMemo, useState } from 'react'
import { useOffer } from '@/actions'
import { outlineOf } from '@/deliver/shapes'
import { Work } from '@/deliver/Work'
import { t } from '@/i18n'
import { IconButton, saveAs, Section, toast, ValueView } from '@/ui'
import { Switcher } from '@/ui/Switcher'
import { textOf } from '@/ui/ValueView'

/** Text that is a JSON object or list, as models often write it. */
export function treeIn(value: unknown): unknown {
  if (typeof value !== 'string' || value.length > 1e6 || !/^\s*[[{]/.test(value)) return undefined
  try {
    return JSON.parse(value)
  } catch {
    return undefined
  }
}

interface Props {
  title: string
  /** What a saved file is called, without its ending. */
  name: string
  value: unknown
  /** It is the page's result, which a key saves. */
  isResult?: boolean
}

function SaveKey({ run }: { run: () => unknown }) {
  useOffer(t('This run'), () => ({
    saveOutput: { label: t('Save the output…'), icon: Download, keys: ['Mod+S'], menu: 'file', run },
  }))
  return null
}

/** A value to read as Markdown or a tree, or as it is, and to save. */
export function ValueSection({ title, name, value, isResult }: Props) {
  const [view, setView] = useState<'usual' | 'plain'>('usual')
  const tree = useMemo(() => treeIn(value), [value])
  const isWork = useMemo(() => Boolean(outlineOf(value)), [value])
  const isProse = typeof value === 'string' && !tree
  const fileName = `${name.replace(/[^\p{L}\p{N}]+/gu, '-')}.${isProse ? 'md' : 'json'}`
  const views: [typeof view, string][] = [
    ['usual', isProse ? t('Markdown') : isWork ? t('Formatted') : t('Tree')],
    ['plain', t('Text')],
  ]
  const save = () => saveAs({ fileName, text: textOf(value) }).catch(toast.error)
  const actions = (
    <div className="-my-1 flex items-center gap-1">
      <Switcher label={t('Show as')} value={view} options={views} onChange={setView} />
      <IconButton size="sm" icon={Download} label={t('Save as {{file}}', { file: fileName })} onClick={save} />
      {isResult && <SaveKey run={save} />}
    </div>
  )
  return (
    <Section title={title} action={actions}>
      {view === 'plain' ? (
        <ValueView plain value={value} />
      ) : isWork ? (
        <Work value={value} />
      ) : (
        <ValueView value={value} tree={tree} />
      )}
    </Section>
  )
}
