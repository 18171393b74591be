import { useMutation } from '@tanstack/react-query'
import {
  ArrowLeft,
  ChartGantt,
  FileCode,
  FileText,
  GitCompareArrows,
  List,
  Pencil,
  RotateCw,
  Square,
  SquareKanban,
  StepForward,
  Trash2,
} from 'lucide-react'
import { type Table, useOffer } from '@/actions'
import { Runs, type service, useWorkflows } from '@/api'
import { useDeliverAgain } from '@/deliver/draft'
import { said, t } from '@/i18n'
import { navigate } from '@/router'
import { canContinue, isLive } from '@/steps/queries'
import { navigateToStep } from '@/steps/titles'
import { saveAs, toast } from '@/ui'
import { deleteRun } from './deleteRun'
import { showTimeline } from './timeline/Timeline'

export type RunDialogName = 'again' | 'continue' | 'compare'

/** The run page's commands, for its header, the palette, the menus and the keys. */
export function useRunActions(run: service.RunDetail, open: (dialog: RunDialogName) => void) {
  const { id } = run
  // The workflow may have been renamed or deleted since.
  const workflow = useWorkflows().data?.find((each) => each.id === run.workflowId)
  const deliverAgain = useDeliverAgain(run)
  const gone =
    !workflow && (run.workflowId ? t('Its workflow has been deleted.') : t('It was run from a file or a card.'))
  const stop = useMutation({ mutationFn: () => Runs.Cancel(id), onError: toast.error })
  const exportAs = (format: string) => () => Runs.Export(id, format).then(saveAs)
  const live = isLive(run.status)
  const actions = {
    again: {
      label: t('Run again'),
      icon: RotateCw,
      keys: ['Mod+Enter'],
      menu: 'run',
      disabled: live || run.via === 'trial' || (!deliverAgain && gone),
      run: deliverAgain ?? (() => open('again')),
    },
    continue: {
      label: t('Continue'),
      icon: StepForward,
      menu: 'run',
      disabled: !canContinue(run),
      run: () => open('continue'),
    },
    stop: { label: t('Stop'), icon: Square, keys: ['Mod+.'], menu: 'run', disabled: !live, run: () => stop.mutate() },
    compare: {
      label: t('Compare with another run'),
      icon: GitCompareArrows,
      keys: ['C'],
      menu: 'run',
      startsGroup: true,
      run: () => open('compare'),
    },
    edit: {
      label: t('Edit workflow'),
      icon: Pencil,
      keys: ['E'],
      menu: 'run',
      disabled: gone,
      run: () => navigate({ page: 'workflows', name: workflow?.name }),
    },
    board: {
      label: t('Show on the Board'),
      icon: SquareKanban,
      menu: 'run',
      run: () => navigate({ page: 'board', id }),
    },
    whole: { label: t('Back to the run'), icon: ArrowLeft, keys: ['R'], run: () => navigateToStep(id) },
    steps: { label: t('Show the steps'), icon: List, keys: ['S'], menu: 'view', run: () => showTimeline('steps') },
    lanes: {
      label: t('Show the lanes and the critical path'),
      icon: ChartGantt,
      keys: ['L'],
      menu: 'view',
      run: () => showTimeline('lanes'),
    },
    html: { label: t('Export as HTML'), icon: FileCode, menu: 'file', run: exportAs('html') },
    markdown: { label: t('Export as Markdown'), icon: FileText, menu: 'file', run: exportAs('markdown') },
    delete: {
      label: t('Delete run'),
      icon: Trash2,
      menu: 'run',
      startsGroup: true,
      disabled: run.undeletable && said(run.undeletable),
      run: async () => (await deleteRun(run)) && navigate({ page: 'runs' }, { replace: true }),
    },
  } satisfies Table
  useOffer(t('This run'), () => actions)
  return { actions, workflow, stopping: stop.isPending }
}
