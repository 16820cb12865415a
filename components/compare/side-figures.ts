import type { Session } from "@/lib/contracts/sessions";
import { formatCompact, formatCost, formatDuration, formatNumber } from "@/lib/format";
import type { Side } from "./pair-events";

export interface Figure {
  name: string;
  value: number | null;
  format(value: number): string;
  /** It covers the same stretch as the other side's, so that their difference means something. */
  isComparable: boolean;
}

/** A fork's totals leave out what it inherits. So when either side is one, `steps` are counted instead. */
export function figuresOf({ failed_events, totals, created_at, updated_at }: Session, steps?: Side): Figure[] {
  const looks = steps?.looks.slice(steps.from);
  const counts = {
    Failures: looks?.filter(({ failed }) => failed).length ?? failed_events,
    "Tool calls": looks?.filter(({ kind, name }) => kind === "tool" && name !== null).length ?? totals.tool_calls,
  };
  const spent = [
    { name: "Input tokens", value: totals.input_tokens, format: formatCompact },
    { name: "Output tokens", value: totals.output_tokens, format: formatCompact },
    { name: "Cost", value: totals.cost_usd, format: formatCost },
    { name: "Lasted", value: Date.parse(updated_at) - Date.parse(created_at), format: formatDuration },
  ];
  return [
    ...Object.entries(counts).map(([name, value]) => ({ name, value, format: formatNumber, isComparable: true })),
    ...spent.map((figure) => ({ ...figure, isComparable: !steps })),
  ];
}
