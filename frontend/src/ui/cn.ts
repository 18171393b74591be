import { twMerge } from 'tailwind-merge'

/** Joins class names; of two that set the same thing, the later wins. */
export const cn = twMerge

export const controlStyle =
  'w-full min-w-0 rounded-md border border-line-strong bg-surface px-2.5 text-sm text-fg outline-none transition-colors focus-visible:border-accent focus-visible:ring-2 focus-visible:ring-accent/25 disabled:opacity-50 aria-invalid:border-danger aria-invalid:ring-danger/25 dark:bg-sunken'
export const popupStyle = 'z-50 animate-appear rounded-lg border bg-raised shadow-pop outline-none'
export const optionStyle =
  'flex min-h-8 cursor-default items-center gap-2 rounded-md px-2 py-1.5 outline-none select-none data-highlighted:bg-hover data-[selected=true]:bg-hover'
