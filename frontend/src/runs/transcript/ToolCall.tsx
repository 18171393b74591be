import {
  CircleX,
  FilePen,
  FilePlus,
  FileText,
  FolderTree,
  Gavel,
  Globe,
  ListTodo,
  LoaderCircle,
  type LucideIcon,
  Mail,
  MessageCircleQuestion,
  Search,
  Terminal,
  UserPlus,
  Wrench,
} from 'lucide-react'
import { memo, useMemo } from 'react'
import type { llm, service } from '@/api'
import { t, useLanguage } from '@/i18n'
import { Diff, LineCounts } from '@/steps/Diff'
import { Output } from '@/steps/Output'
import { parsePatch } from '@/steps/patch'
import { Badge, Fold, ValueView } from '@/ui'

/** Each tool's icon, and the argument that says most about a call. */
const tools = new Map<string, [LucideIcon, string]>([
  ['read_file', [FileText, 'path']],
  ['list_files', [FolderTree, 'pattern']],
  ['search', [Search, 'pattern']],
  ['write_file', [FilePlus, 'path']],
  ['edit_file', [FilePen, 'path']],
  ['shell', [Terminal, 'command']],
  ['fetch_url', [Globe, 'url']],
  ['web_search', [Search, 'query']],
  ['ask_user', [MessageCircleQuestion, 'question']],
  ['add_member', [UserPlus, 'name']],
  ['create_task', [ListTodo, 'id']],
  ['reassign_task', [ListTodo, 'id']],
  ['cancel_task', [ListTodo, 'id']],
  ['send_message', [Mail, 'to']],
  ['submit_verdict', [Gavel, 'verdict']],
])

/** A model may send anything as its arguments. */
function parse(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return text
  }
}

interface Props {
  call: llm.ToolCall
  result?: service.Line
  /** Set while the call may still end. */
  running: boolean
  /** What it has printed lately, while it runs. */
  printing?: string
}

export const ToolCall = memo(function ToolCall({ call, result, running, printing }: Props) {
  useLanguage()
  const [Icon, main] = tools.get(call.name) ?? [Wrench, '']
  const given = useMemo(() => parse(call.arguments), [call.arguments])
  const subject = (given as Record<string, unknown> | null)?.[main]
  const patch = result?.diff
  const changed = useMemo(() => (patch ? parsePatch(patch) : []), [patch])
  const count = (kind: string) => changed.filter((line) => line.kind === kind).length
  const text = result ? result.message.text : printing
  const saidInFull = typeof subject === 'string' && subject.length < 30 && Object.keys(given as object).length === 1
  return (
    <Fold
      boxed
      open={Boolean(printing) || Boolean(patch && changed.length <= 12)}
      summary={
        <>
          <Icon className="size-3.5 text-muted" />
          <span className="max-w-[60%] shrink-0 truncate text-xs font-medium">{call.name}</span>
          <code className="min-w-0 flex-1 truncate font-mono text-xs text-muted">
            {typeof subject === 'string' && subject.slice(0, 300)}
          </code>
          <LineCounts added={count('added')} removed={count('removed')} />
          {result?.message.failed && (
            <Badge tone="danger" icon={CircleX}>
              {t('Failed')}
            </Badge>
          )}
          {!result &&
            (running ? (
              <LoaderCircle role="img" aria-label={t('Running')} className="size-3.5 animate-spin text-accent-text" />
            ) : (
              <Badge>{t('No result')}</Badge>
            ))}
        </>
      }
    >
      {patch ? (
        <Diff patch={patch} />
      ) : (
        <div className="divide-y">
          {call.name === 'shell' && typeof subject === 'string' ? (
            <Output text={`$ ${subject}`} className="max-h-32 bg-surface" />
          ) : (
            !saidInFull && <ValueView value={given} className="rounded-none border-x-0 border-t-0 bg-surface" />
          )}
          {text && <Output text={text} follow={call.name === 'shell'} />}
          {result?.message.images?.map(({ mediaType, data }, index) => (
            <img key={index} alt={t('The image that was read')} src={`data:${mediaType};base64,${data}`} />
          ))}
        </div>
      )}
    </Fold>
  )
})
