import { Code, History, PanelRight } from 'lucide-react'
import { create } from 'zustand'
import type { Table } from '@/actions'
import { t } from '@/i18n'
import { useSource, useSourceState } from '../source/source'
import { useEditor, useEditorState } from './context'

export const useHistoryOpen = create(() => false)

/** The other ways to look at a workflow. The YAML takes the inspector's place. */
export function useViewActions() {
  const editor = useEditor()
  const source = useSource()
  const inYaml = useSourceState(({ view }) => view !== 'hidden')
  const inspecting = useEditorState(({ panel }) => panel) && !inYaml
  return {
    inspector: {
      label: t('Inspector'),
      icon: PanelRight,
      menu: 'view',
      checked: inspecting,
      run() {
        source.show('hidden')
        editor.set({ panel: !inspecting })
      },
    },
    yaml: {
      label: t('YAML'),
      icon: Code,
      keys: ['Mod+E'],
      inFields: true,
      menu: 'view',
      checked: inYaml,
      keywords: t('Source, text, code'),
      run: () => source.show(inYaml ? 'hidden' : 'beside'),
    },
    history: {
      label: t('Version history'),
      icon: History,
      keys: ['Mod+Shift+H'],
      inFields: true,
      menu: 'file',
      keywords: t('Restore, compare, diff'),
      run: () => useHistoryOpen.setState(true, true),
    },
  } satisfies Table
}
