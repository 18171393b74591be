import type { service } from '@/api'
import { t } from '@/i18n'
import { ChangedFiles } from '@/steps/Changes'
import { Dialog, ErrorState, Facts, Loading, LongText, Notice, Section } from '@/ui'
import { standingOf, useBranch } from './branch'
import { Decisions } from './Decisions'

/** The diff of a run's branch, above what can be done with it. */
export function ReviewDialog({ run, onClose }: { run: service.RunSummary; onClose: () => void }) {
  const { data: branch, error, refetch } = useBranch(run)
  // After more work, the last commit no longer describes the diff.
  const committed = branch && ['committed', 'kept', 'merged'].includes(branch.state)
  const [subject = '', ...rest] = committed ? branch.message.split('\n') : []
  const body = rest.join('\n').trim()
  const changes = branch?.changes ?? []
  // By name these would come before most code, which is what a person is here to read.
  const documents = changes.filter(({ path }) => /(^|\/)docs\/troupe\//.test(path))
  const work = changes.filter((file) => !documents.includes(file))
  const unmerged = branch?.unmerged.map(({ folder }) => folder) ?? []
  const worktree = branch?.worktrees.find((folder) => !unmerged.includes(folder))
  const code = (text: string) => text && <code className="font-mono text-xs">{text}</code>
  return (
    <Dialog
      size="xl"
      title={subject || t('The work so far')}
      description={branch && standingOf(branch).meaning}
      onClose={onClose}
      footer={branch?.actions.length ? <Decisions run={run} branch={branch} onDone={onClose} /> : undefined}
    >
      {error ? (
        <ErrorState error={error} onRetry={refetch} />
      ) : !branch ? (
        <Loading />
      ) : (
        <div tabIndex={0} className="flex flex-col gap-4 rounded">
          <Facts
            facts={[
              [t('Repository'), code(branch.repository)],
              [t('Worktree'), branch.state === 'uncommitted' && code(worktree ?? '')],
              [t('Commit'), committed && code(branch.sha)],
              [t('Message'), body && <LongText text={body} page={400} />],
            ]}
          />
          {(work.length > 0 || documents.length + branch.unmerged.length === 0) && <ChangedFiles files={work} />}
          {branch.unmerged.map(({ step, folder, branch: name, changes }) => (
            <Section key={folder + name} title={t('Unfinished: {{step}}', { step })}>
              <Notice tone={name ? 'neutral' : 'warn'}>
                <p>
                  {name
                    ? t('This step’s work did not join the rest. It is kept on a branch of its own:')
                    : t('This step’s work did not join the rest. It is only in its worktree:')}
                </p>
                <p className="wrap-anywhere">{code(name || folder)}</p>
              </Notice>
              <ChangedFiles files={changes} />
            </Section>
          ))}
          {documents.length > 0 && (
            <Section title={t('Documents')}>
              <ChangedFiles files={documents} />
            </Section>
          )}
        </div>
      )}
    </Dialog>
  )
}
