import type { service } from '@/api'
import { t } from '@/i18n'
import { Findings } from '@/steps/Findings'
import { useStep } from '@/steps/queries'
import { Section } from '@/ui'
import { Work } from './Work'

/** For a card on the Board: the defects found in its step, and its result, such as requirements or a plan, in full. */
export function StepRecord({ run, card }: { run: string; card: service.Card }) {
  const step = useStep(run, card.path).data
  // A finding that lasts is listed by several rounds.
  const found = new Map(step?.rounds?.flatMap(({ findings }) => findings ?? []).map((each) => [each.id, each]))
  return (
    <>
      {found.size > 0 && (
        <Section title={t('Defects')}>
          <Findings findings={[...found.values()]} />
        </Section>
      )}
      {step?.status === 'succeeded' && Boolean(step.output) && (
        <Section title={t('Result')}>
          <Work value={step.output} />
        </Section>
      )}
    </>
  )
}
