import { useQuery } from '@tanstack/react-query'
import { Workflows } from '@/api'
import { t } from '@/i18n'
import { Button, confirm, Notice, TextButton, toast, ValueView } from '@/ui'
import { useEditor } from '../editing/context'
import { Hint } from './layout'

/** What remember nodes have stored. */
export function State() {
  const { id } = useEditor()
  const { data, error, refetch } = useQuery({
    queryKey: ['runs', 'state', id],
    queryFn: async () => (await Workflows.State(id)) ?? [],
    meta: { topics: ['workflows'] },
  })
  const reset = async (key: string) => {
    const title = key ? t('Forget {{key}}?', { key }) : t('Forget everything?')
    if (
      !(await confirm({
        title,
        message: t('The next run starts without it. This cannot be undone.'),
        action: t('Forget'),
        danger: true,
      }))
    )
      return
    await Workflows.ResetState(id, key).then(() => refetch(), toast.error)
  }
  if (error) return <Notice tone="danger">{error.message}</Notice>
  if (!data?.length) return <Hint>{t('Nothing yet. A Remember node keeps a value from one run to the next.')}</Hint>
  return (
    <>
      {data.map(({ key, value }) => (
        <div key={key} role="group" aria-label={key} className="flex flex-col gap-1.5">
          <div className="flex justify-between gap-2">
            <span className="truncate font-mono text-xs">{key}</span>
            <TextButton onClick={() => void reset(key)}>{t('Forget')}</TextButton>
          </div>
          <ValueView value={value} className="max-h-48 overflow-y-auto" />
        </div>
      ))}
      {data.length > 1 && (
        <Button size="sm" className="self-start" onClick={() => void reset('')}>
          {t('Forget everything')}
        </Button>
      )}
    </>
  )
}
