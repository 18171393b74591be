import { create } from 'zustand'
import { persist } from 'zustand/middleware'

export const useMinimap = create(persist(() => ({ shown: false }), { name: 'minimap' }))
export const toggleMinimap = () => useMinimap.setState(({ shown }) => ({ shown: !shown }))
