import { t } from '@/i18n'
import { Button, Notice, Switch } from '@/ui'
import { useDocument, useEditor } from '../editing/context'
import { Section } from './layout'
import { useErrorAt, useNode } from './subject'

const isolationOf = (on: boolean) => ({ isolation: on ? 'worktree' : undefined })

export function WorkflowIsolation() {
  const editor = useEditor()
  return (
    <Switch
      label={t('Work on a branch of its own')}
      hint={t(
        'Leaves your checkout alone until you merge. A Setup node prepares the branch, and a Commit node ends it.',
      )}
      checked={useDocument((document) => Boolean(document.isolation))}
      onChange={(on) => editor.edit(isolationOf(on))}
    />
  )
}

/** Mends, from a node's inspector, the lack of the branch that the node needs. */
export function BranchNeeded() {
  const editor = useEditor()
  if (useDocument((document) => document.isolation)) return null
  const action = (
    <Button size="sm" onClick={() => editor.edit(isolationOf(true))}>
      {t('Switch on')}
    </Button>
  )
  return <Notice action={action}>{t('Work on a branch of its own')}</Notice>
}

export function AgentIsolation() {
  const [{ isolation }, set] = useNode()
  const error = useErrorAt()('isolation')
  return (
    <Section title={t('Isolation')} fields={['isolation']} open={Boolean(isolation)}>
      <Switch
        label={t('Work in a worktree of its own')}
        hint={t(
          'For agents that write at the same time. Its work is merged when it passes; a conflict goes back to it.',
        )}
        checked={Boolean(isolation)}
        onChange={(on) => set(isolationOf(on))}
      />
      {error && (
        <>
          <p role="alert" className="text-xs text-danger">
            {error}
          </p>
          <BranchNeeded />
        </>
      )}
    </Section>
  )
}
