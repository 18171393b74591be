import type { service } from '@/api'
import { plural, said, t } from '@/i18n'
import type { Mode } from './state'

export function whyStale(reason: string): string {
  if (reason === 'edited') return t('The node or its role has been edited since.')
  if (reason === 'input') return t('Its input has changed since.')
  if (reason === 'files') return t('A node before it has changed the files since.')
  return t('A node before it is stale.')
}

export function trialTitle(mode: Mode, node: string): string {
  if (mode === 'only') return t('Try “{{node}}”', { node })
  return mode === 'to' ? t('Try up to “{{node}}”', { node }) : t('Try from “{{node}}”', { node })
}

export function whyPlanned({ fate, why, stale }: service.TrialStep): string {
  if (fate === 'skip') return said(why) ?? ''
  if (fate === 'pin') return stale ? t('Pinned, and stale') : t('Pinned')
  if (fate === 'keep') return stale ? t('Its last output, which is stale') : t('Its last output')
  if (why === 'asks') return t('A trial asks you every time')
  if (fate === 'maybe') return t('If the trial goes this way')
  if (why === 'chosen') return t('You chose it')
  if (why === 'failed') return t('Its last try failed')
  if (why === 'new') return t('It has no output yet')
  if (why === 'stale') return t('Its output is stale')
  if (why === 'files') return t('Its files are not in this workspace')
  return t('It follows a node that runs')
}

export const howOften = ({ rounds }: service.TrialStep) =>
  rounds
    ? plural(rounds, 'The whole loop runs: {{count}} round', 'The whole loop runs: {{count}} rounds')
    : t('The whole loop runs, with all its rounds')
