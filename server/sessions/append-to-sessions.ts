import type { Receipt } from "@/lib/receipts/format";
import type { Db } from "../platform/database/database";
import type { Session } from "../platform/database/generated/client";
import { withFieldNames } from "../platform/database/rows";
import { appendAll, type NewReceipt } from "../receipts/append";
import { listReceipts, readReceipts } from "../receipts/read";
import { lockStreams, type Stream } from "../receipts/streams";
import { readingOf } from "./formats/interpret";
import type { Reading } from "./formats/reading";
import type { Keys } from "./timeline/keys";
import { project } from "./timeline/project";

export interface LockedSession {
  session: Session;
  stream: Stream;
}

export interface SessionEntries extends LockedSession {
  /** `reading` and `keys` come from a caller that made them before taking the database's time. */
  entries: (NewReceipt & { reading?: Reading; keys?: Keys })[];
}

/** Holds sessions, named by their streams, until the transaction ends. */
export async function lockSessions(db: Db, streamIds: number[]): Promise<Map<number, LockedSession>> {
  const streams = await lockStreams(db, streamIds);
  const sessions = withFieldNames<Session>(
    await db.$queryRaw`SELECT * FROM sessions WHERE stream_id = ANY(${streamIds}::int[])`,
  );
  return new Map(sessions.map((session) => [session.streamId, { session, stream: streams.get(session.streamId)! }]));
}

/** Folds in one page of the receipts that a session's derived rows lack. Returns false if they lack none. */
export async function catchUp(db: Db, { session, stream }: LockedSession): Promise<boolean> {
  if (session.receipts >= stream.head.count) return false;
  const page = await readReceipts(db, stream.id, session.receipts + 1, 500);
  const [before] = page[0]?.body === null ? await listReceipts(db, stream.id, session.receipts, 1) : [];
  const receipts = page.map((receipt, index) => {
    // A run of erased receipts is one event.
    const followsErased = index > 0 ? page[index - 1]!.body === null : receipt.seq > 1 && before?.bytes === null;
    const reading = readingOf(receipt);
    return {
      ...receipt,
      size: receipt.body?.length,
      reading: receipt.body === null && followsErased ? { ...reading, facts: [] } : reading,
    };
  });
  await project(db, [{ session, receipts }]);
  return page.length > 0;
}

/** Appends receipts to sessions from `lockSessions` and brings their derived rows up to date. Search follows by itself. */
export async function appendToSessions(db: Db, batches: SessionEntries[]): Promise<Receipt[][]> {
  // A rebuild may be under way, or have been interrupted.
  for (const batch of batches) while (await catchUp(db, batch));
  let chains: Receipt[][] = batches.map(() => []);
  await project(
    db,
    batches.map(({ session, stream, entries }) => ({
      session,
      receipts: entries.map((entry, index) => ({
        seq: stream.head.count + index + 1,
        ts: entry.ts,
        size: entry.body.length,
        reading: entry.reading ?? readingOf(entry),
        keys: entry.keys,
      })),
    })),
    async () => (chains = await appendAll(db, batches)),
  );
  return chains;
}
