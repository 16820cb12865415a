import { z } from "zod";
import { contract, counter, id, label, pageOf, position, timestamp, upload } from "./contract";
import { lease, leaseSeconds, specId, specVersion } from "./runs";

export const offerName = z.string().regex(/^[\w-]{1,64}$/, "must be 1 to 64 letters, digits, `_` or `-`");

const runnerName = offerName.describe("An id that the runner makes up when it starts.");

const offers = z.strictObject({
  agents: z
    .array(
      z.strictObject({
        id: specId,
        version: specVersion,
        seed: z.enum(["task.requested", "prompt.received"]).nullable(),
      }),
    )
    .max(200)
    .default([]),
  groups: z.array(offerName).max(20).default([]),
  connections: z.array(offerName).max(100).default([]).describe("The stdio Connections that its own file defines."),
});
export type Offers = z.output<typeof offers>;

const runner = z.object({ id, name: z.string(), offers, alive: z.boolean(), busy: z.int(), seen_at: timestamp });

export const runnerKinds = ["run", "action", "mcp"] as const;
export type RunnerKind = (typeof runnerKinds)[number];

const task = lease.extend({ kind: z.enum(runnerKinds), session_id: id.nullable(), payload: z.unknown() });
export type RunnerTask = z.output<typeof task>;

const stored = z.object({ seq: counter, ts: z.number(), type: z.string(), key: z.string(), hash: z.string() });
const entry = z.strictObject({
  type: z.string().max(100),
  key: z.string().regex(/^[\w.:-]{1,200}$/),
  body: z.string().describe("JSON text."),
});

const transcriptSummary = z.object({
  format: z.string(),
  has_answer: z.boolean(),
  skills_loaded: z.array(z.string()).nullable().describe("Null if the transcript cannot tell."),
  fault: z.string().nullable().describe("Why it cannot be graded, though what could be read is stored."),
});
export type TranscriptSummary = z.output<typeof transcriptSummary>;

/** The body of `command.finished`: what a command target reports beside the transcript. */
export interface CommandResult extends Pick<TranscriptSummary, "skills_loaded"> {
  commit: string;
  /** Null if the command did not exit by itself. */
  exit_code: number | null;
  duration_ms: number;
  stderr: string;
  /** The transcript's format. Null for plain text, which shows no calls. */
  transcript: string | null;
  diff: string;
  diff_truncated: boolean;
  check: { passed: boolean; exit_code: number; output: string } | null;
  /** Why the trial is an error. */
  error: string | null;
}

export const runnerContracts = {
  list: contract({
    name: "runners.list",
    summary: "List the runners seen in the last day, and what each offers",
    access: "sessions:read",
    route: "GET /v1/runners",
    input: z.strictObject({}),
    output: pageOf(runner),
  }),
  take: contract({
    name: "runners.take",
    summary: "Lease the next task that a runner can do, or wait until there may be one",
    access: "runs:execute",
    route: "POST /v1/runners/{runner}/take",
    input: z.strictObject({
      runner: runnerName,
      name: label(100),
      offers,
      kinds: z.array(z.enum(runnerKinds)),
      lease_seconds: leaseSeconds,
      wait_seconds: z.int().min(0).max(30).default(0),
    }),
    output: z.object({ task: task.nullable() }),
  }),
  renew: contract({
    name: "runners.renew",
    summary: "Say that a runner is alive, and extend its leases",
    access: "runs:execute",
    route: "POST /v1/runners/{runner}/renew",
    input: z.strictObject({ runner: runnerName, leases: z.array(id).max(1000), lease_seconds: leaseSeconds }),
    output: z.object({ lost: z.array(id) }),
  }),
  leave: contract({
    name: "runners.leave",
    summary: "Say that a runner has stopped, so that others take over at once",
    access: "runs:execute",
    route: "POST /v1/runners/{runner}/leave",
    input: z.strictObject({ runner: runnerName, leases: z.array(id).max(1000) }),
    output: z.object({}),
  }),
};

export const taskContracts = {
  read: contract({
    name: "tasks.read",
    summary: "Read a page of the receipts of a leased task's run",
    access: "runs:execute",
    route: "POST /v1/tasks/{id}/read",
    input: z.strictObject({ ...lease.shape, after: position }),
    output: z.object({ data: z.array(stored.extend({ body: z.string().nullable() })) }),
  }),
  append: contract({
    name: "tasks.append",
    summary: "Append to a leased run, if its head is the one expected",
    access: "runs:execute",
    route: "POST /v1/tasks/{id}/append",
    input: z.strictObject({ ...lease.shape, head: z.string().nullable(), entries: z.array(entry).min(1).max(10_000) }),
    output: z.object({ data: z.array(stored).nullable().describe("Null if the head has moved.") }),
  }),
  transcript: contract({
    name: "tasks.transcript",
    summary: "Append a command's transcript to a leased trial",
    access: "runs:execute",
    route: "POST /v1/tasks/{id}/transcript",
    input: z.strictObject({ ...lease.shape, file: upload }),
    output: transcriptSummary,
  }),
  call: contract({
    name: "tasks.perform",
    summary: "Queue a remote action of a leased run, and wait a while for its result",
    access: "runs:execute",
    route: "POST /v1/tasks/{id}/call",
    input: z.strictObject({
      ...lease.shape,
      call: z.looseObject({
        invocationId: id,
        attempt: counter,
        targetGroup: offerName.nullable(),
      }),
    }),
    output: z.object({ result: z.unknown().describe("Null while a runner is at work on it.") }),
  }),
  finish: contract({
    name: "tasks.finish",
    summary: "End a lease, with the task's result",
    access: "runs:execute",
    route: "POST /v1/tasks/{id}/finish",
    input: z.strictObject({
      ...lease.shape,
      result: z.looseObject({ count: position.optional().describe("For a run: how many receipts its loop had seen.") }),
    }),
    output: z.object({}),
  }),
};
