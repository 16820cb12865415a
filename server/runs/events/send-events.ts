import { eventContracts, type InputEvent, type WireEvent } from "@/lib/contracts/events";
import { DocketError } from "@/lib/errors";
import type { Actor } from "../../access/actor";
import { write } from "../../access/operation";
import { newId } from "../../platform/crypto";
import type { Db } from "../../platform/database/database";
import type { Work } from "../../platform/work";
import type { Entry } from "../../runtime/store";
import { interruptTopic } from "../leased-run";
import { Conversation, needOf, textOf } from "../model/conversation";
import { eventIdFrom } from "../model/events";
import {
  appendToRun,
  entryOf,
  ERASED,
  findRun,
  lastOfTypes,
  ledgerSince,
  lockRun,
  MODEL,
  wake,
  type LockedRun,
} from "../run-stream";
import { offeredAgent } from "../runners/runners";
import { outcomesIn } from "./outcomes";
import { toEvent } from "./wire";

async function entriesForModel(db: Db, { stream }: LockedRun, events: InputEvent[], sender?: Actor): Promise<Entry[]> {
  const answers = events.some(({ type }) => type === "user.tool_confirmation" || type === "user.custom_tool_result");
  const receipts = answers ? (await ledgerSince(db, stream.id, "span.model_request_start")).receipts : [];
  const { calls } = new Conversation(receipts);
  let hasOutcome =
    events.some(({ type }) => type === "user.define_outcome") &&
    (await outcomesIn(db, stream.id)).some((each) => !each.completed_at);
  return events.map((event) => {
    const id = eventIdFrom(newId("input"));
    if (event.type === "user.interrupt") hasOutcome = false;
    if (event.type === "user.define_outcome") {
      if (hasOutcome)
        throw new DocketError("conflict", "An Outcome is under way. Wait for it to end, or interrupt it.");
      hasOutcome = true;
      return entryOf(event.type, {
        id,
        ...event,
        outcome_id: newId("outc"),
        max_iterations: event.max_iterations ?? 3,
      });
    }
    if (event.type === "user.tool_confirmation" || event.type === "user.custom_tool_result") {
      const [callId, given] =
        "tool_use_id" in event ? [event.tool_use_id, "confirmation"] : [event.custom_tool_use_id, "result"];
      const call = calls.find((each) => each.id === callId);
      const need = call && needOf(call);
      if (!call || need !== given)
        throw new DocketError(
          "conflict",
          need
            ? `Call ${callId} is waiting for a ${need}, not a ${given}.`
            : `Call ${callId} is not waiting for an answer.`,
        );
      Object.assign(call, "tool_use_id" in event ? { permission: event.result } : { result: {} });
    }
    if (event.type === "user.tool_confirmation" && sender)
      return entryOf(event.type, { id, ...event, decided_by: { id: sender.principalId, name: sender.name } });
    const approval =
      event.type === "user.custom_tool_result" &&
      receipts.find(
        ({ type, body }) => type === "user.tool_confirmation" && body.tool_use_id === event.custom_tool_use_id,
      );
    return entryOf(event.type, { id, ...event, ...(approval && { since_approval_ms: Date.now() - approval.ts }) });
  });
}

async function entriesForCode(db: Db, { session, run }: LockedRun, events: InputEvent[]): Promise<Entry[]> {
  const seed = (await offeredAgent(db, session.workspaceId, run.harness))?.seed ?? "task.requested";
  return events.map((event) => {
    if (event.type !== "user.message" || event.content.some(({ type }) => type !== "text"))
      throw new DocketError(
        "invalid_request",
        `'${run.harness}' is an agent in code, which takes only a \`user.message\` of text.`,
      );
    return entryOf(seed, { prompt: textOf(event.content) });
  });
}

/** Appends inputs to a locked run and wakes it. */
export async function acceptEvents(
  work: Work,
  locked: LockedRun,
  events: InputEvent[],
  sender?: Actor,
): Promise<WireEvent[]> {
  const { harness, sessionId } = locked.run;
  const entries =
    harness === MODEL
      ? await entriesForModel(work.db, locked, events, sender)
      : await entriesForCode(work.db, locked, events);
  const stored = await appendToRun(work, locked, entries);
  await wake(work, locked);
  if (events.some(({ type }) => type === "user.interrupt"))
    work.afterCommit(() => work.services.signals.publish(interruptTopic(sessionId)));
  return stored.map((receipt) => toEvent(harness, receipt));
}

export const sendEvents = write(eventContracts.send, async (context, { id, events }) => {
  if (
    context.actor.via === "mcp" &&
    events.some((event) => event.type === "user.tool_confirmation" && event.result === "allow")
  )
    throw new DocketError(
      "forbidden",
      "A tool call cannot be approved over MCP. A person approves it in the browser or the API.",
    );
  const locked = await lockRun(context.db, await findRun(context, id));
  const { isTrial, status, streamId, erased } = locked.session;
  if (isTrial) throw new DocketError("conflict", "A trial takes no input. Fork it to go on from it.");
  if (erased > 0) throw new DocketError("conflict", ERASED);
  if (
    status === "terminated" &&
    (await lastOfTypes(context.db, streamId, ["run.failed", "run.completed"]))?.type === "run.failed"
  )
    throw new DocketError("conflict", "This run has failed, and takes no more input. Fork it to try again.");
  // By the session's id, erasure finds the copy of this answer that is kept for an Idempotency-Key.
  return {
    data: (await acceptEvents(context, locked, events, context.actor)).map((event) => ({ ...event, session_id: id })),
  };
});
