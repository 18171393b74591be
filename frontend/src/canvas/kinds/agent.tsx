import { Bot } from 'lucide-react'
import { t } from '@/i18n'
import { CodeField, ValueField } from '../inspector/fields'
import { GateSections } from '../inspector/GateSections'
import { AgentIsolation } from '../inspector/Isolation'
import { Main, Section } from '../inspector/layout'
import { ModelSection } from '../inspector/ModelSection'
import { RoleField } from '../inspector/RoleField'
import { useNode } from '../inspector/subject'
import { type Kind, textOr } from './kind'

export const agentKind: Kind = {
  name: 'agent',
  icon: Bot,
  group: 'work',
  label: () => t('Agent'),
  hint: () => t('Gives a model a task, and has it checked.'),
  words: 'ai llm model prompt',
  summary: (node) => textOr(node.prompt, t('No task yet')),
  Fields,
  callsModels: true,
}

function Fields() {
  const [node] = useNode()
  return (
    <>
      <Main>
        <RoleField
          label={t('Role')}
          hint={node.role ? undefined : t('Without a role it has no persona and no tools.')}
        />
        <CodeField
          name="prompt"
          label={t('Task')}
          lines={[6, 16]}
          placeholder={t('What should it do?')}
          hint={t('It is given what earlier nodes made. Type {{braces}} to put a value in yourself.', { braces: '{{' })}
        />
      </Main>
      <GateSections />
      <ModelSection title={t('Model')} />
      <Section title={t('Structured output')} fields={['schema']} open={node.schema !== undefined}>
        <ValueField
          onlyJSON
          name="schema"
          label={t('JSON Schema')}
          placeholder='{"type": "object", "properties": {}}'
          hint={t('The output is then a value that fits it, in place of text.')}
        />
      </Section>
      <AgentIsolation />
    </>
  )
}
