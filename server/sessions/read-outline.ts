import { sessionContracts, type Outline } from "@/lib/contracts/sessions";
import { read } from "../access/operation";
import { Prisma } from "../platform/database/generated/client";
import { streamOfSession } from "./session-resource";
import { shownKind } from "./timeline/select-events";

type Look = Outline["looks"][number];
type Row = [Look["kind"], Look["name"], Look["failed"], Look["sidechain"], ...Outline["timings"][number]];

// A span is named by 48 bits of a hash, which is short on the wire and exact in JSON.
const timing = Prisma.sql`, e.at, CASE WHEN e.span_id IS NOT NULL THEN e.end_at WHEN e.name IS NOT NULL THEN e.result_at END,
  hashtextextended(e.trace_key || e.span_id, 0) >> 16, hashtextextended(e.trace_key || e.parent_span_id, 0) >> 16`;

/** A few bytes for each event, from which the browser draws the strip and the waterfall, and filters. */
export const getOutline = read(sessionContracts.outline, async (context, { id, from, limit, timed }) => {
  const [page] = await context.db.$queryRaw<{ rows: string | null }[]>`
    SELECT json_agg(
      json_build_array(${shownKind}, CASE WHEN e.kind IN ('tool', 'note') THEN e.name END, e.failed, e.sidechain ${timed ? timing : Prisma.empty})
      ORDER BY e.position
    )::text AS rows
    FROM timeline_events e
    WHERE e.stream_id = ${await streamOfSession(context, id)} AND e.position >= ${from} AND e.position < ${from}::int8 + ${limit}::int`;
  const outline: Outline = { looks: [], events: [], timings: [] };
  const known = new Map<string, number>();
  for (const [kind, name, failed, sidechain, ...times] of JSON.parse(page!.rows ?? "[]") as Row[]) {
    const key = `${kind} ${failed} ${sidechain} ${name}`;
    if (!known.has(key)) known.set(key, outline.looks.push({ kind, name, failed, sidechain }) - 1);
    outline.events.push(known.get(key)!);
    if (timed) outline.timings.push(times);
  }
  return outline;
});
