import clsx from "clsx";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";

interface Column {
  key: string;
  href: string;
  /** From the bottom up. A share of 1 is the full height. */
  bars: { share: number; fill: string | undefined }[];
}

interface BarChartProps {
  name: string;
  heading: string;
  /** What the full height stands for. */
  scale: string | false;
  figure: string;
  caveat?: string | false | undefined;
  /** What a column is. */
  by: string;
  columns: Column[];
  ends: [string, string];
  onPoint(key: string | null): void;
}

/** A card with one figure above its bars. The page gives the keyboard the same figures in a table or list. */
export function BarChart(props: BarChartProps): ReactNode {
  const { name, heading, scale, figure, caveat, by, columns, ends, onPoint } = props;
  const router = useRouter();
  return (
    <section aria-label={name} className="flex min-w-0 flex-col rounded-lg border p-4">
      <div className="flex items-baseline justify-between gap-2 text-xs text-muted">
        <h3 className="font-medium">{heading}</h3>
        {scale && <span className="tabular-nums">{scale}</span>}
      </div>
      <p className="mt-1 mb-3 flex flex-wrap items-baseline gap-x-2">
        <span className="text-xl font-medium tabular-nums">{figure}</span>
        {caveat && <span className="text-xs text-muted">{caveat}</span>}
      </p>
      <div
        role="img"
        aria-label={`${name} by ${by}`}
        className="mt-auto flex h-24 border-b border-edge"
        onPointerLeave={() => onPoint(null)}
      >
        {columns.map(({ key, href, bars }) => (
          <div
            key={key}
            onPointerEnter={() => onPoint(key)}
            onClick={() => router.push(href)}
            className={clsx(
              "flex min-w-0 flex-1 cursor-pointer flex-col-reverse items-center hover:bg-subtle",
              columns.length > 31 ? "px-[0.5px]" : "px-px sm:px-0.5",
            )}
          >
            {bars.map(({ share, fill }, index) => (
              <div
                key={index}
                className={clsx("min-h-px w-full max-w-16 last:rounded-t-xs", fill)}
                style={{ height: `${100 * share}%` }}
              />
            ))}
          </div>
        ))}
      </div>
      <div aria-hidden className="mt-1 flex justify-between text-center text-[11px] text-muted">
        {ends.slice(0, columns.length).map((end, index) => (
          <span key={index} style={{ minWidth: `${100 / columns.length}%` }}>
            {end}
          </span>
        ))}
      </div>
    </section>
  );
}
