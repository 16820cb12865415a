import { z } from "zod";
import { SPEC_ID } from "../harness-ids";
import type { Choice } from "../receipts/control";
import { contract, counter, eventStream, id, label, paging, position, text, timestamp } from "./contract";
import { limits } from "../limits";

export const specId = z.string().regex(new RegExp(`^${SPEC_ID}$`), "must be kebab-case, of at most 64 characters");
export const specVersion = label(64);
export const leaseSeconds = z.int().min(1).max(300).default(15);
const streamName = z
  .string()
  .regex(/^[\w.:@-]+(\/[\w.:@-]+)*$/, "must be letters, digits, `_`, `.`, `:`, `@` and `-`, with `/` between parts")
  .max(500);
const runId = z.string().regex(/^[\w.:-]{1,100}$/, "must be up to 100 letters, digits, `_`, `.`, `:` or `-`");
const jsonObject = z.record(z.string(), z.unknown());

const request = z.object({
  invocation_id: z.string(),
  action_id: z.string(),
  seq: counter,
  question: z.string().nullable(),
  choices: z.array(z.custom<Choice>()),
  receipt_types: z.array(z.string()).describe("The types that an answer may have in place of a choice."),
});
export type HumanRequest = z.output<typeof request>;

const pendingCall = z.object({
  id,
  name: z.string(),
  server: z.string().nullable(),
  input: z.unknown(),
  needs: z.enum(["confirmation", "result"]),
});
export type PendingCall = z.output<typeof pendingCall>;

const run = z.object({
  session_id: id,
  run_id: z.string(),
  stream: z.string(),
  harness: z.string().describe("`model`, or the id of a spec."),
  version: z.string().nullable().describe("The spec's version, once the run has started."),
  count: position,
  state: z.enum(["running", "needs_runner", "waiting", "paused", "completed", "blocked", "failed"]),
  explanation: z.string().describe("In a sentence: what it is doing, or why it stopped."),
  answer: z.string().nullable().describe("The start of the answer of an agent in code that has met its goal."),
  requests: z.array(request),
  calls: z.array(pendingCall),
  is_draft: z.boolean().describe("It runs on changes that no version of its agent holds."),
  fork: z
    .object({ session_id: id, at: position, left_recording_at: counter.nullable() })
    .nullable()
    .describe("Its parent, how many receipts it inherits, and the first call that the recording could not answer."),
  forks: z.array(z.object({ session_id: id, at: position, created_at: timestamp })),
});
export type Run = z.output<typeof run>;

const step = z.object({
  name: z.string().describe("An action's id, or the type of a receipt that belongs to none."),
  kind: z.string().nullable().describe("The action's kind. Null for a lone receipt."),
  state: z.enum(["open", "waiting", "completed", "failed", "superseded"]).nullable(),
  summary: z.string(),
  ts: z.number(),
  duration_ms: z.number().nullable(),
  receipts: z.array(z.object({ seq: counter, type: z.string() })),
});
export type Step = z.output<typeof step>;

const lease = z.object({ id, lease: id });
export type Lease = z.output<typeof lease>;
export { lease };

export const runContracts = {
  open: contract({
    name: "runs.open",
    summary: "Start or resume a run of a spec, and lease it to the caller",
    access: "sessions:write",
    route: "POST /v1/runs",
    input: z.strictObject({
      spec: specId,
      version: specVersion,
      run: runId.describe("The run id, which the caller chooses."),
      stream: streamName,
      seed: z
        .strictObject({
          type: z.enum(["task.requested", "prompt.received"]),
          prompt: text(limits.instructionCharacters),
        })
        .optional(),
      resume: z.boolean().default(false).describe("Refuse to start a run that does not exist."),
      lease_seconds: leaseSeconds,
    }),
    output: z.object({
      session_id: id,
      run_id: z.string(),
      stream: z.string(),
      is_fork: z.boolean(),
      task: lease.nullable().describe("Null while another worker holds the run."),
    }),
  }),
  resolve: contract({
    name: "runs.resolve",
    summary: "Find a session by its stream's name, its run id or its own id",
    access: "sessions:read",
    route: "GET /v1/runs/resolve",
    input: z.strictObject({ target: label(500) }),
    output: z.object({ session_id: id, stream: z.string(), count: position }),
  }),
  get: contract({
    name: "runs.get",
    summary: "Say what a run is doing, why it stopped and what it waits for",
    access: "sessions:read",
    route: "GET /v1/sessions/{id}/run",
    input: z.strictObject({ id }),
    output: run,
  }),
  steps: contract({
    name: "runs.steps",
    summary: "Read a run's receipts grouped by action",
    access: "sessions:read",
    route: "GET /v1/sessions/{id}/steps",
    input: z.strictObject({ id, page: paging.page }),
    output: z.object({ data: z.array(step), next_page: z.string().nullable() }),
  }),
  follow: contract({
    name: "runs.follow",
    summary: "Follow a session's receipts, and the text of a reply as it is written",
    access: "sessions:read",
    route: "GET /v1/sessions/{id}/follow",
    input: z.strictObject({
      id,
      after: position.optional().describe("Replay from here. `Last-Event-ID` does the same."),
    }),
    output: eventStream,
  }),
  answer: contract({
    name: "runs.answer",
    summary: "Answer what a run asks of a person, with one of its choices or with a receipt",
    access: "sessions:write",
    route: "POST /v1/sessions/{id}/answer",
    input: z.strictObject({
      id,
      invocation_id: id,
      choice: z.string().max(500).optional().describe("A choice's label."),
      text: text(limits.instructionCharacters).optional().describe("For the choice's `textField`."),
      type: z.string().max(100).optional(),
      body: jsonObject.optional(),
    }),
    output: z.object({ seq: counter }),
  }),
  fork: contract({
    name: "runs.fork",
    summary: "Make a run that inherits the first receipts of another",
    access: "sessions:write",
    route: "POST /v1/sessions/{id}/fork",
    input: z.strictObject({
      id,
      at: position.describe("How many receipts it inherits."),
      name: streamName.optional(),
      agent_version: counter.optional().describe("Go on with another version of the session's agent."),
      start: z.boolean().default(false).describe("Continue it at once."),
    }),
    output: z.object({ session_id: id, run_id: z.string(), stream: z.string(), at: position, branch: z.string() }),
  }),
  resume: contract({
    name: "runs.resume",
    summary: "Continue a fork, or look again at a run that is blocked",
    access: "sessions:write",
    route: "POST /v1/sessions/{id}/continue",
    input: z.strictObject({ id }),
    output: z.object({ id }),
  }),
};
