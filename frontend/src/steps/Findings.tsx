import { Check as Tick, CircleDot, UserCheck } from 'lucide-react'
import type { workflow } from '@/api'
import { said, t } from '@/i18n'
import { Badge, Fold, LongText, Markdown } from '@/ui'
import { Check } from './Check'
import { Output } from './Output'

function State({ finding: { state, severity } }: { finding: workflow.Finding }) {
  if (state === 'fixed') {
    return (
      <Badge tone="ok" icon={Tick}>
        {t('Fixed')}
      </Badge>
    )
  }
  if (state === 'overridden') {
    return (
      <Badge tone="warn" icon={UserCheck}>
        {t('Overridden')}
      </Badge>
    )
  }
  if (severity === 'P3') return <Badge>{t('Advice')}</Badge>
  return (
    <Badge tone="danger" icon={CircleDot}>
      {t('Open')}
    </Badge>
  )
}

function Finding({ finding }: { finding: workflow.Finding }) {
  const { id, severity, criterion, evidence, source, detect, passWhen, detected, retested } = finding
  return (
    <li className="flex flex-col gap-1.5 rounded-lg border p-3">
      <div className="flex items-start gap-2">
        <span
          title={t('The finding’s id and its severity. P0 is the worst; P0 to P2 send work back, and P3 is advice.')}
          className="mt-0.5 shrink-0 font-mono text-xs text-muted"
        >
          {[id, severity].filter(Boolean).join(' · ')}
        </span>
        <span className="min-w-0 flex-1 font-medium wrap-anywhere">
          {source === 'review' ? criterion : said(criterion)}
        </span>
        <State finding={finding} />
      </div>
      {source === 'check' ? (
        <Fold summary={<span className="text-xs">{t('What the worker is told')}</span>}>
          <Output text={evidence} className="rounded-lg border" />
        </Fold>
      ) : source === 'protect' ? (
        <LongText text={evidence} />
      ) : (
        <Markdown text={evidence} />
      )}
      {detect && !detected && (
        <p className="text-xs wrap-anywhere text-muted">
          {t('Suggested command, not run:')} <code className="font-mono">{detect}</code>
        </p>
      )}
      {detect && passWhen && (
        <p className="text-xs wrap-anywhere text-muted">{t('Passes when: {{passWhen}}', { passWhen })}</p>
      )}
      {detected && <Check check={detected} label={t('When it was found')} />}
      {retested && <Check check={retested} label={t('After the rework')} />}
    </li>
  )
}

export function Findings({ findings }: { findings: workflow.Finding[] }) {
  return (
    <ul aria-label={t('Findings')} className="flex flex-col gap-2">
      {findings.map((finding, index) => (
        <Finding key={index} finding={finding} />
      ))}
    </ul>
  )
}
