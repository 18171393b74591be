import { History, MessageSquare, SquarePen, Trash2, X } from 'lucide-react'
import { useState } from 'react'
import { Assistant, type service, usePreferences } from '@/api'
import { t } from '@/i18n'
import { openChat, setDraft, toggleAssistant, useAssistant } from '@/places/assistant'
import { connectModel } from '@/places/connectModel'
import { Button, confirmDeleting, EmptyState, IconButton, RelativeTime, toast } from '@/ui'
import { Composer } from './Composer'
import { Conversation } from './Conversation'
import { useChats } from './queries'

export function Panel() {
  const id = useAssistant(({ chat }) => chat)
  const chats = useChats().data
  const [listing, setListing] = useState(false)
  const [started, setStarted] = useState<string>()
  const open = (chat?: string, isNew = false) => {
    setStarted(isNew ? chat : undefined)
    openChat(chat)
    setListing(false)
  }
  const title = listing ? t('Conversations') : (chats?.find((chat) => chat.id === id)?.title ?? t('Assistant'))
  return (
    <>
      <div className="flex h-12 shrink-0 items-center gap-0.5 border-b pr-2 pl-4">
        <h2 className="min-w-0 flex-1 truncate font-semibold">{title}</h2>
        <IconButton icon={SquarePen} label={t('New conversation')} onClick={() => open()} />
        <IconButton
          icon={History}
          label={t('Conversations')}
          aria-pressed={listing}
          onClick={() => setListing(!listing)}
        />
        <IconButton icon={X} label={t('Close the assistant')} onClick={toggleAssistant} />
      </div>
      {listing ? (
        <Chats chats={chats ?? []} onOpen={open} />
      ) : id ? (
        <Conversation key={id} id={id} isNew={id === started} />
      ) : (
        <Start onSent={(chat) => open(chat, true)} />
      )}
    </>
  )
}

function Start({ onSent }: { onSent: (chat: string) => void }) {
  const preferences = usePreferences().data
  if (preferences && !preferences.defaultModel) {
    const connect = (
      <Button variant="primary" onClick={connectModel}>
        {t('Connect a model')}
      </Button>
    )
    return (
      <EmptyState icon={MessageSquare} title={t('The assistant needs a model')} action={connect}>
        {t('It talks with your default model, and builds and runs workflows for you.')}
      </EmptyState>
    )
  }
  const examples = [
    t('Every weekday at nine, summarise my repository’s new commits and have a second agent check it'),
    t('Why did my last run fail?'),
    t('Have three writers each draft a slogan for a bakery, and an editor pick the best'),
  ]
  return (
    <>
      <div className="flex min-h-0 flex-1 flex-col overflow-y-auto p-4">
        <EmptyState icon={MessageSquare} title={t('Say what you want done')}>
          {t('It builds, edits and runs workflows, and asks you before anything can write or act.')}
        </EmptyState>
        <div className="flex flex-col gap-2">
          {examples.map((example) => (
            <button
              key={example}
              type="button"
              onClick={() => setDraft(example)}
              className="rounded-lg border px-3 py-2 text-left text-muted hover:bg-hover hover:text-fg"
            >
              {example}
            </button>
          ))}
        </div>
      </div>
      <Composer onSent={onSent} />
    </>
  )
}

function Chats({ chats, onOpen }: { chats: service.ChatSummary[]; onOpen: (id: string) => void }) {
  const remove = async ({ id, title }: service.ChatSummary) => {
    const message = t('Its team stops and goes with it. The workflows and runs that it made stay.')
    if (!(await confirmDeleting(t('Delete “{{title}}”?', { title }), message))) return
    await Assistant.Delete(id)
    if (useAssistant.getState().chat === id) openChat()
  }
  if (!chats.length) {
    return (
      <EmptyState icon={History} title={t('No conversations yet')}>
        {t('Each one is kept here until you delete it.')}
      </EmptyState>
    )
  }
  return (
    <ul className="min-h-0 flex-1 overflow-y-auto p-2">
      {chats.map((chat) => (
        <li key={chat.id} className="flex items-center rounded-lg pr-1 hover:bg-hover">
          <button type="button" className="min-w-0 flex-1 rounded-lg p-2 text-left" onClick={() => onOpen(chat.id)}>
            <span className="block truncate font-medium">{chat.title}</span>
            <span className="text-xs text-muted">
              <RelativeTime time={chat.updatedAt} />
            </span>
          </button>
          <IconButton size="sm" icon={Trash2} label={t('Delete')} onClick={() => remove(chat).catch(toast.error)} />
        </li>
      ))}
    </ul>
  )
}
