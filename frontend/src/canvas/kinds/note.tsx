import { StickyNote } from 'lucide-react'
import { t } from '@/i18n'
import { Field, Textarea } from '@/ui'
import { Main } from '../inspector/layout'
import { useNode } from '../inspector/subject'
import type { Kind } from './kind'

export const noteKind: Kind = {
  name: 'note',
  icon: StickyNote,
  group: 'people',
  label: () => t('Note'),
  hint: () => t('Explains the canvas to its readers. It never runs.'),
  words: 'comment sticky',
  summary: (node) => ({ text: node.text ?? '' }),
  Fields,
  shape: 'note',
  untried: true,
}

function Fields() {
  const [{ text = '' }, set] = useNode()
  return (
    <Main>
      <Field label={t('Text')}>
        <Textarea rows={10} value={text} onChange={({ target }) => set({ text: target.value })} />
      </Field>
    </Main>
  )
}
