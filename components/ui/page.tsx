import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import Link from "next/link";
import { useEffect, type ReactNode } from "react";

interface PageHeaderProps {
  parent?: { href: string; label: string };
  title: string;
  badges?: ReactNode;
  children?: ReactNode;
}

export function PageHeader({ parent, title, badges, children }: PageHeaderProps): ReactNode {
  useEffect(() => void (document.title = `${title} · Docket`), [title]);
  return (
    <header className="flex h-11 shrink-0 items-center gap-2 border-b pr-3 pl-4">
      {parent && (
        <Link
          href={parent.href}
          prefetch={false}
          className="flex shrink-0 items-center gap-1.5 text-muted hover:text-ink max-sm:hidden"
        >
          {parent.label}
          <ChevronRight className="size-3.5" />
        </Link>
      )}
      <h1 className="truncate font-medium" title={title}>
        {title}
      </h1>
      {badges}
      <div className="ml-auto flex shrink-0 items-center gap-1.5 pl-2">{children}</div>
    </header>
  );
}

export function Toolbar({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="flex min-h-10 shrink-0 flex-wrap items-center gap-x-2 gap-y-1.5 border-b px-3 py-1.5">
      {children}
    </div>
  );
}

interface SectionProps {
  title: string;
  aside?: ReactNode;
  className?: string;
  children: ReactNode;
}

export function Section({ title, aside, className, children }: SectionProps): ReactNode {
  return (
    <div className={clsx("flex flex-col gap-2", className)}>
      <div className="flex min-h-5 items-center justify-between gap-2">
        <h3 className="text-xs font-medium wrap-anywhere text-muted">{title}</h3>
        {aside}
      </div>
      {children}
    </div>
  );
}

/** Names and values. A row whose value is null, undefined or false is left out. */
export function Properties({ rows }: { rows: Record<string, ReactNode> }): ReactNode {
  return (
    <dl className="grid grid-cols-[7.25rem_minmax(0,1fr)] items-baseline gap-x-3 gap-y-1.5">
      {Object.entries(rows)
        .filter(([, value]) => value || value === 0)
        .map(([name, value]) => (
          <div key={name} className="contents">
            <dt className="wrap-anywhere text-muted">{name}</dt>
            <dd className="wrap-anywhere tabular-nums">{value}</dd>
          </div>
        ))}
    </dl>
  );
}

/** An area that scrolls, which the keyboard can reach. */
export function Scroll({
  label,
  className,
  children,
}: {
  label: string;
  className?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <section
      aria-label={label}
      tabIndex={0}
      className={clsx("relative min-h-0 min-w-0 flex-1 overflow-y-auto", className)}
    >
      {children}
    </section>
  );
}
