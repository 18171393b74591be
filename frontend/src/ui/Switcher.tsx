interface Props<T extends string> {
  label: string
  value: T
  options: [value: T, label: string][]
  onChange: (value: T) => void
}

/** A few ways to show the same thing. */
export function Switcher<T extends string>({ label, value, options, onChange }: Props<T>) {
  return (
    <div role="group" aria-label={label} className="flex shrink-0 gap-0.5">
      {options.map(([option, text]) => (
        <button
          key={option}
          type="button"
          aria-pressed={option === value}
          onClick={() => onChange(option)}
          className="h-6 rounded-md px-2 text-xs font-medium text-faint hover:text-fg aria-pressed:bg-hover aria-pressed:text-fg"
        >
          {text}
        </button>
      ))}
    </div>
  )
}
