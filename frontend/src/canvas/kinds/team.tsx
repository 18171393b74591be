import { Hand, Users } from 'lucide-react'
import { plural, t } from '@/i18n'
import { toolPresets, usualPreset } from '@/roles/presets'
import { useTeam } from '@/team/queries'
import { Field, ModelPicker, Select } from '@/ui'
import { ChoiceField, CodeField, FlagField, NumberField } from '../inspector/fields'
import { GateSections } from '../inspector/GateSections'
import { AgentIsolation } from '../inspector/Isolation'
import { Main, Pair, Section } from '../inspector/layout'
import { ModelSection } from '../inspector/ModelSection'
import { RoleField } from '../inspector/RoleField'
import { useErrorAt, useNode } from '../inspector/subject'
import { type Kind, type RowProps, textOr } from './kind'

export const teamKind: Kind = {
  name: 'team',
  icon: Users,
  group: 'work',
  label: () => t('Team'),
  hint: () => t('A captain splits a goal into tasks for its members.'),
  words: 'captain members delegate crew',
  summary: (node) => textOr(node.prompt, t('No goal yet')),
  Fields,
  Row,
  callsModels: true,
  opens: 'team',
}

function Fields() {
  const [node, set] = useNode()
  const errorAt = useErrorAt()
  return (
    <>
      <Main>
        <RoleField label={t('Captain')} hint={t('It adds members, gives them tasks, and sums up their reports.')} />
        <CodeField
          name="prompt"
          label={t('Goal')}
          lines={[6, 16]}
          placeholder={t('What should the team achieve?')}
          hint={t('It is given what earlier nodes made. Type {{braces}} to put a value in yourself.', { braces: '{{' })}
        />
        <FlagField
          name="approvePlan"
          label={t('Show me the plan first')}
          hint={t('You can change members, models and tasks before any of them starts.')}
        />
      </Main>
      <Section
        title={t('Members')}
        fields={['maxMembers', 'memberModel', 'memberTools', 'memberContext', 'maxDepth']}
        open
      >
        <Field label={t('The most that they may do')} error={errorAt('memberTools')}>
          <Select
            options={toolPresets()}
            value={node.memberTools ?? usualPreset}
            onChange={(preset) => set({ memberTools: preset === usualPreset ? undefined : preset })}
          />
        </Field>
        <Field label={t('Their model')} error={errorAt('memberModel')}>
          <ModelPicker
            value={node.memberModel}
            emptyLabel={t('Their role’s, or the captain’s')}
            onChange={(memberModel) => set({ memberModel })}
          />
        </Field>
        <ChoiceField
          name="memberContext"
          label={t('They start with')}
          options={[
            { value: 'fresh', label: t('Their task alone'), hint: t('This costs least.') },
            { value: 'fork', label: t('The captain’s conversation'), hint: t('They know all that it knew.') },
          ]}
        />
        <Pair>
          <NumberField name="maxMembers" label={t('Most members')} placeholder="8" />
          <NumberField
            name="maxDepth"
            label={t('Levels of teams')}
            placeholder="1"
            hint={t('Above 1, members can lead teams.')}
          />
        </Pair>
      </Section>
      <GateSections />
      <ModelSection title={t('Captain’s model')} />
      <AgentIsolation />
    </>
  )
}

/** What a team may grow to or, once it has started, what it is. */
function Row({ node, run = '', card }: RowProps) {
  const team = useTeam(run, card?.path ?? '', Boolean(card?.startedAt)).data
  const tasks = team?.tasks ?? []
  return (
    <div className="flex h-6 shrink-0 items-start justify-between gap-1.5 px-3 text-xs leading-5 whitespace-nowrap text-muted">
      <span className="flex items-center gap-1">
        <Users className="size-3.5" />
        {team
          ? plural(team.members.length - 1, '{{count}} member', '{{count}} members')
          : plural(node.maxMembers ?? 8, 'One member', 'Up to {{count}} members')}
      </span>
      {tasks.length > 0
        ? t('{{done}} of {{all}} done', {
            done: tasks.filter(({ status }) => status === 'done').length,
            all: tasks.length,
          })
        : node.approvePlan && (
            <span className="flex items-center gap-1">
              <Hand className="size-3.5" />
              {t('Asks first')}
            </span>
          )}
    </div>
  )
}
