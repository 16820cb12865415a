import type { ReceiptRow } from "@/lib/contracts/sessions";
import { MiB } from "@/lib/limits";
import type { Receipt } from "@/lib/receipts/format";
import type { Db } from "../platform/database/database";
import { Prisma } from "../platform/database/generated/client";
import { findEach, type StreamKey } from "../platform/database/rows";
import type { Priority } from "../platform/priority";
import { unpack } from "./packing";
import type { Stream } from "./streams";

const PAGE = { receipts: 500, bytes: 2 * MiB };

const textOf = (base64: string | null): string | null => base64 && unpack(Buffer.from(base64, "base64"));

type Order = "asc" | "desc";

/** The first rows of a stream that meet a condition, with those that it inherits if it is a fork. */
function receiptsWhere(streamId: number, condition: Prisma.Sql, limit: number, order: Order = "asc"): Prisma.Sql {
  const first = Prisma.sql`ORDER BY seq ${Prisma.raw(order)} LIMIT ${limit}`;
  return Prisma.sql`(
    SELECT part.name AS stream, found.*
    FROM (
      SELECT id, name, count AS upto FROM streams WHERE id = ${streamId}
      UNION ALL
      SELECT ancestor_id, (SELECT name FROM streams WHERE id = ancestor_id), upto FROM stream_ancestors WHERE stream_id = ${streamId}
    ) part, LATERAL (
      SELECT * FROM receipts WHERE stream_id = part.id AND (part.id = ${streamId} OR seq <= part.upto) AND ${condition} ${first}
    ) found ${first}
  ) chain`;
}

async function readPage(
  db: Db,
  streamId: number,
  condition: Prisma.Sql,
  limit: number,
  order: Order,
): Promise<Receipt[]> {
  const bySeq = Prisma.raw(`ORDER BY seq ${order}`);
  const rows = await db.$queryRaw<Receipt[]>`
    SELECT 1 AS v, stream, seq, ts::float8, type, key,
      encode(prev, 'hex') AS prev, encode(digest, 'hex') AS digest, encode(hash, 'hex') AS hash,
      encode(salt, 'hex') AS salt, encode(body, 'base64') AS body
    FROM (
      SELECT *, sum(coalesce(size, octet_length(body))) OVER (${bySeq} ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS bytes_before
      FROM ${receiptsWhere(streamId, condition, limit, order)}
    ) page
    WHERE coalesce(bytes_before, 0) < ${PAGE.bytes} ${bySeq}`;
  return rows.map((row) => ({ ...row, body: textOf(row.body) }));
}

/** Up to `limit` receipts from `from` on, fewer if their bodies are large. */
export function readReceipts(db: Db, streamId: number, from: number, limit: number): Promise<Receipt[]> {
  return readPage(db, streamId, Prisma.sql`seq >= ${from}`, limit, "asc");
}

export interface TypeQuery {
  types: string[];
  /** The first and the last `seq`. */
  from?: number;
  to?: number;
  order?: Order;
  limit: number;
  also?: Prisma.Sql[];
}

/** Like `readReceipts`, for some types only. */
export function readOfTypes(db: Db, streamId: number, query: TypeQuery): Promise<Receipt[]> {
  const { types, from = 1, to = 2 ** 31 - 1, order = "asc", limit, also = [] } = query;
  const conditions = [Prisma.sql`seq BETWEEN ${from} AND ${to} AND type = ANY(${types}::text[])`, ...also];
  return readPage(db, streamId, Prisma.join(conditions, " AND "), limit, order);
}

/** Looks each key up by itself, so that the time does not depend on the stream's length or its statistics. */
export async function holdsAnyKey(db: Db, streamId: number, keys: string[]): Promise<boolean> {
  const rows = await db.$queryRaw<unknown[]>`
    SELECT 1 FROM unnest(${keys}::text[]) AS wanted,
      (SELECT ${streamId}::int AS id, NULL::int AS upto UNION ALL SELECT ancestor_id, upto FROM stream_ancestors WHERE stream_id = ${streamId}) part,
      LATERAL (SELECT seq FROM receipts WHERE stream_id = part.id AND key = wanted LIMIT 1) found
    WHERE seq <= coalesce(upto, seq) LIMIT 1`;
  return rows.length > 0;
}

export async function readReceipt(db: Db, streamId: number, seq: number): Promise<Receipt | undefined> {
  const [receipt] = await readReceipts(db, streamId, seq, 1);
  return receipt?.seq === seq ? receipt : undefined;
}

export function listReceipts(db: Db, streamId: number, from: number, limit: number): Promise<ReceiptRow[]> {
  return db.$queryRaw`
    SELECT seq, ts::float8, type, encode(hash, 'hex') AS hash,
      CASE WHEN body IS NOT NULL THEN coalesce(size, octet_length(body)) END AS bytes
    FROM ${receiptsWhere(streamId, Prisma.sql`seq >= ${from}`, limit)} ORDER BY seq`;
}

/** The milliseconds from a stream's first receipt to its last, without the gap before each one that meets `skipped`. */
export async function timeSpanned(db: Db, streamId: number, skipped: Prisma.Sql): Promise<number> {
  const [row] = await db.$queryRaw<{ total: number }[]>`
    SELECT greatest(sum(gap), 0)::float8 AS total FROM (
      SELECT type, key, lag(type) OVER chain AS previous_type, ts - lag(ts) OVER chain AS gap
      FROM receipts WHERE stream_id = ${streamId} WINDOW chain AS (ORDER BY seq)
    ) gaps WHERE NOT (${skipped})`;
  return row!.total;
}

export type KeyedReceipt = Pick<Receipt, "key" | "seq" | "salt" | "digest">;

/** Looks in several streams at once. The result has an entry for each pair that is wanted, in order. */
export async function findByKeys(db: Db, wanted: StreamKey[]): Promise<(KeyedReceipt | undefined)[]> {
  const rows = await findEach<KeyedReceipt & { streamId: number }>(
    db,
    wanted,
    Prisma.sql`SELECT stream_id, key, seq, encode(salt, 'hex') AS salt, encode(digest, 'hex') AS digest
      FROM receipts WHERE stream_id = wanted.stream AND key = wanted.key LIMIT 1`,
  );
  const found = new Map(rows.map((row) => [`${row.streamId} ${row.key}`, row]));
  return wanted.map(({ stream, key }) => found.get(`${stream} ${key}`));
}

export interface Reader {
  database: { db: Db };
  priority: Priority;
}

/** The stream up to the head that it had when it was read, a page at a time, giving way to interactive requests. */
export async function* pagesOf({ database, priority }: Reader, { id, head }: Stream): AsyncGenerator<Receipt[]> {
  for (let from = 1; from <= head.count;) {
    await priority.giveWay();
    const page = await readReceipts(database.db, id, from, Math.min(PAGE.receipts, head.count - from + 1));
    if (page.length === 0) return;
    yield page;
    from = page.at(-1)!.seq + 1;
  }
}

export async function readBodies(db: Db, streamId: number, seqs: number[]): Promise<Map<number, string | null>> {
  const rows = await db.$queryRaw<Pick<Receipt, "seq" | "body">[]>`
    SELECT seq, encode(body, 'base64') AS body FROM ${receiptsWhere(streamId, Prisma.sql`seq = ANY(${seqs}::int[])`, seqs.length)}`;
  return new Map(rows.map((row) => [row.seq, textOf(row.body)]));
}
