import { Popover } from 'radix-ui'
import { cn, popupStyle } from './cn'

/** What a `Popover.Root` opens. */
export function Popup({ className, ...rest }: Popover.PopoverContentProps) {
  return (
    <Popover.Portal>
      <Popover.Content
        align="start"
        sideOffset={4}
        collisionPadding={8}
        className={cn(popupStyle, className)}
        {...rest}
      />
    </Popover.Portal>
  )
}
