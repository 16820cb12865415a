import { setImmediate } from "node:timers/promises";
import { oneLine } from "@/lib/text/characters";
import type { Db } from "../../platform/database/database";
import { Prisma, type Session } from "../../platform/database/generated/client";
import { saveRows, updateRows } from "../../platform/database/rows";
import { Draft, type ReadReceipt } from "./draft";
import { foldRecord } from "./fold";
import { foldSpan } from "./fold-span";
import { keysOf } from "./keys";
import { loadMentioned, type Folding } from "./load-mentioned";
import { sortNewEvents, sortStoredEvents } from "./order";
import { dropPreviews } from "./span-previews";
import { eventTable, modelCallTable, nodeTable, sessionTable, UNCOUNTED, UNDERIVED } from "./tables";

/** A session of spans is named for the first thing that its user said, or else for its first span. */
function entitleFromSpans(draft: Draft): void {
  const { session } = draft;
  const [first] = sortNewEvents(draft).filter(({ spanId }) => spanId);
  if (session.title === null) draft.entitle(first?.name ?? "");
  for (const { kind, at, preview } of draft.changedEvents) {
    if (kind !== "user" || at >= (session.promptAt ?? Infinity)) continue;
    session.promptAt = at;
    draft.entitle(preview);
  }
}

function fold({ draft, receipts }: Folding): void {
  const { session } = draft;
  for (const receipt of receipts) {
    const { seq, ts, reading, keys } = receipt;
    // An erasure is not something that the session did.
    if (reading.erasure === "list") {
      session.receipts = seq;
      continue;
    }
    if (!reading.erasure && ts < (session.keptSince?.getTime() ?? Infinity)) session.keptSince = new Date(ts);
    // A fork begins when it is made, however old the receipts that it inherits.
    const at = seq <= (session.forkAt ?? 0) ? session.storedAt.getTime() : ts;
    const [start, end] = [reading.span?.start ?? at, reading.span?.end ?? at];
    if (session.receipts === 0 || start < session.startedAt.getTime()) session.startedAt = new Date(start);
    if (session.receipts === 0 || end > session.endedAt.getTime()) session.endedAt = new Date(end);
    session.receipts = seq;
    if (reading.title) draft.entitle(reading.title);
    if (reading.model || !session.model)
      session.model = oneLine(reading.model || (reading.modelCall?.model ?? ""), 100) || null;
    if (reading.span) foldSpan(draft, receipt, reading.span, keys);
    else foldRecord(draft, receipt);
    // What a fork inherits has been counted in its parent.
    if (seq === session.forkAt) Object.assign(session, UNCOUNTED);
  }
  if (draft.unsortedFrom < Infinity) entitleFromSpans(draft);
  dropPreviews(draft, receipts);
  session.openFailuresJson = JSON.stringify([...draft.openFailures]);
}

/**
 * Folds receipts into the derived rows of their sessions, and into each `session` given, in a few queries for all.
 * `meanwhile` gives the database work to do during the folding.
 */
export async function project(
  db: Db,
  batches: { session: Session; receipts: ReadReceipt[] }[],
  meanwhile?: () => Promise<unknown>,
): Promise<void> {
  const foldings = batches
    .filter(({ receipts }) => receipts.length > 0)
    .map(({ session, receipts }) => ({
      draft: new Draft(session),
      receipts: receipts.map(({ seq, ts, reading, size, keys = keysOf(reading) }) => ({
        seq,
        ts,
        reading,
        size,
        keys,
      })),
    }));
  if (foldings.length === 0) return;
  const stored = await loadMentioned(db, foldings);
  for (const step of await Promise.allSettled([meanwhile?.(), setImmediate().then(() => foldings.forEach(fold))]))
    if (step.status === "rejected") throw step.reason;

  const drafts = foldings.map(({ draft }) => draft);
  await saveRows(
    db,
    eventTable,
    drafts.flatMap(({ changedEvents }) => [...changedEvents]),
    stored,
  );
  await saveRows(
    db,
    modelCallTable,
    drafts.flatMap(({ modelCalls }) => [...modelCalls.values()]),
    stored,
  );
  await saveRows(
    db,
    nodeTable,
    drafts.flatMap(({ nodes }) => [...nodes.values()]),
    stored,
  );
  await sortStoredEvents(db, drafts);
  await updateRows(
    db,
    sessionTable,
    drafts.map(({ session }) => session),
  );
}

/** Deletes everything that is derived from a session's stream, which must be locked. */
export async function clearDerived(db: Db, { id, streamId }: Session): Promise<Session> {
  for (const table of [eventTable.name, modelCallTable.name, nodeTable.name, "search_chunks"])
    await db.$executeRaw`DELETE FROM ${Prisma.raw(table)} WHERE stream_id = ${streamId}`;
  return db.session.update({ where: { id }, data: { ...UNDERIVED, indexed: 0 } });
}
