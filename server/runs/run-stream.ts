import { DocketError, notFound } from "@/lib/errors";
import type { Scope } from "../agents/versions";
import { newId } from "../platform/crypto";
import type { Db } from "../platform/database/database";
import type { Run } from "../platform/database/generated/client";
import type { Work } from "../platform/work";
import { readOfTypes, readReceipts } from "../receipts/read";
import { createStream } from "../receipts/streams";
import { Ledger } from "../runtime/ledger";
import type { Entry, StoredReceipt } from "../runtime/store";
import { appendToSessions, lockSessions, type LockedSession } from "../sessions/append-to-sessions";
import { enqueue, offerOf } from "./tasks";

/** The harness whose spec is Docket's own, and runs in the server. */
export const MODEL = "model";
export const RUN_FORMAT = "run";

export const sessionTopic = (id: string): string => `session ${id}`;
export const runTaskId = (sessionId: string): string => `run-${sessionId}`;

export type FoundRun = Run & { streamId: number };
export type LockedRun = LockedSession & { run: Run };

export async function findRun({ db, actor }: Scope, id: string): Promise<FoundRun> {
  const session = await db.session.findFirst({
    where: { id, workspaceId: actor.workspaceId },
    select: { streamId: true, run: true },
  });
  if (!session) throw notFound("session", id);
  if (!session.run) throw new DocketError("invalid_request", `Session ${id} was recorded elsewhere, and is not a run.`);
  return { ...session.run, streamId: session.streamId };
}

export async function lockRun(db: Db, { streamId, ...run }: FoundRun): Promise<LockedRun> {
  return { ...(await lockSessions(db, [streamId])).get(streamId)!, run };
}

function newRunId(): string {
  return `run_${Date.now().toString(36)}_${newId("").slice(-8)}`;
}

export interface NewRun extends Partial<
  Pick<Run, "runId" | "version" | "environmentId" | "isDraft" | "guarded" | "parentId" | "replaysId">
> {
  workspaceId: string;
  harness: string;
  stream?: string | undefined;
  agentId?: string | null;
  agentVersion?: number | null;
  isTrial?: boolean;
}

export async function createRun(db: Db, fields: NewRun): Promise<LockedRun> {
  const { workspaceId, agentId, agentVersion, isTrial, stream: given, runId = newRunId(), ...rest } = fields;
  const stream = given ?? `agents/${rest.harness.replace(/[^\w.-]/g, "-")}/runs/${runId}`;
  // Docket names its own streams so, and may need one of these names later.
  const isTaken =
    /^(sessions|evals|verifications)\//.test(stream) ||
    (await db.stream.count({ where: { workspaceId, name: stream } })) > 0;
  if (isTaken) throw new DocketError("conflict", `The stream name '${stream}' is taken.`);
  const [id, now, streamId] = [newId("sess"), new Date(), await createStream(db, workspaceId, stream)];
  await db.session.createMany({
    data: {
      id,
      workspaceId,
      streamId,
      agentId,
      agentVersion,
      isTrial,
      format: RUN_FORMAT,
      sourceId: runId,
      variant: id,
      status: "idle",
      startedAt: now,
      endedAt: now,
    },
  });
  return lockRun(db, { ...(await db.run.create({ data: { ...rest, sessionId: id, runId } })), streamId });
}

export function entryOf(type: string, fields: object, key = newId("input")): Entry {
  return { type, key, body: JSON.stringify({ type, ...fields }) };
}

export async function appendToRun(work: Work, locked: LockedSession, entries: Entry[]): Promise<StoredReceipt[]> {
  const ts = Date.now();
  const [receipts] = await appendToSessions(work.db, [
    { ...locked, entries: entries.map((entry) => ({ ...entry, ts })) },
  ]);
  work.afterCommit(() => work.services.signals.publish(sessionTopic(locked.session.id)));
  return receipts!;
}

export const offerForRun = ({ harness, version }: Run): string =>
  harness === MODEL ? offerOf.server : offerOf.agent(harness, version);

export interface RunPayload {
  harness: string;
  runId: string;
  isFork: boolean;
}

export const ERASED = "Some of this session’s receipts have been erased, so it cannot go on.";

/** Queues a locked run. If a worker holds it already, that one finds the new receipts before it lets go. */
export async function wake(work: Work, { session, run }: LockedRun): Promise<void> {
  if (session.archivedAt) throw new DocketError("conflict", `Session ${session.id} is archived.`);
  if (session.erased > 0) throw new DocketError("conflict", ERASED);
  const { id, workspaceId } = session;
  const payload: RunPayload = { harness: run.harness, runId: run.runId, isFork: run.parentId !== null || run.guarded };
  const task = { id: runTaskId(id), kind: "run", offer: offerForRun(run), payload, repeatable: true };
  await enqueue(work, { ...task, workspaceId, sessionId: id, inBackground: session.isTrial });
  await work.db.session.updateMany({ where: { id }, data: { status: "running" } });
  work.afterCommit(() => work.services.signals.publish(sessionTopic(id)));
}

export const readAfter = (db: Db, streamId: number, seq: number): Promise<StoredReceipt[]> =>
  readReceipts(db, streamId, seq + 1, 500);

export async function lastOfTypes(db: Db, streamId: number, types: string[]): Promise<StoredReceipt | undefined> {
  return (await readOfTypes(db, streamId, { types, order: "desc", limit: 1 }))[0];
}

/** A ledger of the receipts from the last one of a type on. It is empty if there is none. */
export async function ledgerSince(db: Db, streamId: number, type: string): Promise<Ledger> {
  const ledger = new Ledger();
  const first = await lastOfTypes(db, streamId, [type]);
  if (first) await ledger.catchUp({ read: (count) => readAfter(db, streamId, first.seq - 1 + count) });
  return ledger;
}

export function bodyOfReceipt<Body>(receipt: Pick<StoredReceipt, "body"> | undefined): Body | undefined {
  return receipt?.body ? (JSON.parse(receipt.body) as Body) : undefined;
}
