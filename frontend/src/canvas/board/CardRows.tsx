import { ListChecks, Lock, ShieldCheck } from 'lucide-react'
import { plural, roleLabel, t } from '@/i18n'
import type { Label } from '@/steps/looks'
import { Badge, cn, RoleDot } from '@/ui'
import type { Node } from '../graph/types'
import type { Summary } from '../kinds/kind'

const row = 'flex h-6 shrink-0 items-start gap-1.5 px-3 text-xs leading-5'

export function RoleRow({ name, color, model }: { name?: string; color?: string; model?: string }) {
  return (
    <div className={row}>
      <RoleDot color={color} className="mt-[5px]" />
      <span className={cn('max-w-28 shrink-0 truncate', name ? 'font-medium' : 'text-faint')}>
        {name ? roleLabel(name) : t('No role')}
      </span>
      <span
        title={model}
        className={cn(
          'ml-auto truncate rounded bg-hover px-1.5 text-2xs leading-5 text-muted',
          !model && 'bg-warn-soft text-warn',
          // The default model is still being read.
          model === undefined && 'invisible',
        )}
      >
        {model ? model.slice(model.indexOf('/') + 1) : t('No model')}
      </span>
    </div>
  )
}

/** Shows each placeholder as its expression, in the accent colour. */
function Template({ text }: { text: string }) {
  return text
    .slice(0, 300)
    .split(/\{\{\s*(.*?)\s*\}\}/)
    .map((part, i) =>
      i % 2 ? (
        <span key={i} className="rounded-sm bg-accent-soft px-0.5 text-accent-text">
          {part}
        </span>
      ) : (
        part
      ),
    )
}

/** Two lines of text. */
export function TextRow({ text, shown, mono, template, className }: Summary & { className?: string }) {
  return (
    <div className="h-10 shrink-0 px-3 pt-0.5">
      <p
        className={cn(
          'line-clamp-2 text-xs break-words text-muted',
          mono && 'font-mono text-2xs [font-variant-ligatures:none]',
          className,
        )}
      >
        {shown || (template ? <Template text={text} /> : text.slice(0, 200))}
      </p>
    </div>
  )
}

/** What judges an agent's work. A verdict takes the place of the details. */
export function GateRow({ node, verdict }: { node: Node; verdict?: Label }) {
  const count = node.checks?.length
  const checks = count
    ? plural(count, '{{count}} check', '{{count}} checks')
    : (node.checksFrom || node.faults) && t('Checks')
  const protects = Boolean(node.protect?.length || node.protectFrom) && t('Protected files')
  const [first, second] = [
    { icon: ShieldCheck, text: node.review && (roleLabel(node.review.role) || t('No reviewer')) },
    { icon: ListChecks, text: checks },
    { icon: Lock, text: protects },
  ].flatMap(({ icon: Icon, text }) =>
    text ? (
      <span className="flex min-w-0 items-center gap-1 text-muted">
        <Icon className="size-3.5" />
        <span className="truncate">{text}</span>
      </span>
    ) : (
      []
    ),
  )
  return (
    <div className={cn(row, 'justify-between')}>
      {first}
      {verdict ? <Badge tone={verdict.tone}>{verdict.text}</Badge> : second}
    </div>
  )
}
