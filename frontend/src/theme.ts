import { create } from 'zustand'
import { persist } from 'zustand/middleware'

export type ThemeChoice = 'system' | 'light' | 'dark'

const systemDark = matchMedia('(prefers-color-scheme: dark)')

export const useThemeChoice = create(persist(() => ({ choice: 'system' as ThemeChoice }), { name: 'theme' }))

function apply() {
  const { choice } = useThemeChoice.getState()
  document.documentElement.dataset.theme = choice === 'system' ? (systemDark.matches ? 'dark' : 'light') : choice
}

export function followTheme(): void {
  systemDark.addEventListener('change', apply)
  useThemeChoice.subscribe(apply)
  apply()
}
