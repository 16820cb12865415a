// Figures per trial in which every scenario weighs the same, so that running one of them more often moves nothing.
import type { Means } from "@/lib/contracts/evals";
import type { Db } from "../platform/database/database";
import { Prisma, type Batch } from "../platform/database/generated/client";

const UNKNOWN: Means = { rate: null, tokens: null, cost_usd: null, latency_ms: null };

/** In the order of the finished `batches`, over all of their scenarios or the named ones. */
export async function meansOf(db: Db, batches: Batch[], names?: string[]): Promise<Means[]> {
  const whole = batches.filter(({ stopped }) => stopped === null).map(({ id }) => id);
  const rows = await db.$queryRaw<(Means & { id: string })[]>`
    SELECT batch_id AS id, avg(passed::float8 / planned) AS rate, avg(latency_ms / planned) AS latency_ms,
      CASE WHEN sum(uncounted) = 0 THEN avg(tokens / planned) END AS tokens,
      CASE WHEN sum(unpriced) = 0 THEN avg(cost_usd / planned) END AS cost_usd
    FROM batch_scenarios
    WHERE batch_id = ANY(${whole}::text[]) ${names ? Prisma.sql`AND name = ANY(${names}::text[])` : Prisma.empty}
    GROUP BY batch_id`;
  const found = new Map(rows.map(({ id, ...means }) => [id, means]));
  return batches.map(({ id }) => found.get(id) ?? UNKNOWN);
}

/** Null unless the count of every trial is known. */
export async function meanToolCalls(db: Db, { id }: Batch, names: string[]): Promise<number | null> {
  const [row] = await db.$queryRaw<{ mean: number | null }[]>`
    SELECT CASE WHEN bool_and(known) THEN avg(calls) END AS mean FROM (
      SELECT avg(tool_calls)::float8 AS calls, bool_and(tool_calls IS NOT NULL) AS known
      FROM trials WHERE batch_id = ${id} AND scenario = ANY(${names}::text[]) GROUP BY scenario
    ) each`;
  return row!.mean;
}
