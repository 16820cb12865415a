import type { ModelCall, Session, SpanNode, TimelineEvent } from "../../platform/database/generated/client";
import type { Table } from "../../platform/database/rows";
import { UNKNOWN_USAGE } from "./draft";

const usage = {
  costNanos: "float8",
  inputTokens: "float8",
  cacheReadTokens: "float8",
  cacheWriteTokens: "float8",
  outputTokens: "float8",
};

export const eventTable: Table<TimelineEvent> = {
  name: "timeline_events",
  key: ["streamId", "position"],
  types: {
    streamId: "int",
    position: "int",
    seq: "int",
    part: "int",
    at: "float8",
    endAt: "float8",
    kind: "text",
    name: "text",
    preview: "text",
    clipped: "bool",
    images: "int",
    failed: "bool",
    sidechain: "bool",
    resultSeq: "int",
    resultPart: "int",
    resultAt: "float8",
    resultPreview: "text",
    callKey: "text",
    modelCallKey: "text",
    traceKey: "text",
    spanId: "text",
    parentSpanId: "text",
    matchKey: "text",
    witness: "int2",
    refused: "bool",
  },
};

export const modelCallTable: Table<ModelCall> = {
  name: "model_calls",
  key: ["streamId", "key"],
  types: { streamId: "int", key: "text", at: "float8", hasEvent: "bool", callers: "int", reporters: "int", ...usage },
};

export const nodeTable: Table<SpanNode> = {
  name: "span_nodes",
  key: ["streamId", "key"],
  types: { streamId: "int", key: "text", own: "int2", below: "int2", parentKey: "text", callKey: "text" },
};

export const UNCOUNTED = {
  modelCalls: 0,
  toolCalls: 0,
  failedToolCalls: 0,
  recoveredFailures: 0,
  unpricedCalls: 0,
  ...UNKNOWN_USAGE,
};

/** What a session's columns hold before any receipt is folded in. */
export const UNDERIVED = {
  title: null,
  model: null,
  receipts: 0,
  events: 0,
  failedEvents: 0,
  modelCalls: 0,
  toolCalls: 0,
  failedToolCalls: 0,
  recoveredFailures: 0,
  openFailuresJson: "[]",
  unpricedCalls: 0,
  keptSince: null,
  promptAt: null,
  ...UNKNOWN_USAGE,
};

export const sessionTable: Table<Pick<Session, keyof typeof UNDERIVED | "id" | "startedAt" | "endedAt">> = {
  name: "sessions",
  key: ["id"],
  types: {
    id: "text",
    title: "text",
    model: "text",
    startedAt: "timestamp",
    endedAt: "timestamp",
    receipts: "int",
    events: "int",
    failedEvents: "int",
    modelCalls: "int",
    toolCalls: "int",
    failedToolCalls: "int",
    recoveredFailures: "int",
    openFailuresJson: "text",
    unpricedCalls: "int",
    keptSince: "timestamp",
    promptAt: "float8",
    ...usage,
  },
};
