import { z } from "zod";
import { chainFaults, type ChainFault } from "../receipts/chain-check";
import {
  contract,
  counter,
  createdBetween,
  download,
  id,
  label,
  paging,
  position,
  text,
  timestamp,
  upload,
} from "./contract";

const tokens = z.object({
  input_tokens: z.int().nullable().describe("Includes both cache figures."),
  cache_read_tokens: z.int().nullable(),
  cache_write_tokens: z.int().nullable(),
  output_tokens: z.int().nullable(),
});
export type Tokens = z.output<typeof tokens>;

const totals = z.object({
  receipts: z.int(),
  model_calls: z.int(),
  tool_calls: z.int(),
  failed_tool_calls: z.int().describe("Includes the calls that a person refused."),
  ...tokens.shape,
  cost_usd: z
    .number()
    .nullable()
    .describe("As the source reports it, or at list prices. Null if any call has no price."),
});
export type Totals = z.output<typeof totals>;

export const suggestion = z.object({
  skill_worthy: z.boolean(),
  reasons: z.array(z.enum(["many_tool_calls", "failure_then_success"])),
  counts: z.object({ tool_calls: z.int(), failed_tool_calls: z.int(), failures_followed_by_success: z.int() }),
});
export type Suggestion = z.output<typeof suggestion>;

export const session = z.object({
  id,
  type: z.literal("session"),
  title: z.string().nullable(),
  status: z.enum(["running", "idle", "terminated"]).describe("A recorded session is always `terminated`."),
  waiting: z.boolean().describe("It is idle until a person or the client answers."),
  run: z
    .object({
      id: z.string(),
      harness: z.string(),
      fork_of: id.nullable(),
      is_draft: z.boolean(),
      is_trial: z.boolean(),
    })
    .nullable()
    .describe("Set when Docket runs it."),
  environment_id: id.nullable(),
  metadata: z.record(z.string(), z.string()),
  source: z.object({ format: z.string(), id: z.string(), parent_id: z.string().nullable() }),
  agent: z.object({ type: z.literal("agent"), id, version: counter, name: z.string() }).nullable(),
  model: z.string().nullable(),
  subagent_of: id.nullable().describe("The session that started it, once both are stored."),
  erased_receipts: z.int(),
  events: z.int().describe("The number of timeline events."),
  failed_events: z.int().describe("Failed tool calls, errors and spans that ended in an error."),
  totals,
  suggestion,
  created_at: timestamp.describe("The time of its earliest receipt. For a fork, when it was made."),
  updated_at: timestamp.describe("The time of its latest receipt."),
  stored_at: timestamp,
  archived_at: timestamp.nullable(),
});
export type Session = z.output<typeof session>;

export const timelineEvent = z.object({
  position,
  kind: z
    .enum(["user", "assistant", "thinking", "tool", "note", "compaction", "error", "model", "span"])
    .describe("`model` is a model call with no text of its own. `span` is any other span, which can be folded away."),
  name: z.string().nullable().describe("The tool, the span, or the kind of note."),
  at: timestamp,
  duration_ms: z.number().nullable().describe("How long its span or its tool call took."),
  span_key: z.string().nullable().describe("Set on the one event that stands for a span."),
  parent_span_key: z.string().nullable().describe("The span that it lies under, which may not have arrived."),
  preview: z.string(),
  clipped: z.boolean(),
  images: z.int(),
  sidechain: z.boolean(),
  failed: z.boolean(),
  refused: z.boolean().describe("A person turned this tool call down, which is not a failure."),
  seq: counter,
  part: position.describe("With `seq`, it names the event for good. Late spans and erasures move its position."),
  result: z.object({ seq: counter, preview: z.string(), duration_ms: z.number().nullable() }).nullable(),
  tokens: tokens.nullable().describe("Set on the first event of each model call."),
});
export type TimelineEvent = z.output<typeof timelineEvent>;

const outline = z.object({
  looks: z.array(timelineEvent.pick({ kind: true, name: true, failed: true, sidechain: true })),
  events: z.array(z.int()).describe("An index into `looks` for each event. Only tools and notes are named."),
  timings: z
    .array(z.tuple([z.number(), z.number().nullable(), z.number().nullable(), z.number().nullable()]))
    .describe("Each event’s start, end, span and parent span."),
});
export type Outline = z.output<typeof outline>;

const content = z.object({
  text: z.string(),
  length: z.int().describe("The length of the whole text. If it is greater, download the receipt for the rest."),
  images: z.array(z.object({ media_type: z.string(), bytes: z.int() })),
});
export type Content = z.output<typeof content>;

const eventDetail = z.object({
  event: timelineEvent,
  fields: z.array(z.object({ name: z.string(), content })).describe("A message’s text, or each argument of a call."),
  result: content.nullable(),
});
export type EventDetail = z.output<typeof eventDetail>;

const receiptRow = z.object({
  seq: counter,
  ts: z.number(),
  type: z.string(),
  hash: z.string(),
  bytes: z.int().nullable(),
});
export type ReceiptRow = z.output<typeof receiptRow>;

export const verdict = z.discriminatedUnion("ok", [
  z.object({ ok: z.literal(true), count: z.int(), head: z.string().nullable() }),
  z.object({ ok: z.literal(false), seq: z.int(), fault: z.enum(Object.keys(chainFaults) as ChainFault[]) }),
]);

const agentLink = { agent_id: id.optional(), agent_version: counter.optional() };

const importResult = z.object({
  format: z.string(),
  session_ids: z.array(id),
  added: z.int().describe("Records stored by this request."),
  already_stored: z.int(),
  skipped: z.array(z.object({ line: z.int(), reason: z.string() })).describe("The first 1,000."),
  skipped_count: z.int(),
});
export type ImportResult = z.output<typeof importResult>;

const words = text(200).trim().min(1, "cannot be empty");
const indexTrails = z.boolean().describe("True while receipts are stored that a search cannot find yet.");

const searchHit = z.object({
  session_id: id,
  session_title: z.string().nullable(),
  position,
  kind: timelineEvent.shape.kind,
  name: z.string().nullable(),
  at: timestamp,
  snippet: z.object({ before: z.string(), match: z.string(), after: z.string() }),
});
export type SearchHit = z.output<typeof searchHit>;

const sessionFilter = z.object({
  ...createdBetween,
  ...agentLink,
  title: label(200).optional().describe("Text that the title holds, in any letter case."),
  format: label(40).optional().describe("`run`, `claude-code`, `codex`, `atif`, `otlp` or `docket`."),
  failed: z.boolean().optional().describe("With, or without, a failed event."),
  skill_worthy: z.boolean().optional(),
  source_id: label(300).optional(),
  parent_source_id: label(300).optional(),
  subagent_of: id.optional(),
  statuses: z
    .array(z.enum(["running", "rescheduling", "idle", "waiting", "terminated"]))
    .optional()
    .describe("`idle` includes `waiting`."),
  needs_runner: z.boolean().optional().describe("True keeps only the runs whose work no live runner offers to do."),
  include_archived: z.boolean().optional(),
  include_trials: z.boolean().optional(),
});
export type SessionFilterInput = z.output<typeof sessionFilter>;

const dayOfUsage = z.object({
  day: z.iso.date(),
  agent: session.shape.agent,
  sessions: z.int().describe("Trials add to tokens and cost, and not to these counts."),
  failed_sessions: z.int().describe("Those with a failed event."),
  tokens: z.number().nullable().describe("Input and output."),
  cost_usd: z.number().nullable().describe("Of the calls that have a price."),
  unpriced_calls: z.int(),
});
export type DayOfUsage = z.output<typeof dayOfUsage>;

export const sessionContracts = {
  list: contract({
    name: "sessions.list",
    summary: "List sessions by the time they began",
    access: "sessions:read",
    route: "GET /v1/sessions",
    input: z.strictObject({
      ...paging,
      ...sessionFilter.shape,
      q: words.optional().describe("Words that its content holds."),
      nested: z
        .boolean()
        .default(false)
        .describe("Puts the first few subagents of each session after it, and not in their own place."),
      order: z.enum(["asc", "desc"]).default("desc"),
    }),
    output: z.object({
      data: z.array(session),
      next_page: z.string().nullable(),
      index_trails: indexTrails.optional(),
    }),
  }),
  search: contract({
    name: "sessions.search",
    summary: "Find the events that hold every one of some words, in the workspace or in one session",
    access: "sessions:read",
    route: "GET /v1/search",
    input: z.strictObject({ q: words, session_id: id.optional(), ...sessionFilter.shape, ...paging }),
    output: z.object({
      data: z.array(searchHit),
      next_page: z.string().nullable().describe("A page can be short, or empty, and still have a next one."),
      index_trails: indexTrails,
    }),
  }),
  rebuild: contract({
    name: "sessions.rebuild",
    summary: "Derive every timeline, total and search entry again from the receipts",
    access: "sessions:rebuild",
    route: "POST /v1/rebuild",
    input: z.strictObject({}),
    output: z.object({ sessions: z.int(), receipts: z.int() }),
  }),
  traces: contract({
    name: "traces.create",
    summary: "Receive OpenTelemetry spans over OTLP/HTTP, as protobuf or JSON",
    access: "traces:write",
    route: "POST /v1/traces",
    input: z.strictObject({
      file: upload,
      ...agentLink,
      encoding: z.enum(["protobuf", "json"]).default("json").describe("Set by Content-Type."),
    }),
    output: z.object({ partialSuccess: z.object({ rejectedSpans: z.string(), errorMessage: z.string() }).optional() }),
  }),
  get: contract({
    name: "sessions.get",
    summary: "Read a session and its totals",
    access: "sessions:read",
    input: z.strictObject({ id }),
    output: session,
  }),
  link: contract({
    name: "sessions.link",
    summary: "Record which agent version an imported session ran on",
    access: "sessions:write",
    route: "POST /v1/sessions/{id}/agent",
    input: z.strictObject({ id, agent_id: id.nullable(), agent_version: counter.optional() }),
    output: session,
  }),
  timeline: contract({
    name: "sessions.timeline",
    summary: "Read a window of a session’s timeline, with previews",
    access: "sessions:read",
    route: "GET /v1/sessions/{id}/timeline",
    input: z.strictObject({
      id,
      from: position.default(0),
      limit: paging.limit,
      order: z.enum(["asc", "desc"]).default("asc"),
      failed: z.boolean().default(false).describe("Only failures."),
      kind: timelineEvent.shape.kind.optional(),
      tool: label(128).optional(),
    }),
    output: z.object({ data: z.array(timelineEvent) }),
  }),
  outline: contract({
    name: "sessions.outline",
    summary: "Read the kind, and if asked the times, of many events",
    access: "sessions:read",
    input: z.strictObject({ id, from: position, limit: counter.max(10_000), timed: z.boolean() }),
    output: outline,
  }),
  locate: contract({
    name: "sessions.locate",
    summary: "Find the event that shows a part of a receipt, or with no part the first from that receipt on",
    access: "sessions:read",
    route: "GET /v1/sessions/{id}/receipts/{seq}/event",
    input: z.strictObject({ id, seq: counter, part: position.optional() }),
    output: z.object({ position: position.nullable() }),
  }),
  event: contract({
    name: "sessions.event",
    summary: "Read the content of one timeline event",
    access: "sessions:read",
    route: "GET /v1/sessions/{id}/timeline/{position}",
    input: z.strictObject({ id, position }),
    output: eventDetail,
  }),
  image: contract({
    name: "sessions.image",
    summary: "Read one image of a timeline event",
    access: "sessions:read",
    route: "GET /v1/sessions/{id}/timeline/{position}/images/{index}",
    input: z.strictObject({ id, position, index: position }),
    output: z.object({ media_type: z.string(), base64: z.string() }),
  }),
  receipts: contract({
    name: "sessions.receipts",
    summary: "Read a window of a session’s receipts, without their bodies",
    access: "sessions:read",
    route: "GET /v1/sessions/{id}/receipts",
    input: z.strictObject({ id, from: counter.default(1), limit: paging.limit }),
    output: z.object({ data: z.array(receiptRow) }),
  }),
  receipt: contract({
    name: "sessions.receipt",
    summary: "Read one receipt, with the start of its body",
    access: "sessions:read",
    route: "GET /v1/sessions/{id}/receipts/{seq}",
    input: z.strictObject({ id, seq: counter }),
    output: receiptRow.extend({
      key: z.string(),
      prev: z.string().nullable(),
      digest: z.string(),
      body: z.string().nullable().describe("Indented for reading."),
      clipped: z.boolean(),
      event: position.nullable().describe("The timeline event that shows it."),
    }),
  }),
  receiptBody: contract({
    name: "sessions.receiptBody",
    summary: "Download a receipt’s body exactly as stored",
    access: "sessions:read",
    route: "GET /v1/sessions/{id}/receipts/{seq}/body",
    input: z.strictObject({ id, seq: counter }),
    output: download,
  }),
  verify: contract({
    name: "sessions.verify",
    summary: "Check every hash and link of a session’s chain",
    access: "sessions:read",
    route: "GET /v1/sessions/{id}/verify",
    input: z.strictObject({ id }),
    output: verdict,
  }),
  export: contract({
    name: "sessions.export",
    summary: "Download a session’s receipts and signed head as JSON Lines",
    access: "sessions:read",
    route: "GET /v1/sessions/{id}/export",
    input: z.strictObject({ id }),
    output: download,
  }),
  usage: contract({
    name: "usage.get",
    summary: "Add up the totals of every session",
    access: "sessions:read",
    route: "GET /v1/usage",
    input: z.strictObject({}),
    output: totals,
  }),
  dailyUsage: contract({
    name: "usage.daily",
    summary: "Add up sessions, failures, tokens and cost by agent version and the day on which each session began",
    access: "sessions:read",
    route: "GET /v1/usage/daily",
    input: z.strictObject({
      days: z.int().min(1).max(366).default(30).describe("How many days, up to today."),
      time_zone: label(64).default("UTC").describe("Such as Europe/Paris."),
    }),
    output: z.object({ days: z.array(z.iso.date()), data: z.array(dayOfUsage) }),
  }),
  import: contract({
    name: "imports.create",
    summary: "Import one transcript, trace or export file, recognised by its content",
    access: "sessions:write",
    route: "POST /v1/imports",
    input: z.strictObject({
      file: upload,
      ...agentLink,
      path: text(4096).optional().describe("Where the file is, by which another ATIF file may name it as a subagent."),
    }),
    output: importResult,
  }),
};
