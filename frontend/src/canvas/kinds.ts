import {
  Bot,
  Box,
  CalendarClock,
  Code,
  Database,
  Flag,
  GitCommitHorizontal,
  GitFork,
  Globe,
  type LucideIcon,
  MessageCircleQuestionMark,
  RefreshCw,
  Repeat,
  Split,
  StickyNote,
  UserCheck,
  Users,
  Workflow,
  Wrench,
  Zap,
} from 'lucide-react'
import { t, useLanguage } from '@/i18n'
import type { Node } from './graph/types'

export interface Kind {
  kind: string
  icon: LucideIcon
  label: string
  hint: string
  /** Its heading in the palette. */
  group: string
  /** Other words that a search finds it by. */
  words?: string
  /** What a new node starts with. */
  fresh?: Partial<Node>
}

/** Every kind of node, in the palette's order. */
export function kinds(): Kind[] {
  const [work, flow, people, ends] = [t('Work'), t('Flow'), t('People'), t('Start and end')]
  return [
    {
      kind: 'agent',
      icon: Bot,
      label: t('Agent'),
      group: work,
      words: 'ai llm model prompt',
      hint: t('Gives a model a task, and has it checked.'),
    },
    {
      kind: 'team',
      icon: Users,
      label: t('Team'),
      group: work,
      words: 'captain members delegate crew',
      hint: t('A captain splits a goal into tasks for its members.'),
    },
    {
      kind: 'code',
      icon: Code,
      label: t('Code'),
      group: work,
      words: 'javascript script',
      hint: t('Runs TypeScript, Python or a shell script.'),
      fresh: { code: 'return input' },
    },
    {
      kind: 'http',
      icon: Globe,
      label: t('HTTP request'),
      group: work,
      words: 'api fetch url',
      hint: t('Calls a web address.'),
    },
    {
      kind: 'workflow',
      icon: Workflow,
      label: t('Sub-workflow'),
      group: work,
      words: 'call',
      hint: t('Runs another workflow, and gives its result.'),
    },
    {
      kind: 'remember',
      icon: Database,
      label: t('Remember'),
      group: work,
      words: 'state memory store',
      hint: t('Keeps a value for later runs.'),
    },
    {
      kind: 'setup',
      icon: Wrench,
      label: t('Setup'),
      group: work,
      words: 'git worktree install dependencies prepare',
      hint: t('Prepares the run’s branch, and tries the checks before any work.'),
    },
    {
      kind: 'commit',
      icon: GitCommitHorizontal,
      label: t('Commit'),
      group: work,
      words: 'git merge deliver',
      hint: t('Makes the run’s one commit, on a branch of its own.'),
    },
    {
      kind: 'if',
      icon: Split,
      label: t('If'),
      group: flow,
      words: 'branch',
      hint: t('Goes one of two ways, by a condition.'),
    },
    {
      kind: 'switch',
      icon: GitFork,
      label: t('Switch'),
      group: flow,
      words: 'branch route',
      hint: t('Goes one of several ways, by a value.'),
      fresh: { select: 'input', cases: ['first', 'second'] },
    },
    {
      kind: 'loop',
      icon: Repeat,
      label: t('Loop'),
      group: flow,
      words: 'for map repeat',
      hint: t('Runs the nodes inside it for each item of a list.'),
      fresh: { items: 'input' },
    },
    {
      kind: 'while',
      icon: RefreshCw,
      label: t('While'),
      group: flow,
      words: 'loop until',
      hint: t('Repeats the nodes inside it while a condition holds.'),
    },
    {
      kind: 'approval',
      icon: UserCheck,
      label: t('Approval'),
      group: people,
      words: 'human',
      hint: t('Waits for a person to approve or reject.'),
    },
    {
      kind: 'ask',
      icon: MessageCircleQuestionMark,
      label: t('Ask'),
      group: people,
      words: 'human question',
      hint: t('Waits for a person’s reply.'),
    },
    {
      kind: 'note',
      icon: StickyNote,
      label: t('Note'),
      group: people,
      words: 'comment sticky',
      hint: t('Explains the canvas to its readers. It never runs.'),
    },
    {
      kind: 'trigger',
      icon: Zap,
      label: t('Trigger'),
      group: ends,
      words: 'manual webhook',
      hint: t('Marks where a run starts: by hand, or from a webhook.'),
    },
    {
      kind: 'schedule',
      icon: CalendarClock,
      label: t('Schedule'),
      group: ends,
      words: 'cron timer',
      hint: t('Starts runs at set times, once you switch it on.'),
      fresh: { cron: '0 9 * * *' },
    },
    {
      kind: 'output',
      icon: Flag,
      label: t('Output'),
      group: ends,
      words: 'save',
      hint: t('Gives the run its result, and can save it as a file.'),
    },
  ]
}

let known: { language: string; byName: Map<string, Kind> } | undefined

/** A kind's icon and words. */
export function kindOf(kind: string): Kind {
  const language = useLanguage.getState()
  if (known?.language !== language) known = { language, byName: new Map(kinds().map((each) => [each.kind, each])) }
  return known.byName.get(kind) ?? { kind, icon: Box, label: kind, hint: '', group: '' }
}
