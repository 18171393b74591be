import { LoaderCircle, type LucideIcon } from 'lucide-react'
import type { ComponentProps } from 'react'
import { cn } from './cn'
import { Tooltip } from './Tooltip'

const variants = {
  primary: 'bg-accent text-white shadow-card not-aria-disabled:hover:brightness-95',
  secondary: 'border border-line-strong bg-raised shadow-card not-aria-disabled:hover:bg-sunken',
  ghost:
    'text-muted not-aria-disabled:hover:bg-hover not-aria-disabled:hover:text-fg aria-pressed:bg-hover aria-pressed:text-fg',
  danger: 'bg-[#c92a37] text-white not-aria-disabled:hover:brightness-95',
}

export interface ButtonProps extends Omit<ComponentProps<'button'>, 'disabled'> {
  variant?: keyof typeof variants
  size?: 'sm' | 'md'
  icon?: LucideIcon
  busy?: boolean
  /** A string is the reason, shown as the tooltip. */
  disabled?: boolean | string
  tooltip?: string
}

/** A disabled button can still be focused and hovered, so that its reason can be read. */
export function Button(props: ButtonProps) {
  const {
    variant = 'secondary',
    size = 'md',
    icon: Icon,
    busy,
    disabled,
    tooltip,
    className,
    children,
    ...rest
  } = props
  const off = Boolean(disabled || busy)
  const button = (
    <button
      type="button"
      {...rest}
      aria-disabled={off || undefined}
      onClick={off ? (event) => event.preventDefault() : rest.onClick}
      className={cn(
        'inline-flex shrink-0 items-center justify-center gap-1.5 rounded-md font-medium whitespace-nowrap transition-colors select-none aria-disabled:cursor-not-allowed aria-disabled:opacity-50',
        size === 'sm' ? 'h-7 px-2 text-xs' : 'h-8 px-3 text-sm',
        variants[variant],
        className,
      )}
    >
      {busy ? <LoaderCircle className="animate-spin" /> : Icon && <Icon className={cn(size === 'sm' && 'size-3.5')} />}
      {children}
    </button>
  )
  return <Tooltip content={(typeof disabled === 'string' && disabled) || tooltip}>{button}</Tooltip>
}

/** `label` is its accessible name and its tooltip. */
export function IconButton({ label, className, ...rest }: ButtonProps & { icon: LucideIcon; label: string }) {
  const square = cn(rest.size === 'sm' ? 'w-7' : 'w-8', 'px-0', className)
  return <Button variant="ghost" tooltip={label} aria-label={label} className={square} {...rest} />
}

/** A small link at the end of a label's line. */
export const TextButton = (props: { onClick: () => void; children: string }) => (
  <button type="button" className="shrink-0 rounded text-xs text-accent-text hover:underline" {...props} />
)
