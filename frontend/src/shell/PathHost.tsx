import { useState } from 'react'
import { useAskedPath } from '@/api/askForPath'
import { t } from '@/i18n'
import { Button, Dialog, Field, Input } from '@/ui'

export function PathHost() {
  const { asked } = useAskedPath()
  const [path, setPath] = useState('')
  if (!asked) return null
  const answer = (path?: string) => {
    useAskedPath.setState({ asked: undefined })
    setPath('')
    asked.resolve(path)
  }
  return (
    <Dialog
      title={asked.title}
      onClose={() => answer()}
      onSubmit={() => answer(path.trim() || undefined)}
      footer={
        <Button type="submit" variant="primary">
          {t('Choose')}
        </Button>
      }
    >
      <Field label={t('Path')} hint={t('On the machine where Troupe runs.')}>
        <Input required value={path} onChange={({ target }) => setPath(target.value)} />
      </Field>
    </Dialog>
  )
}
