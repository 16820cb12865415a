import type { TimelineEvent, Tokens } from "@/lib/contracts/sessions";
import type { Db } from "../../platform/database/database";
import { Prisma } from "../../platform/database/generated/client";
import { restorePreviews } from "./span-previews";

type EventRow = Omit<TimelineEvent, "at" | "result" | "tokens" | "duration_ms" | "span_key" | "parent_span_key"> &
  Tokens & {
    at: number;
    shown_kind: TimelineEvent["kind"];
    end_at: number | null;
    trace_key: string | null;
    span_id: string | null;
    parent_span_id: string | null;
    has_tokens: boolean | null;
    result_seq: number | null;
    result_part: number | null;
    result_at: number | null;
    result_preview: string;
  };

/** An event, with the place in its receipts where its full content is. */
export interface LocatedEvent {
  event: TimelineEvent;
  part: number;
  resultPart: number | null;
}

function present(row: EventRow): LocatedEvent {
  const { position, shown_kind: kind, part, name, preview, clipped, images, sidechain, failed, refused, seq } = row;
  const { input_tokens, cache_read_tokens, cache_write_tokens, output_tokens } = row;
  // Clocks in a transcript can run backwards, and a result without its call has no start.
  const end = row.span_id === null ? name && row.result_at : row.end_at;
  const duration_ms = typeof end === "number" && end >= row.at ? Math.round(1000 * (end - row.at)) / 1000 : null;

  return {
    part: row.part,
    resultPart: row.result_part,
    event: {
      position,
      kind,
      name,
      preview,
      clipped,
      images,
      sidechain,
      failed,
      refused,
      seq,
      part,
      at: new Date(row.at).toISOString(),
      duration_ms,
      span_key: row.span_id && row.trace_key + row.span_id,
      parent_span_key: row.parent_span_id && row.trace_key + row.parent_span_id,
      result: row.result_seq === null ? null : { seq: row.result_seq, preview: row.result_preview, duration_ms },
      tokens: row.has_tokens ? { input_tokens, cache_read_tokens, cache_write_tokens, output_tokens } : null,
    },
  };
}

/** The kind of event `e`. A model span that turns out to wrap another call is only a span. */
export const shownKind = Prisma.sql`CASE WHEN e.kind = 'model' AND (
  SELECT below > 0 FROM span_nodes WHERE stream_id = e.stream_id AND key = e.trace_key || e.span_id LIMIT 1
) THEN 'span' ELSE e.kind END`;

/** The events (`e`) of a stream that meet a condition, which ends in an order and a limit. */
export async function selectEvents(db: Db, streamId: number, condition: Prisma.Sql): Promise<LocatedEvent[]> {
  const rows = await db.$queryRaw<EventRow[]>`
    SELECT e.*, m.*, ${shownKind} AS shown_kind,
      e.model_call_key IS NOT NULL AND coalesce(n.below < n.own, true) AS has_tokens
    FROM timeline_events e LEFT JOIN LATERAL (
      SELECT input_tokens, cache_read_tokens, cache_write_tokens, output_tokens
      FROM model_calls WHERE stream_id = e.stream_id AND key = e.model_call_key LIMIT 1
    ) m ON true LEFT JOIN LATERAL (
      SELECT own, below FROM span_nodes
      WHERE e.model_call_key IS NOT NULL AND stream_id = e.stream_id AND key = e.trace_key || e.span_id LIMIT 1
    ) n ON true
    WHERE e.stream_id = ${streamId} AND ${condition}`;
  await restorePreviews(
    db,
    streamId,
    rows.filter(({ trace_key }) => trace_key !== null),
  );
  return rows.map(present);
}
