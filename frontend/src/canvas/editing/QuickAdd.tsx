import { useState } from 'react'
import { t } from '@/i18n'
import { takesWires } from '../graph/wires'
import { isNote } from '../kinds'
import { add, type Choice, useChoices } from './choices'
import { Chooser } from './Chooser'
import { useEditor, useEditorState } from './context'
import type { EditorState } from './editor'

/** The list of nodes that opens where a wire is let go, on a double-click, or on Tab. */
export function QuickAdd() {
  const adding = useEditorState((state) => state.adding)
  return adding && <List {...adding} />
}

function List({ client, spot }: NonNullable<EditorState['adding']>) {
  const editor = useEditor()
  const [search, setSearch] = useState('')
  const fits = ({ seed }: Choice) =>
    spot.after ? takesWires({ id: '', ...seed }) : !spot.before || !isNote({ id: '', ...seed })
  const choices = useChoices(search).flatMap(([, group]) => group.filter(fits))
  return (
    <Chooser
      label={t('Add a node')}
      at={client}
      search={search}
      onSearch={setSearch}
      entries={choices.map((choice) => ({ ...choice, onTake: () => add(editor, choice.seed, spot) }))}
      onClose={() => editor.set({ adding: undefined })}
    />
  )
}
