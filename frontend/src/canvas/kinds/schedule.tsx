import { CalendarClock } from 'lucide-react'
import { t } from '@/i18n'
import { TextField } from '../inspector/fields'
import { Main, Section } from '../inspector/layout'
import { useNode } from '../inspector/subject'
import { NodeSwitch } from '../scheduling/NodeSwitch'
import { RuleInWords } from '../scheduling/RuleInWords'
import { type Kind, textOr } from './kind'
import { StartText } from './trigger'

export const scheduleKind: Kind = {
  name: 'schedule',
  icon: CalendarClock,
  group: 'ends',
  label: () => t('Schedule'),
  hint: () => t('Starts runs at set times, once you switch it on.'),
  words: 'cron timer',
  fresh: { cron: '0 9 * * *' },
  summary: ({ id, cron, at, zone }) => ({
    ...textOr(cron ?? at, t('No time yet')),
    shown: (cron ?? at) && <RuleInWords node={id} rule={{ cron, at, zone }} />,
  }),
  Fields,
  startsRuns: true,
}

/** The dialog behind the switch is the usual way to set the times. */
function Fields() {
  const [{ id, text }] = useNode()
  return (
    <>
      <Main>
        <NodeSwitch node={id} />
      </Main>
      <Section title={t('Cron expression')} fields={['cron', 'at', 'zone']}>
        <TextField
          mono
          name="cron"
          label={t('Repeat')}
          placeholder="0 9 * * 1-5"
          hint={t('Five cron fields, @daily or @every 10m.')}
        />
        <TextField mono name="at" label={t('Or once, at')} placeholder="2030-01-31T09:00:00+01:00" />
        <TextField name="zone" label={t('Time zone')} placeholder={t('The machine’s')} />
      </Section>
      <Section title={t('Output')} fields={['text']} open={Boolean(text)}>
        <StartText />
      </Section>
    </>
  )
}
