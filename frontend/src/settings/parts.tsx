import { type ReactNode, useId } from 'react'
import { t } from '@/i18n'
import { confirmDeleting, formatList, toast } from '@/ui'

export function Section(props: { title: string; hint?: string; action?: ReactNode; children: ReactNode }) {
  const id = useId()
  return (
    <section aria-labelledby={id} className="flex flex-col gap-4">
      <div className="flex items-end gap-8">
        <div className="min-w-0 flex-1">
          <h2 id={id} className="text-base font-semibold">
            {props.title}
          </h2>
          <p className="text-muted">{props.hint}</p>
        </div>
        {props.action}
      </div>
      {props.children}
    </section>
  )
}

/** A box of Rows. `empty` stands in when there are none. */
export function Rows({ empty, children }: { empty?: string; children: ReactNode }) {
  if (Array.isArray(children) && children.length === 0) {
    return (
      <p className="rounded-xl border border-dashed border-line-strong px-8 py-8 text-center text-muted">{empty}</p>
    )
  }
  return <ul className="divide-y rounded-xl border bg-raised shadow-card">{children}</ul>
}

/** A name and a line about it, with its controls at the far end. */
export function Row({ title, hint, children }: { title: ReactNode; hint?: ReactNode; children?: ReactNode }) {
  return (
    <li className="flex min-h-14 flex-wrap items-center gap-x-6 gap-y-2 py-3 pr-3 pl-4">
      <div className="min-w-0 flex-1 basis-40 wrap-anywhere">
        <div className="flex items-center gap-2 font-medium">{title}</div>
        {hint && <div className="mt-0.5 text-xs text-faint">{hint}</div>}
      </div>
      <div className="flex shrink-0 items-center gap-1">{children}</div>
    </li>
  )
}

/** A box of fields, over its buttons. */
export function FormCard(props: { onSubmit: () => void; buttons: ReactNode; note?: ReactNode; children: ReactNode }) {
  return (
    <form
      className="rounded-xl border bg-raised shadow-card"
      onSubmit={(event) => {
        event.preventDefault()
        props.onSubmit()
      }}
    >
      <div className="flex flex-col gap-4 p-4">{props.children}</div>
      <div className="flex items-center gap-2 border-t py-3 pr-3 pl-4">
        <p role="status" className="flex-1 text-muted">
          {props.note}
        </p>
        {props.buttons}
      </div>
    </form>
  )
}

export const usersOf = (usedBy?: string[] | null) =>
  usedBy?.length ? t('Used by {{names}}.', { names: formatList(usedBy) }) : undefined

/** Asks first, naming whatever uses the thing. */
export async function deleteIfSure(
  { name, usedBy }: { name: string; usedBy?: string[] },
  consequence: string,
  remove: (name: string) => Promise<void>,
): Promise<void> {
  const message = [usersOf(usedBy), consequence].join(' ')
  if (await confirmDeleting(t('Delete “{{name}}”?', { name }), message)) {
    await remove(name).catch(toast.error)
  }
}
