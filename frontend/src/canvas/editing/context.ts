import { createContext, use, useMemo } from 'react'
import { useStore } from 'zustand'
import { useRoles } from '@/api'
import { groupBy } from '@/ui'
import { cached } from '../graph/nodes'
import type { Document, Problem, Role } from '../graph/types'
import type { Editor, EditorState } from './editor'

export const EditorContext = createContext<Editor | undefined>(undefined)

export function useEditor(): Editor {
  const editor = use(EditorContext)
  if (!editor) throw new Error('A part of the editor is drawn outside it.')
  return editor
}

export const useEditorState = <T>(select: (state: EditorState) => T) => useStore(useEditor().store, select)
export const useDocument = <T>(select: (document: Document) => T) =>
  useEditorState(({ history }) => select(history.present))

/** The roles that an agent can name: the workflow's own, and the library's that those do not hide. */
export function useCast(): Role[] {
  const own = useDocument((document) => document.roles)
  const library = useRoles().data
  return useMemo(
    () => [...(own ?? []), ...(library ?? []).filter((role) => !own?.some(({ name }) => name === role.name))],
    [own, library],
  )
}

const byNode = cached((problems: Problem[]) => groupBy(problems, ({ node }) => node ?? ''))
const none: Problem[] = []

/** A node's problems or, with '', those of the workflow as a whole. */
export const useProblems = (node: string) => useEditorState(({ problems }) => byNode(problems).get(node) ?? none)
