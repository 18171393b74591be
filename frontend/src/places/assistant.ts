import { create } from 'zustand'
import { persist } from 'zustand/middleware'

interface State {
  open: boolean
  /** Without one, the next message starts a conversation. */
  chat?: string
  draft: string
}

export const useAssistant = create<State>()(persist((): State => ({ open: false, draft: '' }), { name: 'assistant' }))

export const toggleAssistant = () => useAssistant.setState(({ open }) => ({ open: !open }))
export const openChat = (chat?: string) => useAssistant.setState({ chat })
export const setDraft = (draft: string) => useAssistant.setState({ draft })
