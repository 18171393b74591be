import { useQuery } from '@tanstack/react-query'
import { ArrowLeftRight, ChevronRight } from 'lucide-react'
import { type ReactNode, useMemo, useState } from 'react'
import { type compare, Runs, type service } from '@/api'
import { plural, t } from '@/i18n'
import { href, navigate } from '@/router'
import { Elapsed, tokensOf } from '@/steps/figures'
import { verdictOf } from '@/steps/looks'
import { isLive } from '@/steps/queries'
import { InTrial, StepStatus } from '@/steps/StepStatus'
import { roundsOf, runName } from '@/steps/titles'
import {
  Badge,
  Button,
  Checkbox,
  cn,
  ErrorState,
  formatCost,
  formatDateTime,
  formatDuration,
  formatTokens,
  linkStyle,
  Loading,
  Page,
  StatusBadge,
} from '@/ui'
import { Chunks } from '@/ui/Chunks'
import { useStepTitle } from '../useStepTitle'
import { Difference } from './Difference'

const columns =
  'grid grid-cols-[minmax(0,1fr)_21rem_21rem] items-center gap-x-4 px-6 *:not-first:border-l *:not-first:pl-4'

export function ComparePage({ a, b }: { a: string; b: string }) {
  const { data, error, refetch } = useQuery({
    queryKey: ['comparison', a, b],
    queryFn: () => Runs.Compare(a, b),
    refetchInterval: ({ state: { data } }) => Boolean(data && (isLive(data.a.status) || isLive(data.b.status))) && 2000,
    gcTime: 0,
  })
  const [onlyChanged, setOnlyChanged] = useState(false)
  const changed = useMemo(() => data?.steps.filter(({ differs }) => differs.length > 0) ?? [], [data])
  const actions = (
    <>
      <Checkbox label={t('Only steps that differ')} checked={onlyChanged} onChange={setOnlyChanged} className="mr-2" />
      <Button icon={ArrowLeftRight} onClick={() => navigate({ page: 'runs', id: a, against: b }, { replace: true })}>
        {t('Swap')}
      </Button>
    </>
  )
  const count = data && (
    <span className="text-faint">
      {plural(data.steps.length, '{{changed}} of {{count}} step differs', '{{changed}} of {{count}} steps differ', {
        changed: changed.length.toLocaleString(),
      })}
    </span>
  )
  return (
    <Page
      parent={{ label: t('Runs'), href: href({ page: 'runs' }) }}
      title={t('Compare')}
      detail={count}
      actions={actions}
    >
      {data ? (
        <Pairs runs={data} steps={onlyChanged ? changed : data.steps} />
      ) : error ? (
        <ErrorState error={error} onRetry={refetch} />
      ) : (
        <Loading />
      )}
    </Page>
  )
}

function Pairs({ runs, steps }: { runs: service.Comparison; steps: compare.StepPair[] }) {
  const { a, b } = runs
  const [titleInA, titleInB] = [useStepTitle(a.id), useStepTitle(b.id)]
  const [open, setOpen] = useState<Record<string, boolean>>({})
  const fold = (path: string) => ({
    open: Boolean(open[path]),
    onToggle: () => setOpen({ ...open, [path]: !open[path] }),
  })
  const whole = (run: service.RunSummary) => (
    <Side time={<Elapsed of={run} />} cost={spent(run)}>
      <StatusBadge status={run.status} />
    </Side>
  )
  return (
    <div data-scrolls className="min-h-0 flex-1 scroll-pt-16 overflow-y-auto">
      <div className={cn(columns, 'sticky top-0 z-10 h-14 border-b bg-surface')}>
        <h2 className="text-xs font-medium text-faint">{t('Step')}</h2>
        <Heading run={a} letter="A" sign="−" />
        <Heading run={b} letter="B" sign="+" />
      </div>
      <Row title={t('The whole run')} differs={runs.differs} a={whole(a)} b={whole(b)} {...fold('')}>
        <Difference runs={runs} />
      </Row>
      <Chunks count={steps.length} rowHeight={40}>
        {(from, to) =>
          steps.slice(from, to).map((pair) => (
            <Row
              key={pair.path}
              title={[(pair.b ? titleInB : titleInA)(pair), roundsOf(pair.path)].filter(Boolean).join(' · ')}
              differs={pair.differs}
              a={<StepSide run={a} side={pair.a} />}
              b={<StepSide run={b} side={pair.b} />}
              {...fold(pair.path)}
            >
              <Difference runs={runs} pair={pair} />
            </Row>
          ))
        }
      </Chunks>
    </div>
  )
}

function Heading({ run, letter, sign }: { run: service.RunSummary; letter: string; sign: string }) {
  return (
    <div className="flex min-w-0 items-center gap-2">
      <Badge tone={sign === '+' ? 'ok' : 'danger'}>{`${sign} ${letter}`}</Badge>
      <div className="min-w-0 flex-1">
        <a href={href({ page: 'runs', id: run.id })} className={cn(linkStyle, 'block truncate font-medium')}>
          {runName(run)}
        </a>
        <p className="text-xs text-faint">
          {[formatDateTime(run.startedAt), run.via === 'trial' && t('Trial')].filter(Boolean).join(' · ')}
        </p>
      </div>
    </div>
  )
}

interface RowProps {
  title: string
  differs: string[]
  a: ReactNode
  b: ReactNode
  open: boolean
  onToggle: () => void
  children: ReactNode
}

function Row({ title, differs, a, b, open, onToggle, children }: RowProps) {
  const names: Record<string, string> = {
    presence: t('Only in one run'),
    inputs: t('Inputs'),
    status: t('Status'),
    output: t('Output'),
    verdict: t('Verdict'),
    role: t('Role'),
    model: t('Model'),
    persona: t('Persona'),
    settings: t('Settings'),
  }
  return (
    <>
      <button
        type="button"
        aria-expanded={open}
        onClick={onToggle}
        className={cn(columns, 'min-h-10 w-full border-b py-1 text-left -outline-offset-2 hover:bg-hover')}
      >
        <span className="flex min-w-0 items-center gap-1.5">
          <ChevronRight className={cn('size-3.5 text-faint', open && 'rotate-90')} />
          <span className="flex min-w-0 flex-wrap items-center gap-1">
            <span className="mr-1 truncate font-medium">{title}</span>
            {differs.map((name) => (
              <Badge key={name} tone="accent">
                {names[name]}
              </Badge>
            ))}
            {differs.length === 0 && <span className="text-xs text-faint">{t('Same')}</span>}
          </span>
        </span>
        {a}
        {b}
      </button>
      {open && children}
    </>
  )
}

function StepSide({ run, side }: { run: service.RunSummary; side?: compare.StepSide }) {
  if (!side) return <span className="text-xs text-faint">{t('Not in this run')}</span>
  const verdict = verdictOf(side)
  return (
    <Side time={side.reused ? t('Reused') : side.ms != null && formatDuration(side.ms)} cost={spent(side)}>
      <InTrial value={run.via === 'trial'}>
        <StepStatus step={side} iconOnly={Boolean(verdict)} />
      </InTrial>
      {verdict && <Badge tone={verdict.tone}>{verdict.text}</Badge>}
    </Side>
  )
}

/** The cost or, where no price is known, the tokens. */
function spent({ usage, costUsd }: Pick<compare.StepSide, 'usage' | 'costUsd'>) {
  if (!usage.calls) return undefined
  return costUsd == null ? formatTokens(tokensOf(usage)) : formatCost(costUsd)
}

function Side({ time, cost, children }: { time: ReactNode; cost: ReactNode; children: ReactNode }) {
  return (
    <span className="grid grid-cols-[minmax(0,1fr)_4.5rem_6.5rem] items-center text-right text-muted tabular-nums">
      <span className="flex items-center gap-1.5">{children}</span>
      <span>{time}</span>
      <span>{cost}</span>
    </span>
  )
}
