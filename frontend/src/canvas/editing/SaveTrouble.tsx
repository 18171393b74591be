import { Workflows } from '@/api'
import { t } from '@/i18n'
import { navigate } from '@/router'
import { Button, Notice, toast } from '@/ui'
import { useEditor, useEditorState } from './context'
import { keepDraft } from './drafts'
import type { Editor } from './editor'

async function saveAsNew({ id, document }: Editor) {
  const made = await Workflows.Create(document.name, '')
  await Workflows.Save(made.id, made.revision, { ...document, name: made.document?.name ?? document.name })
  keepDraft(id, undefined)
  navigate({ page: 'workflows', name: made.id }, { replace: true })
}

/** The other version goes into the history first. */
async function keepMine(editor: Editor) {
  await Workflows.KeepBeforeOverwrite(editor.id)
  editor.autosave.resolve('mine')
}

/** Says why the edits are not saved, and offers the ways on. */
export function SaveTrouble() {
  const editor = useEditor()
  const save = useEditorState((state) => state.save)
  const banner = 'rounded-none border-b pr-5 pl-6'
  switch (save.status) {
    case 'failed':
      return (
        <Notice
          tone="danger"
          className={banner}
          action={
            <Button size="sm" onClick={() => void editor.autosave.flush()}>
              {t('Try now')}
            </Button>
          }
        >
          {t('Your edits are not saved, and Troupe keeps trying.')} {save.message}
        </Notice>
      )
    case 'deleted':
      return (
        <Notice
          tone="danger"
          className={banner}
          action={
            <Button size="sm" onClick={() => saveAsNew(editor).catch(toast.error)}>
              {t('Save it again')}
            </Button>
          }
        >
          {t('This workflow was deleted elsewhere, so your edits have nowhere to go.')}
        </Notice>
      )
    case 'conflict': {
      const choices = (
        <div className="flex gap-2">
          <Button size="sm" onClick={() => editor.autosave.resolve('theirs')}>
            {t('Load the other version')}
          </Button>
          <Button size="sm" onClick={() => keepMine(editor).catch(toast.error)}>
            {t('Keep mine')}
          </Button>
        </div>
      )
      return (
        <Notice tone="warn" className={banner} action={choices}>
          {t(
            'This workflow was changed elsewhere while you edited it. Keeping yours replaces that change. If you load it, Undo brings yours back.',
          )}
        </Notice>
      )
    }
    default:
      return null
  }
}
