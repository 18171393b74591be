import { capsOf } from '@/actions/keys'

export function KeyCaps({ keys }: { keys: string }) {
  return (
    <span className="flex shrink-0 gap-1">
      {capsOf(keys).map((cap) => (
        <kbd
          key={cap}
          className="h-5 min-w-5 rounded border bg-sunken px-1 text-center font-sans text-2xs leading-[18px] text-muted"
        >
          {cap}
        </kbd>
      ))}
    </span>
  )
}
