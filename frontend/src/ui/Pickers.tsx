import { Plug } from 'lucide-react'
import { useMemo } from 'react'
import { type llm, usePreferences, useProviders, useRoles, type workflow } from '@/api'
import { roleLabel, t, useLanguage } from '@/i18n'
import { connectModel } from '@/places/connectModel'
import { cn } from './cn'
import { Combobox } from './Combobox'
import { formatModelFacts } from './format'
import type { ChoiceProps, Option } from './Select'

type PickerProps = Omit<ChoiceProps<string>, 'options' | 'value'> & {
  value: string | undefined
  /** What choosing nothing (the empty string) is called; null leaves that choice out. */
  emptyLabel?: string | null
}

/** Picks provider/model. Choosing nothing means the default model, unless `emptyLabel` says otherwise. */
export function ModelPicker({ value = '', emptyLabel, ...rest }: PickerProps) {
  const providers = useProviders().data
  const defaultModel = usePreferences().data?.defaultModel
  const language = useLanguage()
  const models = useMemo(
    () =>
      (providers ?? []).flatMap(({ name, models = [], overrides = [] }) => {
        const known = new Map<string, llm.ModelInfo>()
        for (const model of [...models, ...overrides]) known.set(model.id, { ...known.get(model.id), ...model })
        return [...known.values()].map((model): Option => {
          const id = `${name}/${model.id}`
          return { value: id, label: id, hint: formatModelFacts(model) }
        })
      }),
    // eslint-disable-next-line react-hooks/exhaustive-deps -- The facts are in the language.
    [providers, language],
  )
  const usual = defaultModel ? t('Default ({{model}})', { model: defaultModel }) : t('Default (none yet)')
  return (
    <Combobox
      allowCustom
      value={value}
      placeholder={t('Choose a model')}
      options={emptyLabel === null ? models : [{ value: '', label: emptyLabel ?? usual }, ...models]}
      action={{ label: t('Connect a model…'), icon: Plug, onSelect: connectModel }}
      {...rest}
    />
  )
}

export function RoleDot({ color, className }: { color?: string; className?: string }) {
  return (
    <span
      aria-hidden
      className={cn('inline-block size-2.5 shrink-0 rounded-full bg-faint', className)}
      style={{ backgroundColor: color || undefined }}
    />
  )
}

/** Picks a library role or one of `own`, a workflow's own roles, which hide the library's of the same name. */
export function RolePicker({ value = '', emptyLabel, own = [], ...rest }: PickerProps & { own?: workflow.Role[] }) {
  const library = (useRoles().data ?? []).filter((role) => !own.some(({ name }) => name === role.name))
  const option = (role: workflow.Role, hint?: string): Option => ({
    value: role.name,
    label: roleLabel(role.name),
    hint,
    icon: <RoleDot color={role.color} />,
  })
  const options = [
    ...(emptyLabel === null ? [] : [{ value: '', label: emptyLabel ?? t('No role') }]),
    ...own.map((role) => option(role, role.description || t('This workflow’s own'))),
    ...library.map((role) => option(role, role.description)),
  ]
  return <Combobox value={value} placeholder={t('Choose a role')} options={options} {...rest} />
}
