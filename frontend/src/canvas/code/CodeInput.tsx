import { type ComponentProps, type ComponentType, createContext, createElement, use } from 'react'
import type { CodeEditor } from './CodeEditor'

type Props = ComponentProps<typeof CodeEditor>

/** The inspector supplies the editor. The first screen loads the kinds for their icons, and must not load CodeMirror with them. */
export const CodeEditorContext = createContext<ComponentType<Props>>(() => null)

export const CodeInput = (props: Props) => createElement(use(CodeEditorContext), props)
