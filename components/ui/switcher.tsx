import clsx from "clsx";
import type { ReactNode } from "react";

interface SwitcherProps<Value> {
  label: string;
  value: Value;
  options: { value: Value; label: string; count?: number | undefined; className?: string }[];
  /** On a phone, leaves out the counts to fit one line. */
  tight?: boolean;
  onChange(value: NoInfer<Value>): void;
}

/** Chooses one of a few views. */
export function Switcher<Value extends string>({
  label,
  value,
  options,
  tight,
  onChange,
}: SwitcherProps<Value>): ReactNode {
  return (
    <div role="group" aria-label={label} className="flex max-w-full shrink-0 flex-wrap gap-0.5">
      {options.map((option) => (
        <button
          key={option.value}
          type="button"
          aria-pressed={option.value === value}
          onClick={() => onChange(option.value)}
          className={clsx(
            "h-7 rounded-md px-2.5 text-xs font-medium whitespace-nowrap text-muted hover:text-ink aria-pressed:bg-selected aria-pressed:text-ink",
            tight && "max-sm:px-1.5 max-sm:*:hidden",
            option.className,
          )}
        >
          {option.label}
          {option.count !== undefined && (
            <span className="font-normal text-muted tabular-nums"> {option.count.toLocaleString("en")}</span>
          )}
        </button>
      ))}
    </div>
  );
}
