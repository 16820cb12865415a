import { Box } from "lucide-react";
import { parseAsBoolean, parseAsString, useQueryStates, type Values } from "nuqs";
import { useMemo, type ReactNode } from "react";
import { formatCount, formatNumber } from "@/lib/format";
import { Button } from "../ui/button";
import { FilterInput, Select } from "../ui/fields";
import { Toolbar } from "../ui/page";
import { kindLabels } from "./event-kinds";
import type { Look } from "./use-outline";

const text = parseAsString.withDefault("");
const parsers = { q: text, kind: text, tool: text, spans: parseAsBoolean.withDefault(false) };

export interface EventFilter extends Values<typeof parsers> {
  set(values: Partial<Values<typeof parsers>> | null): void;
  isActive: boolean;
  passes(look: Look): boolean;
}

export const isPlumbing = ({ kind, failed }: Look): boolean => kind === "span" && !failed;

export function useEventFilter(looks: Look[] | undefined): EventFilter {
  const [values, set] = useQueryStates(parsers);
  const { kind, tool } = values;
  // A trace with no model or tool in it has nothing else to show.
  const spans = values.spans || Boolean(looks?.length && looks.every(isPlumbing));
  const passes = useMemo(
    () => (look: Look) => {
      if (tool && (look.kind !== "tool" || look.name !== tool)) return false;
      return kind === "failed" ? look.failed : kind ? look.kind === kind : spans || !isPlumbing(look);
    },
    [kind, tool, spans],
  );
  return { ...values, spans, passes, isActive: Boolean(kind || tool), set: (next) => void set(next) };
}

function tally(looks: Look[]): { kinds: Map<string, number>; tools: Map<string, number>; folded: number } {
  const counts = { kinds: new Map<string, number>(), tools: new Map<string, number>(), folded: 0 };
  const add = (to: Map<string, number>, name: string): unknown => to.set(name, (to.get(name) ?? 0) + 1);
  for (const look of looks) {
    add(counts.kinds, look.kind);
    if (look.failed) add(counts.kinds, "failed");
    if (look.kind === "tool" && look.name) add(counts.tools, look.name);
    if (isPlumbing(look)) counts.folded++;
  }
  return counts;
}

interface EventFiltersProps {
  filter: EventFilter;
  looks: Look[] | undefined;
  onNarrow(): void;
}

export function EventFilters({ filter, looks, onNarrow }: EventFiltersProps): ReactNode {
  const { kinds, tools, folded } = useMemo(() => tally(looks ?? []), [looks]);
  const narrow: EventFilter["set"] = (values) => {
    filter.set(values);
    onNarrow();
  };
  const option = (value: string, label: string, count = 0): ReactNode => (
    <option key={value} value={value}>
      {label} ({formatNumber(count)})
    </option>
  );
  return (
    <Toolbar>
      <FilterInput label="Search this session" value={filter.q} onChange={(q) => filter.set({ q })} />
      {!filter.q.trim() && (
        <>
          <Select
            label="Kind"
            value={filter.kind}
            onChange={({ target }) => narrow({ kind: target.value, tool: "" })}
            className="w-23 sm:w-30"
          >
            <option value="">Any kind</option>
            {Object.entries({ failed: "Failures", ...kindLabels })
              .filter(([kind]) => kinds.has(kind) || kind === filter.kind)
              .map(([kind, label]) => option(kind, label, kinds.get(kind)))}
          </Select>
          <Select
            label="Tool"
            value={filter.tool}
            onChange={({ target }) => narrow({ tool: target.value, kind: filter.kind === "failed" ? "failed" : "" })}
            className="w-23 sm:w-30"
          >
            <option value="">Any tool</option>
            {[...new Set([...tools.keys(), filter.tool])]
              .filter(Boolean)
              .sort()
              .map((name) => option(name, name, tools.get(name)))}
          </Select>
          {filter.isActive && (
            <Button look="ghost" onClick={() => filter.set(null)}>
              Clear
            </Button>
          )}
          {!filter.isActive && folded > 0 && folded < looks!.length && (
            <Button
              look="ghost"
              icon={Box}
              hint="Spans that are neither messages nor calls"
              onClick={() => filter.set({ spans: !filter.spans })}
            >
              {filter.spans ? "Fold" : "Show"} {formatCount(folded, "other span")}
            </Button>
          )}
        </>
      )}
    </Toolbar>
  );
}
