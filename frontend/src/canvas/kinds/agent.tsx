import { Bot } from 'lucide-react'
import { t } from '@/i18n'
import { AgentFields } from '../inspector/AgentFields'
import { type Kind, textOr } from './kind'

export const agentKind: Kind = {
  name: 'agent',
  icon: Bot,
  group: 'work',
  label: () => t('Agent'),
  hint: () => t('Gives a model a task, and has it checked.'),
  words: 'ai llm model prompt',
  summary: (node) => textOr(node.prompt, t('No task yet')),
  Fields: AgentFields,
}
