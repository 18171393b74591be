import { Popover } from 'radix-ui'
import type { ReactElement } from 'react'
import type { service } from '@/api'
import { t } from '@/i18n'
import { Facts, LongText, Popup } from '@/ui'

/** A task without a step has nothing to show in the inspector, so its button shows what is planned. */
export function PlannedTask({ task, children }: { task: service.TeamTask; children: ReactElement }) {
  return (
    <Popover.Root>
      <Popover.Trigger asChild>{children}</Popover.Trigger>
      <Popup
        aria-label={task.title}

        alignOffset={-10}
        sideOffset={68}

        className="flex max-h-96 w-96 flex-col gap-2 overflow-y-auto p-3"
      >
        <p className="font-semibold wrap-anywhere">{task.title}</p>
        <LongText text={task.instructions} page={700} />
        <Facts
          facts={[
            [t('Comes after'), task.dependsOn?.join(', ')],
            [t('Reviewer'), task.reviewer],
            [t('Criteria'), task.criteria?.join('; ')],
            [t('Checks'), task.checks?.join('; ')],
          ]}
        />
      </Popup>
    </Popover.Root>
  )
}
