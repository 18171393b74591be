import { CalendarClock } from 'lucide-react'
import { t } from '@/i18n'
import { NodeSwitch } from '@/schedules/inEditor'
import { ChoiceField, Main, Pair, TextField } from '../inspector/fields'
import { useNode } from '../inspector/subject'
import { codeOr, type Kind } from './kind'
import { StartText } from './trigger'

export const scheduleKind: Kind = {
  name: 'schedule',
  icon: CalendarClock,
  group: 'ends',
  label: () => t('Schedule'),
  hint: () => t('Starts runs at set times, once you switch it on.'),
  words: 'cron timer',
  fresh: { cron: '0 9 * * *' },
  summary: (node) => codeOr(node.cron ?? node.at, t('No time yet')),
  Fields,
}

function Fields() {
  const [{ id }] = useNode()
  return (
    <Main>
      <NodeSwitch node={id} />
      <TextField
        mono
        name="cron"
        label={t('Repeat')}
        placeholder="0 9 * * 1-5"
        hint={t('Five cron fields, @daily or @every 10m.')}
      />
      <TextField mono name="at" label={t('Or once, at')} placeholder="2030-01-31T09:00:00+01:00" />
      <TextField name="zone" label={t('Time zone')} placeholder={Intl.DateTimeFormat().resolvedOptions().timeZone} />
      <Pair>
        <ChoiceField
          name="missed"
          label={t('Missed times')}
          options={[
            { value: 'latest', label: t('Run the latest') },
            { value: 'skip', label: t('Skip') },
          ]}
        />
        <ChoiceField
          name="overlap"
          label={t('While a run goes on')}
          options={[
            { value: 'skip', label: t('Skip') },
            { value: 'queue', label: t('Queue') },
          ]}
        />
      </Pair>
      <StartText />
    </Main>
  )
}
