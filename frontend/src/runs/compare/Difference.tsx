import { useQuery } from '@tanstack/react-query'
import { type compare, Runs, type service, type textdiff, type workflow } from '@/api'
import { roleLabel, t } from '@/i18n'
import { toolPresets } from '@/roles/presets'
import { href } from '@/router'
import { Facts, linkStyle, Loading, Notice, Section } from '@/ui'
import { TextDiff } from './TextDiff'

function settingsOf({ role, model, effort, maxOutputTokens, tools }: workflow.RanWith): [string, string][] {
  return [
    [t('Role'), roleLabel(role) || t('None')],
    [t('Model'), model],
    [t('Effort'), effort || t('The model’s default')],
    [t('Output cap'), maxOutputTokens ? maxOutputTokens.toLocaleString() : t('The model’s default')],
    [t('Tools'), toolPresets().find(({ value }) => value === tools)?.label ?? t('None')],
  ]
}

/** What differs in one step or, without one, in the runs as wholes. */
export function Difference({ runs: { a, b }, pair }: { runs: service.Comparison; pair?: compare.StepPair }) {
  const step = pair?.path
  const { data, error } = useQuery({
    queryKey: ['difference', a.id, b.id, step, (pair ? pair.a : a)?.status, (pair ? pair.b : b)?.status],
    queryFn: () => Runs.CompareStep(a.id, b.id, step ?? ''),
    gcTime: 0,
  })
  if (!data) return error ? <Notice tone="danger">{error.message}</Notice> : <Loading />
  const [before, after] = data.a && data.b ? [settingsOf(data.a), settingsOf(data.b)] : [[], []]
  const changes = before.flatMap(([name, was], index): [string, string][] => {
    const now = after[index]![1]
    return was === now ? [] : [[name, `${was} → ${now}`]]
  })
  const section = (title: string, diff: textdiff.Diff) =>
    diff.lines?.length > 0 && (
      <Section title={title}>
        <TextDiff diff={diff} />
      </Section>
    )
  const link = (id: string, label: string) => (
    <a href={href({ page: 'runs', id, step })} className={linkStyle}>
      {label}
    </a>
  )
  return (
    <div className="flex flex-col gap-4 border-b bg-canvas py-4 pr-6 pl-11">
      {changes.length > 0 && <Facts facts={changes} />}
      {section(t('Persona'), data.persona)}
      {section(t('Inputs'), data.inputs)}
      {section(t('Error'), data.error)}
      {section(t('Output'), data.output) || <p className="text-muted">{t('The output is the same in both runs.')}</p>}
      <p className="flex gap-4 text-xs">
        {(!pair || pair.a) && link(a.id, t('Open in run A'))}
        {(!pair || pair.b) && link(b.id, t('Open in run B'))}
      </p>
    </div>
  )
}
