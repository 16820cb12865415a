import type { ReactNode } from "react";
import type { Run } from "@/lib/contracts/runs";
import type { Session } from "@/lib/contracts/sessions";
import { Badge, type Tone } from "../ui/badge";
import { useRun } from "./use-run";

const STATES: Record<Run["state"], [string, Tone]> = {
  running: ["Running", "accent"],
  needs_runner: ["No runner", "warn"],
  waiting: ["Waiting", "warn"],
  paused: ["Paused", "neutral"],
  completed: ["Idle", "neutral"],
  blocked: ["Blocked", "warn"],
  failed: ["Failed", "bad"],
};

export function StateBadge({ session, run: { state, harness, version } }: { session: Session; run: Run }): ReactNode {
  // A conversation is never done, and neither is a run that has not begun.
  const isDone = state === "completed" && harness !== "model" && version !== null;
  const [label, tone]: [string, Tone] = session.archived_at
    ? ["Ended", "neutral"]
    : isDone
      ? ["Done", "good"]
      : STATES[state];
  return <Badge tone={tone}>{label}</Badge>;
}

/** A session's status does not tell these from a run that is at work or has ended. */
const STALLED: Run["state"][] = ["needs_runner", "paused", "blocked"];

/** For a row of a list. Only the few sessions that may have stalled cost a request. */
export function RowState({ session }: { session: Session }): ReactNode {
  const { id, run, status, waiting } = session;
  const mayStall = run !== null && (run.harness !== "model" || run.fork_of !== null);
  const standing = useRun(mayStall && status !== "terminated" && !waiting ? id : undefined).data;
  if (standing && STALLED.includes(standing.state)) return <StateBadge session={session} run={standing} />;
  if (status === "running") return <Badge tone="accent">Running</Badge>;
  return waiting && <Badge tone="warn">Waiting</Badge>;
}
