import { matches } from '@/ui/matches'

interface Findable {
  label: string
  title: string
  keywords?: string
  disabled?: boolean | string
}

/** Lower is better. */
function rankOf({ label, title, keywords }: Findable, search: string): number | undefined {
  const name = label.toLowerCase()
  const initials = name.replace(/(\S)\S*\s*/g, '$1')
  const rank = [
    name === search,
    name.startsWith(search),
    name.includes(` ${search}`),
    matches(search, label),
    matches(search, label, title, keywords),
    search.length > 1 && initials.startsWith(search),
  ].indexOf(true)
  return rank < 0 ? undefined : rank
}

/** What matches, the best first. What cannot be done now comes last, and only when it is searched for. */
export function found<T extends Findable>(all: T[], typed: string): T[] {
  const search = typed.trim().toLowerCase()
  if (!search) return all.filter(({ disabled }) => !disabled)
  return all
    .flatMap((each) => {
      const rank = rankOf(each, search)
      return rank === undefined ? [] : [{ each, rank }]
    })
    .sort((a, b) => Number(Boolean(a.each.disabled)) - Number(Boolean(b.each.disabled)) || a.rank - b.rank)
    .map(({ each }) => each)
}
