import type { ReactNode } from 'react'
import { roleLabel, t, useLanguage } from '@/i18n'
import { groupBy, matches, RoleDot } from '@/ui'
import { kinds } from '../kinds'
import { addNode, type Seed } from './adding'
import { useCast } from './context'
import type { Editor, Spot } from './editor'

/** Something that can be added: a kind of node, or an agent with a role. */
export interface Choice {
  key: string
  label: string
  hint?: string
  group: string
  icon: ReactNode
  seed: Seed
}

/** The choices that match a search, by group. Those whose own name starts with it come first. */
export function useChoices(search: string): [group: string, choices: Choice[]][] {
  const roles = useCast()
  useLanguage()
  const headings = { work: t('Work'), flow: t('Flow'), people: t('People'), ends: t('Start and end') }
  const all = [
    ...kinds.map(({ name, icon: Icon, group, label, hint, words, fresh }) => ({
      key: name,
      label: label(),
      hint: hint(),
      words,
      group: headings[group],
      icon: <Icon className="text-muted" />,
      seed: { kind: name, ...fresh },
    })),
    ...roles.map(({ name, color, description }) => ({
      key: `role ${name}`,
      label: roleLabel(name),
      hint: description,
      words: '',
      group: t('Roles'),
      icon: <RoleDot color={color} className="m-[3px]" />,
      seed: { kind: 'agent', role: name },
    })),
  ]
  const leads = ({ label }: Choice) => Number(label.toLowerCase().startsWith(search.trim().toLowerCase()))
  const found = all
    .filter(({ label, key, words, hint }) => matches(search, label, key, words, hint))
    .sort((a, b) => leads(b) - leads(a))
  return [...groupBy(found, ({ group }) => group)]
}

export function add(editor: Editor, seed: Seed, spot: Spot): void {
  const { nodes, id } = addNode(editor.nodes, seed, spot)
  editor.edit({ nodes })
  editor.goTo(id)
}
