import { runContracts, type Run } from "@/lib/contracts/runs";
import { formatCount } from "@/lib/format";
import { oneLine } from "@/lib/text/characters";
import { read } from "../access/operation";
import type { Db } from "../platform/database/database";
import type { Session } from "../platform/database/generated/client";
import { readOfTypes } from "../receipts/read";
import { readStream } from "../receipts/streams";
import { STOP_TYPES } from "./leased-run";
import { pendingCalls } from "./model/pending-calls";
import { ANSWER_PREFIX, openRequests } from "./requests";
import { bodyOfReceipt, ERASED, findRun, lastOfTypes, MODEL, readAfter, runTaskId, type FoundRun } from "./run-stream";
import { missingRunner } from "./runners/call-runner";

type Standing = Pick<Run, "state" | "explanation">;

const sentence = (text: string): string => `${text[0]!.toUpperCase()}${text.slice(1)}${/[.?!]$/.test(text) ? "" : "."}`;

const ENDINGS: Record<string, string> = {
  end_turn: "The agent has finished its turn.",
  budget_reached: "The turn was stopped at a limit. Send a message to go on.",
  retries_exhausted: "The turn ended in an error. Send a message to try again.",
  refusal: "The model refused to answer.",
};

async function whileQueued(db: Db, session: Session, run: FoundRun, count: number): Promise<Standing> {
  const task = await db.task.findUnique({ where: { id: runTaskId(session.id) } });
  const isHeld = run.harness === MODEL || !task || (task.expiresAt !== null && task.expiresAt > new Date());
  const missing = isHeld ? undefined : await missingRunner(db, session.workspaceId, task.offer);
  if (!missing) return { state: "running", explanation: "The run is under way." };
  // Nothing else would show that an answer has arrived.
  const [last] = await readAfter(db, run.streamId, count - 1);
  const received = last?.key.startsWith(ANSWER_PREFIX) ? "The answer is recorded. " : "";
  return { state: "needs_runner", explanation: received + sentence(missing) };
}

async function standingOf(db: Db, session: Session, run: FoundRun, count: number): Promise<Standing> {
  if (session.status === "running") return whileQueued(db, session, run, count);
  const stop = await lastOfTypes(db, run.streamId, STOP_TYPES);
  if (session.archivedAt)
    return { state: "completed", explanation: "The session is archived, and takes no more input." };
  if (session.erased > 0) {
    const last = await lastOfTypes(db, run.streamId, [...STOP_TYPES, "session.status_terminated"]);
    return { state: last?.type === "run.completed" ? "completed" : "failed", explanation: ERASED };
  }
  if (session.status === "terminated" && stop?.type !== "run.completed" && stop?.type !== "run.failed")
    return { state: "failed", explanation: "The run was stopped before it finished." };
  if (session.forkAt !== null && (stop?.seq ?? 0) <= session.forkAt)
    return {
      state: "paused",
      explanation: `This fork inherits ${formatCount(session.forkAt, "receipt")}, and has not been continued.`,
    };
  if (!stop) return { state: "completed", explanation: "The session is ready for its first message." };

  const { reason = "", error = "" } = bodyOfReceipt<{ reason?: string; error?: string }>(stop) ?? {};
  if (stop.type === "run.failed")
    return { state: "failed", explanation: sentence(oneLine(`The run failed. ${error}`, 600)) };
  if (stop.type === "run.blocked") {
    if (reason.startsWith("waiting for a runner")) return { state: "needs_runner", explanation: sentence(reason) };
    if (session.status !== "waiting")
      return { state: "blocked", explanation: sentence(`The run stopped short of its goal: ${reason}`) };
    return {
      state: "waiting",
      explanation:
        run.harness === MODEL
          ? "The agent is waiting for an answer to a tool call."
          : sentence(`The run is ${reason.replace("a correlated response to human action", "a person to answer")}`),
    };
  }
  if (run.harness !== MODEL) return { state: "completed", explanation: "The run stopped because its goal was met." };
  const idle = bodyOfReceipt<{ stop_reason: { type: string } }>(
    await lastOfTypes(db, run.streamId, ["session.status_idle"]),
  );
  return { state: "completed", explanation: ENDINGS[idle?.stop_reason.type ?? "end_turn"] ?? ENDINGS.end_turn! };
}

/** How far back from a run's end its answer is looked for. */
const ANSWER_WITHIN = 500;

async function answerOf(db: Db, streamId: number, count: number): Promise<string | null> {
  // A later task may have met the goal without an answer of its own.
  const types = ["task.completed", "task.requested", "prompt.received"];
  const [last] = await readOfTypes(db, streamId, { types, from: count - ANSWER_WITHIN, order: "desc", limit: 1 });
  const output = last?.type === "task.completed" && bodyOfReceipt<{ output?: unknown }>(last)?.output;
  return (typeof output === "string" && oneLine(output, 300)) || null;
}

export const getRun = read(runContracts.get, async (context, { id }) => {
  const { db } = context;
  const run = await findRun(context, id);
  const { streamId } = run;
  const session = await db.session.findUniqueOrThrow({ where: { id } });
  const { head } = await readStream(db, streamId);
  const standing = await standingOf(db, session, run, head.count);
  const takesAnswers = standing.state !== "paused" && session.status !== "terminated" && !session.isTrial;
  const forkAt = session.forkAt ?? 0;
  const [left] = run.parentId
    ? await readOfTypes(db, streamId, { types: ["replay.diverged"], from: forkAt + 1, limit: 1 })
    : [];
  const forks = await db.session.findMany({
    where: { run: { parentId: id } },
    orderBy: { storedAt: "desc" },
    take: 20,
  });
  return {
    session_id: id,
    run_id: run.runId,
    stream: head.stream,
    count: head.count,
    harness: run.harness,
    version: run.version,
    ...standing,
    answer: standing.state === "completed" && run.harness !== MODEL ? await answerOf(db, streamId, head.count) : null,
    requests:
      takesAnswers && run.harness !== MODEL ? (await openRequests(db, streamId)).filter(({ seq }) => seq > forkAt) : [],
    calls: takesAnswers && run.harness === MODEL ? await pendingCalls(db, streamId) : [],
    is_draft: run.isDraft,
    fork: run.parentId ? { session_id: run.parentId, at: forkAt, left_recording_at: left?.seq ?? null } : null,
    forks: forks.map((fork) => ({ session_id: fork.id, at: fork.forkAt!, created_at: fork.storedAt.toISOString() })),
  };
});
