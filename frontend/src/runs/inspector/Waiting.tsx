import { useInbox } from '@/api'
import { plural } from '@/i18n'
import { Question } from '@/inbox/Question'
import { href } from '@/router'
import { linkStyle } from '@/ui'

const most = 5

/** What a run, or one step with the steps inside it, wants from a person. */
export function Waiting({ run, step }: { run: string; step?: string }) {
  const within = (path: string) => !step || path === step || path.startsWith(`${step}[`) || path.startsWith(`${step}/`)
  const items = (useInbox().data ?? []).filter((item) => item.run === run && within(item.step))
  return (
    <>
      {items.slice(0, most).map((item) => (
        <Question key={item.id} item={item} place={item.step === step ? 'step' : 'run'} />
      ))}
      {items.length > most && (
        <a href={href({ page: 'inbox' })} className={linkStyle}>
          {plural(items.length - most, '{{count}} more waits in the Inbox', '{{count}} more wait in the Inbox')}
        </a>
      )}
    </>
  )
}
