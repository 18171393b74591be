import { create } from 'zustand'

export const useAskedPath = create<{ asked?: { title: string; resolve: (path?: string) => void } }>(() => ({}))

/** A browser cannot pick a path on Troupe's machine, so shell/PathHost has it typed. */
export function askForPath(title: string): Promise<string | undefined> {
  useAskedPath.getState().asked?.resolve()
  return new Promise((resolve) => useAskedPath.setState({ asked: { title, resolve } }))
}
