import { type LucideIcon, Settings } from 'lucide-react'
import { useInbox } from '@/api'
import { plural, t } from '@/i18n'
import { pages } from '@/places/pages'
import { href, type Route } from '@/router'
import { cn } from '@/ui'
import { AssistantButton } from './Assistant'

export function Rail({ current }: { current: Route['page'] }) {
  const waiting = useInbox().data?.length ?? 0
  const link = (page: Route['page'], Icon: LucideIcon, label: string, count = 0) => (
    <a
      key={page}
      href={href({ page })}
      draggable={false}
      aria-current={page === current ? 'page' : undefined}
      aria-label={
        count ? plural(count, '{{label}}, {{count}} waits', '{{label}}, {{count}} wait', { label }) : undefined
      }
      className="group flex w-16 flex-col items-center gap-0.5 rounded-lg py-1 text-2xs font-medium text-faint hover:text-fg aria-[current]:text-fg"
    >
      <span
        className={cn(
          'relative grid h-8 w-10 place-items-center rounded-lg transition-colors',
          page === current ? 'bg-accent-soft text-accent-text' : 'group-hover:bg-hover',
        )}
      >
        <Icon className="size-[18px]" />
        {count > 0 && (
          <span className="absolute -top-0.5 left-6 min-w-4 rounded-full bg-accent px-1 text-center text-[10px] leading-4 font-semibold text-white tabular-nums">
            {count > 99 ? '99+' : count}
          </span>
        )}
      </span>
      {label}
    </a>
  )
  return (
    <nav
      id="rail"
      aria-label={t('Main')}
      className="flex w-[72px] shrink-0 flex-col items-center gap-2 border-r pb-2 select-none"
    >
      <img src="/icon.svg" alt={t('Troupe')} draggable={false} className="my-3 size-6" />
      {pages().map(({ page, icon, label }) => link(page, icon, label, page === 'inbox' ? waiting : 0))}
      <div className="flex-1" />
      <AssistantButton />
      {link('settings', Settings, t('Settings'))}
    </nav>
  )
}
