import { t } from '@/i18n'
import { Button, Notice, toast } from '@/ui'
import { useSource, useSourceState } from './source'

/** Says why typed YAML is not part of the workflow, and offers the ways on. It shows while the YAML is closed, too. */
export function SourceTrouble() {
  const source = useSource()
  const status = useSourceState((state) => state.status)
  const hidden = useSourceState(({ view }) => view === 'hidden')
  if (status !== 'refused' && status !== 'overtaken') return null
  const discard = () => toast(t('Your text was discarded.'), { label: t('Undo'), onSelect: source.discard() })
  const choices = (
    <div className="flex gap-2">
      {hidden && (
        <Button size="sm" onClick={() => source.show('beside')}>
          {t('Show my text')}
        </Button>
      )}
      {status === 'overtaken' && (
        <Button size="sm" onClick={() => source.insist()}>
          {t('Use my text')}
        </Button>
      )}
      <Button size="sm" onClick={discard}>
        {t('Discard my text')}
      </Button>
    </div>
  )
  return (
    <Notice tone="warn" className="rounded-none border-t pr-5 pl-6" action={choices}>
      {status === 'refused'
        ? t('Your YAML has a mistake, so the workflow has not taken it. Your text is kept.')
        : t(
            'The workflow changed while you typed YAML. Using your text replaces that change, and Undo brings it back.',
          )}
    </Notice>
  )
}
