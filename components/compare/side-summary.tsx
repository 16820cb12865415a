import Link from "next/link";
import type { ReactNode } from "react";
import type { Session } from "@/lib/contracts/sessions";
import { RunBadges } from "../run/badges";
import { titleOf } from "../sessions/session-links";
import { Badge } from "../ui/badge";
import { Time } from "../ui/time";
import type { Figure } from "./side-figures";

interface SideSummaryProps {
  letter: string;
  session: Session;
  figures: Figure[];
  /** The other side's, if the differences from them are to be shown. */
  baseline?: Figure[];
  changeHref: string;
}

export function SideSummary({ letter, session, figures, baseline, changeHref }: SideSummaryProps): ReactNode {
  const { id, agent, created_at } = session;
  return (
    <div className="@container flex min-w-0 flex-col gap-2 px-4 py-3">
      <div className="flex items-center gap-2">
        <Badge tone="accent">{letter}</Badge>
        <h2 className="min-w-24 truncate font-medium @max-sm:min-w-0">
          <Link href={`/sessions/${id}`} className="hover:underline">
            {titleOf(session)}
          </Link>
        </h2>
        <span className="contents @max-sm:hidden">
          <RunBadges session={session} />
        </span>
        {agent && (
          <span className="flex min-w-0 shrink-[4] gap-1 text-xs text-muted @max-md:hidden">
            <span className="truncate">{agent.name}</span>v{agent.version}
          </span>
        )}
        <Time at={created_at} className="ml-auto text-xs text-muted @max-lg:hidden" />
        <Link
          href={changeHref}
          aria-label={`Change session ${letter}`}
          className="link shrink-0 text-xs @max-lg:ml-auto"
        >
          Change
        </Link>
      </div>
      <dl className="grid gap-x-3 text-xs tabular-nums @md:grid-cols-3 @md:gap-y-2">
        {figures.map(({ name, value, format, isComparable }, index) => {
          const before = isComparable && baseline ? baseline[index]!.value : null;
          const change = value === null || before === null ? 0 : value - before;
          // Only fewer failures are known to be better.
          const tone = name !== "Failures" ? "text-muted" : change > 0 ? "text-bad" : "text-good";
          return (
            <div key={name} className="flex justify-between gap-x-1 whitespace-nowrap @md:justify-start @md:gap-x-2">
              <dt className="truncate text-muted">{name}</dt>
              <dd>
                {value === null ? "Unknown" : format(value)}
                {change !== 0 && (
                  <span className={tone}>
                    {" "}
                    ({change > 0 ? "+" : "−"}
                    {format(Math.abs(change))})
                  </span>
                )}
              </dd>
            </div>
          );
        })}
      </dl>
      {session.run?.fork_of && <p className="text-xs text-muted">Its tokens, cost and time count from the fork on.</p>}
    </div>
  );
}
