import { useQuery } from '@tanstack/react-query'
import { type service, Teams } from '@/api'

export const useTeam = (run: string, path: string, enabled = true) =>
  useQuery({
    queryKey: [`run:${run}`, 'team', path],
    queryFn: () => Teams.Get(run, path),
    enabled,
    meta: { topics: ['chats'] },
  })

export const captain = 'captain'

/** The path of a conversation's team in its runs. */
export const ledTeam = 'team'

/** The sender of a team's own news to its captain. */
export const itself = '#team'

export const hasFinished = ({ status }: service.Team) => ['succeeded', 'failed', 'cancelled'].includes(status)

/** The team whose task is at this path. */
export const teamOfTask = (path: string) => path.replace(/(\[\d+\])?\/[^/]*$/, '')

/** The teams from the outermost down to this one. */
export const teamsDownTo = (path: string, outermost: string): string[] =>
  path.length <= outermost.length ? [path] : [...teamsDownTo(teamOfTask(path), outermost), path]
