import {
  CircleCheck,
  CircleDashed,
  FileText,
  Flag,
  FolderOpen,
  GitBranch,
  type LucideIcon,
  TextCursorInput,
} from 'lucide-react'
import type { ReactNode } from 'react'
import type { service, workflow } from '@/api'
import { kindOf } from '@/canvas/kinds'
import { t } from '@/i18n'
import { FixButton } from '@/start/FixButton'
import { cn } from '@/ui'

function needText({ kind, name = '' }: service.TemplateNeed): string {
  const texts: Record<string, string> = {
    model: t('A model'),
    secret: t('The secret {{name}}', { name }),
    search: t('A search service'),
    program: t('Python'),
    folder: t('A folder to work in'),
    repository: t('A git repository'),
  }
  return texts[kind] ?? kind
}

interface Props {
  document: workflow.Document
  needs: service.TemplateNeed[]
  onLeave: () => void
}

/** What a template needs, with the way to set up what is missing, and what a run of it gives. */
export function TemplateFacts({ document: { inputs = [], nodes, isolation }, needs, onLeave }: Props) {
  const outputs = nodes.filter(({ kind }) => kindOf(kind).givesResult)
  // The other outputs end the runs that have nothing to give.
  const result = outputs.find(({ file }) => file) ?? outputs[0]
  return (
    <>
      <Facts title={t('What it needs')}>
        {needs.length === 0 && <Fact icon={CircleCheck} tone="text-ok" text={t('Nothing to set up')} />}
        {needs.map((need) => (
          <Need key={need.kind + need.name} need={need} onLeave={onLeave} />
        ))}
        {inputs
          .filter((input) => input.default === undefined || inputs.length === 1)
          .map(({ name, description }) => (
            <Fact key={name} icon={TextCursorInput} text={description} />
          ))}
      </Facts>
      <Facts title={t('What it gives')}>
        {isolation && <Fact icon={GitBranch} text={t('One commit on a branch of its own, for you to merge')} />}
        {result?.file ? (
          <Fact icon={FileText} text={t('The file {{file}}', { file: result.file })} />
        ) : (
          <Fact icon={Flag} text={result?.title} />
        )}
      </Facts>
    </>
  )
}

function Need({ need, onLeave }: { need: service.TemplateNeed; onLeave: () => void }) {
  const text = needText(need)
  if (need.kind === 'folder' || need.kind === 'repository') return <Fact icon={FolderOpen} text={text} />
  if (!need.lack) return <Fact icon={CircleCheck} tone="text-ok" text={text} note={t('Ready')} />
  return (
    <Fact icon={CircleDashed} tone="text-warn" text={text} note={need.lack.fix ? undefined : t('Not installed')}>
      <FixButton problem={need.lack} onLeave={onLeave} className="-my-0.5" />
    </Fact>
  )
}

function Facts({ title, children }: { title: string; children: ReactNode }) {
  return (
    <div>
      <h4 className="mb-2 text-xs font-medium text-muted">{title}</h4>
      <ul aria-label={title} className="flex flex-col gap-2">
        {children}
      </ul>
    </div>
  )
}

function Fact(props: { icon: LucideIcon; tone?: string; text?: string; note?: string; children?: ReactNode }) {
  return (
    <li className="flex items-start gap-2">
      <props.icon className={cn('mt-0.5 text-faint', props.tone)} />
      <span className="min-w-0 flex-1 wrap-anywhere">{props.text}</span>
      {props.note && <span className="mt-0.5 text-xs text-faint">{props.note}</span>}
      {props.children}
    </li>
  )
}
