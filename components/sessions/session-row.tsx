import { CornerDownRight, Sparkles } from "lucide-react";
import type { ReactNode } from "react";
import type { Session } from "@/lib/contracts/sessions";
import { formatCompact, formatCost, formatCount, formatDuration } from "@/lib/format";
import { RunBadges } from "../run/badges";
import { RowState } from "../run/state-badge";
import { Badge } from "../ui/badge";
import { Time } from "../ui/time";
import { FailureCount, titleOf } from "./session-links";

export function SessionRow({ session, isNested = false }: { session: Session; isNested?: boolean }): ReactNode {
  const { totals, agent, source } = session;
  const tokens =
    totals.input_tokens === null && totals.output_tokens === null
      ? null
      : (totals.input_tokens ?? 0) + (totals.output_tokens ?? 0);
  return (
    <div className="flex min-h-11 gap-x-4 max-sm:flex-col max-sm:py-2 sm:items-center">
      <div className="flex min-w-0 flex-1 items-center gap-x-2 max-sm:flex-wrap">
        {isNested && <CornerDownRight role="img" aria-label="Subagent" className="text-muted" />}
        <span className="truncate font-medium">{titleOf(session)}</span>
        {source.parent_id && !isNested && <Badge>Subagent</Badge>}
        <RowState session={session} />
        <RunBadges session={session} />
        <FailureCount session={session} />
        {session.suggestion.skill_worthy && (
          <Badge tone="accent" icon={Sparkles} className="max-lg:hidden">
            Skill-worthy
          </Badge>
        )}
      </div>
      <div className="flex shrink-0 items-center gap-4 text-xs whitespace-nowrap text-muted tabular-nums sm:text-right">
        {agent && (
          <span className="flex gap-1 max-xl:hidden">
            <span className="max-w-36 truncate">{agent.name}</span>v{agent.version}
          </span>
        )}
        <span className="sm:w-20">{formatCount(totals.tool_calls, "call")}</span>
        <span className="w-20 max-lg:hidden">{tokens !== null && `${formatCompact(tokens)} tokens`}</span>
        <span className="w-14 max-xl:hidden">{totals.cost_usd !== null && formatCost(totals.cost_usd)}</span>
        <span className="w-14 max-lg:hidden">
          {formatDuration(Date.parse(session.updated_at) - Date.parse(session.created_at))}
        </span>
        <Time at={session.created_at} className="max-sm:order-first sm:min-w-40" />
      </div>
    </div>
  );
}
