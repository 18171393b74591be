import type { workflow } from '@/api'
import { t } from '@/i18n'
import { Field, Input, NumberInput, RolePicker, Switch, TextButton } from '@/ui'
import { CodeInput } from '../code/CodeInput'
import { useDocument } from '../editing/context'
import { isGated, patched } from '../graph/nodes'
import { ChoiceField, CodeField, FlagField, NumberField } from './fields'
import { Pair, Section } from './layout'
import { Rows, TextList } from './lists'
import { useErrorAt, useNode, useScope } from './subject'

const FROM = '{{ input }}'

/** What judges the work of an agent or a team. */
export function GateSections() {
  const [node] = useNode()
  const hasChecks = Boolean(node.checks ?? node.checksFrom ?? node.protect ?? node.protectFrom ?? node.faults)
  return (
    <>
      <Section title={t('Review')} fields={['review']} open>
        <Review />
      </Section>
      <Section
        title={t('Checks')}
        fields={['checks', 'protect', 'faults']}
        open={hasChecks}
        count={node.checks?.length}
      >
        <Checks hint={t('Troupe runs each itself, in the workspace. A failure sends the work back.')} />
        <Protect />
        <CodeField
          name="faults"
          language="expression"
          label={t('Faults in the answer')}
          hint={t('Lists what is wrong with the answer, which is input here. Each fault goes back to the agent.')}
        />
      </Section>
      {(isGated(node) || node.start || node.onExhausted || node.maxRework !== undefined) && (
        <Section title={t('Rework')} fields={['maxRework', 'onExhausted', 'start']}>
          <Pair>
            <NumberField name="maxRework" label={t('Times sent back')} min={0} placeholder="2" />
            <ChoiceField
              name="onExhausted"
              label={t('After that')}
              options={[
                { value: 'ask', label: t('Ask me') },
                { value: 'fail', label: t('Fail') },
              ]}
            />
          </Pair>
          <ChoiceField
            name="start"
            label={t('Start with')}
            options={[
              { value: 'worker', label: t('The agent’s work') },
              {
                value: 'gate',
                label: t('The checks and review'),
                hint: t('The agent is called only if they find a fault.'),
              },
            ]}
          />
        </Section>
      )}
    </>
  )
}

/** A list given as one placeholder, which is worked out when the step starts. */
function Computed({
  label,
  field,
  value,
  onChange,
}: {
  label: string
  field: string
  value: string
  onChange: (value: string | undefined) => void
}) {
  return (
    <Field
      label={label}
      error={useErrorAt()(field)}
      hint={t('One placeholder that gives the list.')}
      action={<TextButton onClick={() => onChange(undefined)}>{t('Write them out')}</TextButton>}
    >
      <CodeInput
        label={label}
        language="text"
        scope={useScope()}
        value={value}
        onChange={(text) => onChange(text || ' ')}
      />
    </Field>
  )
}

const fromValue = (onClick: () => void) => <TextButton onClick={onClick}>{t('Take from a value')}</TextButton>

function Review() {
  const [{ review }, set] = useNode()
  const errorAt = useErrorAt()
  const own = useDocument((document) => document.roles)
  const change = (patch: Partial<workflow.Review>) =>
    set({ review: { role: '', ...patched<Partial<workflow.Review>>(review ?? {}, patch) } })
  return (
    <>
      <Field
        label={t('Reviewer')}
        error={errorAt('review.role')}
        hint={!review && t('A second agent that can send the work back.')}
      >
        <RolePicker
          own={own}
          emptyLabel={t('No reviewer')}
          value={review?.role}
          onChange={(role) => (role ? change({ role }) : set({ review: undefined }))}
        />
      </Field>
      {review?.criteriaFrom ? (
        <Computed
          label={t('Criteria')}
          field="review.criteria"
          value={review.criteriaFrom}
          onChange={(criteriaFrom) => change({ criteriaFrom })}
        />
      ) : (
        review && (
          <TextList
            label={t('Criteria')}
            itemLabel={t('Criterion')}
            addLabel={t('Add a criterion')}
            placeholder={t('What the work must meet')}
            error={errorAt('review.criteria')}
            action={!review.criteria && fromValue(() => change({ criteriaFrom: FROM }))}
            value={review.criteria}
            onChange={(criteria) => change({ criteria })}
          />
        )
      )}
      {review && (
        <Switch
          label={t('Findings must be reproducible')}
          hint={t('Each gives its steps, a command that detects it, and when that passes.')}
          checked={review.reproduce ?? false}
          onChange={(reproduce) => change({ reproduce })}
        />
      )}
    </>
  )
}

export function Checks({ hint }: { hint: string }) {
  const [{ checks = [], checksFrom }, set] = useNode()
  const error = useErrorAt()('checks')
  if (checksFrom)
    return (
      <Computed
        label={t('Commands')}
        field="checks"
        value={checksFrom}
        onChange={(checksFrom) => set({ checksFrom })}
      />
    )
  return (
    <Rows
      label={t('Commands')}
      addLabel={t('Add a check')}
      hint={hint}
      error={error}
      action={checks.length === 0 && fromValue(() => set({ checksFrom: FROM }))}
      items={checks}
      onAdd={() => set({ checks: [...checks, { run: '' }] })}
      onRemove={(index) => set({ checks: checks.toSpliced(index, 1) })}
    >
      {(check, index) => {
        const change = (next: workflow.Check) => set({ checks: checks.with(index, next) })
        return (
          <div className="flex flex-col gap-2 rounded-lg border p-2">
            <CodeInput
              label={t('Command')}
              language="shell"
              lines={[1, 6]}
              placeholder="npm test"
              value={check.run}
              onChange={(run) => change({ ...check, run })}
            />
            <Pair>
              <Field label={t('Fewest tests')}>
                <NumberInput
                  min={1}
                  placeholder={t('Any')}
                  value={check.minTests}
                  onChange={(minTests) => change(patched(check, { minTests }))}
                />
              </Field>
              <Field label={t('Timeout')}>
                <Input
                  placeholder="10m"
                  value={check.timeout ?? ''}
                  onChange={({ target }) => change(patched(check, { timeout: target.value.trim() }))}
                />
              </Field>
            </Pair>
          </div>
        )
      }}
    </Rows>
  )
}

function Protect() {
  const [{ protect, protectFrom, allowNew }, set] = useNode()
  const error = useErrorAt()('protect')
  return (
    <>
      {protectFrom ? (
        <Computed
          label={t('Protected files')}
          field="protect"
          value={protectFrom}
          onChange={(protectFrom) => set({ protectFrom })}
        />
      ) : (
        <TextList
          label={t('Protected files')}
          itemLabel={t('Pattern')}
          addLabel={t('Add a pattern')}
          placeholder="**/*_test.go"
          hint={t('The agent must leave these as they are.')}
          error={error}
          action={!protect && fromValue(() => set({ protectFrom: FROM }))}
          value={protect}
          onChange={(protect) => set({ protect })}
        />
      )}
      {(protect ?? protectFrom ?? allowNew) && (
        <FlagField name="allowNew" label={t('It may add new files that match')} />
      )}
    </>
  )
}
