import { shortHash } from "../../platform/crypto";
import type { ModelCall, TimelineEvent } from "../../platform/database/generated/client";
import type { Fact, Reading } from "../formats/reading";
import type { Draft, ReadReceipt } from "./draft";
import { previewOfResult, shownOf } from "./previews";

type Origin = Pick<TimelineEvent, "seq" | "part" | "at" | "sidechain">;

/** A result can arrive before its call, and its row waits without a name. */
const hasCall = (event: TimelineEvent): boolean => event.name !== null;

function countModelCall(draft: Draft, reported: NonNullable<Reading["modelCall"]>, at: number): ModelCall {
  const { id, tokens } = reported;
  const { session } = draft;
  if (!draft.modelCalls.has(shortHash(id))) session.modelCalls++;
  const call = draft.modelCall(shortHash(id), at);

  // An early line of a reply arrives last when a damaged file is repaired and imported again.
  if (at < call.at && (tokens.output_tokens ?? 0) < (call.outputTokens ?? 0)) return call;
  call.at = at;
  draft.countUsage(call, -1);
  draft.report(call, reported);
  draft.countUsage(call, 1);
  return call;
}

function toolEvent(draft: Draft, callId: string, origin: Origin): TimelineEvent {
  const callKey = shortHash(callId);
  const [event] = draft.find("callKey", callKey);
  return event ? draft.change(event, {}) : draft.add({ ...origin, kind: "tool", callKey });
}

function addResult(draft: Draft, fact: Fact & { kind: "tool_result" }, origin: Origin): TimelineEvent {
  const event = toolEvent(draft, fact.callId, origin);
  const { refused = false } = fact;
  const shown = { images: fact.body.images.length, failed: fact.failed && !refused, refused };
  if (event.resultSeq !== null)
    return draft.add({ ...origin, ...shown, kind: "note", name: "Another result", preview: previewOfResult(fact) });
  draft.change(event, {
    ...shown,
    ...(fact.durationMs !== undefined && { at: Math.max(event.at, origin.at - fact.durationMs) }),
    resultSeq: origin.seq,
    resultPart: origin.part,
    resultAt: origin.at,
    resultPreview: previewOfResult(fact),
  });
  if (hasCall(event)) draft.countOutcome(event);
  return event;
}

function addFact(draft: Draft, fact: Fact, origin: Origin): TimelineEvent | undefined {
  if (fact.kind === "tool_result") return addResult(draft, fact, origin);
  const shown = shownOf(fact);
  if (fact.kind !== "tool_call") {
    // A bare command such as /clear says nothing about the task.
    const isTask = fact.kind === "user" && !(fact.name === "Command" && /^\/\w+$/.test(shown.preview));
    if (isTask && draft.session.title === null) draft.entitle(shown.preview);
    return draft.add({ ...origin, ...shown, kind: fact.kind, failed: fact.kind === "error" });
  }

  const event = toolEvent(draft, fact.callId, origin);
  if (hasCall(event)) return undefined;
  draft.change(event, { ...origin, name: shown.name, preview: shown.preview });
  draft.session.toolCalls++;
  if (event.resultSeq !== null) draft.countOutcome(event);
  return event;
}

/** Folds in one record of a transcript. Its events follow those already there. */
export function foldRecord(draft: Draft, { seq, ts, reading }: ReadReceipt): void {
  const modelCall = reading.modelCall && countModelCall(draft, reading.modelCall, ts);
  reading.facts.forEach((fact, part) => {
    const event = addFact(draft, fact, { seq, part, at: ts, sidechain: reading.sidechain ?? false });
    if (event && modelCall && !modelCall.hasEvent) {
      event.modelCallKey = modelCall.key;
      modelCall.hasEvent = true;
    }
  });
}
