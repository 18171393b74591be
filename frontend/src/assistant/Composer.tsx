import { useMutation } from '@tanstack/react-query'
import { ArrowUp, Square } from 'lucide-react'
import { useEffect, useRef } from 'react'
import { Assistant, type service, usePreferences } from '@/api'
import { t } from '@/i18n'
import { setDraft, useAssistant } from '@/places/assistant'
import { useRoute } from '@/router'
import { tokenDetail, tokensOf } from '@/steps/figures'
import { formatCost, formatTokens, IconButton, Refusal, Textarea, toast } from '@/ui'

export function Composer({ id, chat, onSent }: { id?: string; chat?: service.Chat; onSent: (chat: string) => void }) {
  const draft = useAssistant((state) => state.draft)
  const route = useRoute()
  const model = usePreferences().data?.defaultModel
  const field = useRef<HTMLTextAreaElement>(null)
  useEffect(() => field.current?.focus(), [])
  const sending = useMutation({
    mutationFn: (text: string) =>
      Assistant.Send({
        chat: id,
        text,
        workflow: route.page === 'workflows' ? route.name : undefined,
        run: route.page === 'runs' ? route.id : undefined,
      }),
    onSuccess(started, text) {
      if (useAssistant.getState().draft === text) setDraft('')
      onSent(started)
    },
  })
  const send = () => draft.trim() && !sending.isPending && !chat?.working && sending.mutate(draft)
  return (
    <div className="flex shrink-0 flex-col gap-1.5 border-t p-3">
      <Refusal error={sending.error} />
      <Textarea
        ref={field}
        aria-label={t('Message')}
        placeholder={t('Ask for a workflow, a change or a run')}
        rows={Math.min(8, Math.max(3, draft.split('\n').length))}
        className="resize-none"
        value={draft}
        onChange={({ target }) => setDraft(target.value)}
        onKeyDown={(event) => {
          if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return
          event.preventDefault()
          send()
        }}
      />
      <div className="flex items-center gap-2 text-xs text-faint">
        <span className="min-w-0 flex-1 truncate">{model}</span>
        {chat && chat.usage.calls > 0 && (
          <span title={tokenDetail(chat.usage)} className="tabular-nums">
            {formatTokens(tokensOf(chat.usage))}
            {chat.costUsd != null && ` · ${formatCost(chat.costUsd)}`}
          </span>
        )}
        {id && chat?.working ? (
          <IconButton
            key="stop"
            variant="secondary"
            size="sm"
            icon={Square}
            label={t('Stop')}
            onClick={({ detail }) => detail < 2 && Assistant.Stop(id).catch(toast.error)}
          />
        ) : (
          <IconButton
            variant="primary"
            size="sm"
            icon={ArrowUp}
            label={t('Send')}
            busy={sending.isPending}
            disabled={!draft.trim()}
            onClick={send}
          />
        )}
      </div>
    </div>
  )
}
