import { isDeepStrictEqual } from "node:util";
import { digestOf } from "@/lib/receipts/format";
import { parseJson, type JsonObject } from "@/lib/text/json";
import { sha256, shortHash } from "../platform/crypto";
import type { Db } from "../platform/database/database";
import { findByKeys, readBodies, type KeyedReceipt } from "../receipts/read";
import type { Stream } from "../receipts/streams";
import { REPEAT_TYPE } from "../sessions/formats/interpret";
import type { Skipped } from "./json-lines";
import { sortedJson, type Format, type SourceRecord } from "./source-record";

export type KeyedRecord = SourceRecord & { key: string };

interface Clash {
  record: KeyedRecord;
  /** The record that has its key: one of this batch, or the `seq` of a stored one. */
  earlier: JsonObject | number;
}

/** Splits records into those with a new key and those whose key is taken by different text. The rest are stored already. */
function splitByKey(
  records: KeyedRecord[],
  stored: Map<KeyedRecord, KeyedReceipt | undefined>,
): { fresh: KeyedRecord[]; clashes: Clash[] } {
  const fresh = new Map<string, KeyedRecord>();
  const clashes: Clash[] = [];
  for (const record of records) {
    const receipt = stored.get(record);
    const inBatch = fresh.get(record.key);
    if (receipt) {
      if (receipt.salt !== null && digestOf(sha256, receipt.salt, record.text) !== receipt.digest)
        clashes.push({ record, earlier: receipt.seq });
    } else if (!inBatch) fresh.set(record.key, record);
    else if (inBatch.text !== record.text) clashes.push({ record, earlier: inBatch.value });
  }
  return { fresh: [...fresh.values()], clashes };
}

interface Sifted {
  fresh: KeyedRecord[];
  conflicts: Skipped[];
}

async function findStored(
  db: Db,
  groups: { stream: Stream; records: KeyedRecord[] }[],
): Promise<Map<KeyedRecord, KeyedReceipt | undefined>> {
  const wanted = groups.flatMap(({ stream, records }) =>
    stream.head.count === 0 ? [] : records.map((record) => ({ stream: stream.id, record })),
  );
  const found = await findByKeys(
    db,
    wanted.map(({ stream, record }) => ({ stream, key: record.key })),
  );
  return new Map(wanted.map(({ record }, index) => [record, found[index]]));
}

const contentKey = ({ keySalt }: Stream, { value }: SourceRecord): string =>
  shortHash(keySalt, "content", sortedJson(value));

export const idKey = ({ keySalt }: Stream, id: string): string => shortHash(keySalt, "id", id);

async function settleClashes(
  db: Db,
  stream: Stream,
  { contentOf = (record) => record }: Format,
  { fresh, clashes }: ReturnType<typeof splitByKey>,
): Promise<Sifted> {
  if (clashes.length === 0) return { fresh, conflicts: [] };

  const bodies = await readBodies(
    db,
    stream.id,
    clashes.flatMap(({ earlier }) => (typeof earlier === "number" ? [earlier] : [])),
  );
  const repeats: KeyedRecord[] = [];
  const conflicts: Skipped[] = [];
  for (const { record, earlier } of clashes) {
    const first = typeof earlier === "number" ? (parseJson(bodies.get(earlier)!) as JsonObject) : earlier;
    // The texts are compared as parsed, since the order of keys means nothing.
    if (isDeepStrictEqual(first, parseJson(record.text))) continue;
    if (isDeepStrictEqual(contentOf(first), contentOf(record.value)))
      repeats.push({
        ...record,
        type: REPEAT_TYPE,
        reading: undefined,
        keys: undefined,
        key: contentKey(stream, record),
      });
    else
      conflicts.push({
        line: record.line,
        reason: "A record with the same id and different content is already stored. The first one was kept.",
      });
  }
  const newRepeats = splitByKey(repeats, await findStored(db, [{ stream, records: repeats }])).fresh;
  return { fresh: [...fresh, ...newRepeats].sort((a, b) => a.line - b.line), conflicts };
}

/** Decides which records each stream does not hold yet, and which reuse an id for other content. */
export async function siftRecords(
  db: Db,
  format: Format,
  groups: { stream: Stream; records: SourceRecord[] }[],
  newTraces: Set<string | undefined>,
): Promise<Sifted[]> {
  const keyed = groups.map(({ stream, records }) => ({
    stream,
    records: records.map((record) =>
      Object.assign(record, {
        key: record.key ?? (record.id === undefined ? contentKey(stream, record) : idKey(stream, record.id)),
      }),
    ),
  }));
  const stored = await findStored(
    db,
    keyed.map(({ stream, records }) => ({ stream, records: records.filter(({ traceId }) => !newTraces.has(traceId)) })),
  );
  const sifted: Sifted[] = [];
  for (const { stream, records } of keyed)
    sifted.push(await settleClashes(db, stream, format, splitByKey(records, stored)));
  return sifted;
}
