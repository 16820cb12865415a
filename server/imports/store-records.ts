import { takeTurns, type Db } from "../platform/database/database";
import { appendToSessions } from "../sessions/append-to-sessions";
import type { Skipped } from "./json-lines";
import { nestReferenced } from "./nest-referenced";
import { nameOf, openSessions } from "./open-sessions";
import { placeTraces, rememberTraces } from "./otlp/place-traces";
import { siftRecords } from "./sift-records";
import type { Format, SourceRecord } from "./source-record";

export interface Stored {
  sessionIds: string[];
  added: number;
  conflicts: Skipped[];
}

/** Stores what is new among records of any sessions, in a few queries for all. Repeating it is safe. */
export async function storeRecords(
  db: Db,
  workspaceId: string,
  format: Format,
  records: SourceRecord[],
): Promise<Stored> {
  await takeTurns(db, `import ${workspaceId}`);
  const newTraces = await placeTraces(db, workspaceId, records);
  const bySession = new Map<string, SourceRecord[]>();
  for (const record of records)
    if (!bySession.get(nameOf(record.session))?.push(record)) bySession.set(nameOf(record.session), [record]);
  const sources = [...bySession.values()].map(([first]) => first!.session);
  const opened = await openSessions(db, workspaceId, format.format, sources);
  await nestReferenced(
    db,
    workspaceId,
    sources.map((source, index) => ({ source, sessionId: opened[index]!.session.id })),
  );
  const groups = [...bySession.values()].map((own, index) => ({ ...opened[index]!, records: own }));

  const placed = new Map<string, string>();
  for (const { session, records } of groups)
    for (const { traceId } of records) if (traceId && newTraces.has(traceId)) placed.set(traceId, session.id);
  await rememberTraces(db, workspaceId, placed);

  const sifted = await siftRecords(db, format, groups, newTraces);
  await appendToSessions(
    db,
    opened.map((locked, index) => ({
      ...locked,
      entries: sifted[index]!.fresh.map(({ ts, type, key, text, packed, reading, keys }) => ({
        ts,
        type,
        key,
        body: text,
        packed,
        reading,
        keys,
      })),
    })),
  );
  return {
    sessionIds: opened.map(({ session }) => session.id),
    added: sifted.reduce((sum, { fresh }) => sum + fresh.length, 0),
    conflicts: sifted.flatMap(({ conflicts }) => conflicts),
  };
}
