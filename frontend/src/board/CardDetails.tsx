import { ArrowUpRight, Pencil, Play, Trash2 } from 'lucide-react'
import { Conclusion } from '@/deliver/Conclusion'
import { StepRecord } from '@/deliver/StepRecord'
import { roleLabel, said, t } from '@/i18n'
import { navigate } from '@/router'
import { Waiting } from '@/runs/inspector/Waiting'
import { cacheHits, tokenDetail, tokensOf } from '@/steps/figures'
import { activityOf, verdictOf } from '@/steps/looks'
import { Badge, Button, Dialog, Facts, formatCost, formatCount, LongText, Notice, Section } from '@/ui'
import { type Card, remove, runOf, show, titleOf } from './actions'
import { stateLook } from './states'

export function CardDetails({ card }: { card: Card }) {
  const { step, usage, assignee, role, criteria = [] } = card
  const { label, icon, tone } = stateLook(card.state)
  const locked = card.locked && said(card.locked)
  const defect = card.kind === 'defect'
  const requirement = card.kind === 'requirement'
  const who = assignee && role && role !== assignee ? `${assignee} (${roleLabel(role)})` : roleLabel(assignee ?? '')
  const verdict = step && !defect && verdictOf(step)
  const called = usage.calls > 0
  const own = card.kind === 'own'
  const footer = (
    <>
      <Button variant="ghost" icon={Trash2} className="mr-auto -ml-3" disabled={locked} onClick={() => remove(card)}>
        {t('Delete')}
      </Button>
      {own && (
        <Button icon={Pencil} disabled={locked} onClick={() => show({ dialog: 'edit', card })}>
          {t('Edit')}
        </Button>
      )}
      {card.run && (
        <Button
          autoFocus
          variant={locked ? 'primary' : 'secondary'}
          icon={ArrowUpRight}
          onClick={() => navigate(runOf(card))}
        >
          {t('Open the run')}
        </Button>
      )}
      {!locked && (
        <Button autoFocus={!card.run} variant="primary" icon={Play} onClick={() => show({ dialog: 'hand', card })}>
          {t('Hand to a role')}
        </Button>
      )}
    </>
  )
  return (
    <Dialog title={titleOf(card)} onClose={() => show()} footer={footer}>
      {card.run && card.state === 'waiting' && <Waiting run={card.run} step={step?.path} />}
      {step?.error && <Notice tone="danger">{said(step.error.message)}</Notice>}
      <Facts
        facts={[
          [
            t('State'),
            <Badge tone={tone} icon={icon}>
              {step && (card.state === 'working' || card.state === 'stopped') ? activityOf(step) : label}
            </Badge>,
          ],
          [t('Conclusion'), card.conclusion && <Conclusion of={card.conclusion} />],
          [t('Assignee'), !requirement && (who || t('Nobody'))],
          [t('Reviewer'), card.reviewer && roleLabel(card.reviewer)],
          [t('Attempt'), card.attempt > 0 && card.attempt],
          [t('Verdict'), verdict && <Badge tone={verdict.tone}>{verdict.text}</Badge>],
          [t('Model'), step?.model],
          [t('Tokens'), called && `${formatCount(tokensOf(usage))} (${tokenDetail(usage)})`],
          [t('Cached'), called && cacheHits(usage)],
          [t('Cost'), called && formatCost(card.costUsd)],
          [t('Request'), card.runTitle],
          [t('Workflow'), card.workflow],
          [t('Workspace'), card.workspace],
        ]}
      />
      {card.instructions && (
        <Section title={defect ? t('Steps to reproduce') : requirement ? t('Evidence') : t('Instructions')}>
          <LongText text={card.instructions} page={700} />
        </Section>
      )}
      {criteria.length > 0 && (
        <Section title={defect ? t('Passes when') : t('Criteria')}>
          <ul className="list-disc pl-5 wrap-anywhere marker:text-faint">
            {criteria.map((criterion, index) => (
              <li key={index}>{criterion}</li>
            ))}
          </ul>
        </Section>
      )}
      {card.run && step && !defect && <StepRecord run={card.run} card={step} />}
    </Dialog>
  )
}
