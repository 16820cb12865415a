import { useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { ListFilter } from "lucide-react";
import {
  parseAsBoolean,
  parseAsInteger,
  parseAsString,
  parseAsStringLiteral,
  useQueryStates,
  type SetValues,
  type Values,
} from "nuqs";
import { useState, type ReactNode } from "react";

import type { SessionFilterInput } from "@/lib/contracts/sessions";
import { api } from "../api/client";
import { Badge } from "../ui/badge";
import { Button } from "../ui/button";
import { controlClass, FilterInput, Select } from "../ui/fields";
import { Toolbar } from "../ui/page";
import { sourceNames } from "./session-links";

const STATUSES = {
  running: "Running",
  waiting: "Waiting for an answer",
  needs_runner: "No runner",
  idle: "Idle",
  terminated: "Ended",
  archived: "Any, with archived",
};

const text = parseAsString.withDefault("");
const parsers = {
  q: text,
  source: text,
  status: parseAsStringLiteral(Object.keys(STATUSES) as (keyof typeof STATUSES)[]),
  failed: parseAsBoolean,
  title: text,
  agent: text,
  version: parseAsInteger,
  parent: text,
  from: text,
  to: text,
};

export interface SessionFilter {
  values: Values<typeof parsers>;
  set: SetValues<typeof parsers>;
  isActive: boolean;
  /** Every filter but the words to search for. */
  input: SessionFilterInput;
}

/** Midnight in the reader's zone, in which the list shows its times. */
function midnight(date: string, daysLater = 0): string | undefined {
  const time = new Date(`${date}T00:00`);
  time.setDate(time.getDate() + daysLater);
  return /^\d{4}-/.test(date) && time.getTime() > 0 ? time.toISOString() : undefined;
}

export function useSessionFilter(): SessionFilter {
  const [values, set] = useQueryStates(parsers);
  const input = {
    title: values.title.trim() || undefined,
    agent_id: values.agent || undefined,
    agent_version: values.version ?? undefined,
    subagent_of: values.parent || undefined,
    format: values.source || undefined,
    failed: values.failed ?? undefined,
    statuses:
      values.status && values.status !== "archived" && values.status !== "needs_runner" ? [values.status] : undefined,
    needs_runner: values.status === "needs_runner" || undefined,
    include_archived: values.status === "archived" || undefined,
    "created_at[gte]": midnight(values.from),
    "created_at[lt]": midnight(values.to, 1),
  };
  return { values, set, input, isActive: Object.values(input).some((value) => value !== undefined) };
}

export function SessionFilters({ filter: { values, set, isActive } }: { filter: SessionFilter }): ReactNode {
  const agents = useQuery(api.agents.summaries.queryOptions({ limit: 500 })).data?.data ?? [];
  const latest = agents.find(({ id }) => id === values.agent)?.version ?? 0;
  const [isOpen, setOpen] = useState(false);
  return (
    <Toolbar>
      <FilterInput label="Search all sessions" value={values.q} onChange={(q) => void set({ q })} />
      <Button
        icon={ListFilter}
        aria-pressed={isOpen || isActive}
        onClick={() => setOpen(!isOpen)}
        className="sm:hidden"
      >
        Filters
      </Button>
      <div className={clsx("contents", !isOpen && "max-sm:hidden")}>
        <Select
          label="Agent"
          value={values.agent}
          onChange={(event) => void set({ agent: event.target.value, version: null })}
          className="max-w-40"
        >
          <option value="">Any agent</option>
          {agents.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </Select>
        {values.agent && (
          <Select
            label="Version"
            value={values.version ?? ""}
            onChange={({ target }) => void set({ version: Number(target.value) || null })}
          >
            <option value="">Any version</option>
            {Array.from({ length: latest }, (_, n) => (
              <option key={n} value={latest - n}>
                v{latest - n}
              </option>
            ))}
          </Select>
        )}
        <Select label="Source" value={values.source} onChange={({ target }) => void set({ source: target.value })}>
          <option value="">Any source</option>
          {Object.entries(sourceNames).map(([format, name]) => (
            <option key={format} value={format}>
              {name}
            </option>
          ))}
        </Select>
        <Select
          label="Status"
          value={values.status ?? ""}
          onChange={({ target }) => void set({ status: (target.value || null) as typeof values.status })}
          className="w-26"
        >
          <option value="">Any status</option>
          {Object.entries(STATUSES).map(([status, name]) => (
            <option key={status} value={status}>
              {name}
            </option>
          ))}
        </Select>
        <Select
          label="Failures"
          value={String(values.failed ?? "")}
          onChange={({ target }) => void set({ failed: target.value ? target.value === "true" : null })}
        >
          <option value="">Failed or not</option>
          <option value="true">With failures</option>
          <option value="false">No failures</option>
        </Select>
        {values.title && <Badge tone="accent">Title holds “{values.title}”</Badge>}
        {values.parent && <Badge tone="accent">Subagents of one session</Badge>}
        {(["from", "to"] as const).map((end) => (
          <label key={end} className="flex items-center gap-1.5 text-xs text-muted capitalize">
            {end}
            <input
              type="date"
              max="9998-12-31"
              value={values[end]}
              onChange={(event) => void set({ [end]: event.target.value })}
              className={clsx(controlClass, "h-7 px-1.5!", values[end] && "text-ink")}
            />
          </label>
        ))}
        {isActive && (
          <Button look="ghost" onClick={() => void set(null)}>
            Clear
          </Button>
        )}
      </div>
    </Toolbar>
  );
}
