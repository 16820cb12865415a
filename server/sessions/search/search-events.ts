import { sessionContracts, type SearchHit } from "@/lib/contracts/sessions";
import { read } from "../../access/operation";
import { shortHash } from "../../platform/crypto";
import type { Db } from "../../platform/database/database";
import { Prisma } from "../../platform/database/generated/client";
import { badCursor, byTime } from "../../platform/paging";
import { readReceipts } from "../../receipts/read";
import { readingOf } from "../formats/interpret";
import { sessionsWhere } from "../list-sessions";
import { streamOfSession } from "../session-resource";
import { selectEvents } from "../timeline/select-events";
import { indexTrails, isSearched } from "./indexer";
import { snippetOf } from "./snippet";
import { searchableText, wordsOf, type Word } from "./terms";

/** Bounds the work of one request when the words are common but seldom meet in one event. */
const CHUNKS = { listed: 1000, read: 40 };

interface Chunk {
  id: string;
  title: string | null;
  stream_id: number;
  first_seq: number;
  last_seq: number;
}

/** The hits in a chunk from one receipt on, each with the `seq` of its receipt. */
async function hitsIn(db: Db, chunk: Chunk, from: number, words: Word[]): Promise<[number, SearchHit][]> {
  const receipts = await readReceipts(db, chunk.stream_id, from, chunk.last_seq - from + 1);
  const matches = receipts.flatMap((receipt) => {
    const reading = readingOf(receipt);
    return reading.facts.flatMap((fact, part) => {
      const snippet = isSearched(reading, fact) && snippetOf(searchableText(fact), words);
      return snippet ? { seq: receipt.seq, part, fact, snippet } : [];
    });
  });
  if (matches.length === 0) return [];
  const callKeys = matches.flatMap(({ fact }) => (fact.kind === "tool_result" ? shortHash(fact.callId) : []));
  const events = await selectEvents(
    db,
    chunk.stream_id,
    Prisma.sql`(e.seq = ANY(${matches.map(({ seq }) => seq)}::int[]) OR e.call_key = ANY(${callKeys}::text[]))`,
  );
  // A fact that no event shows is history that a later span repeated.
  return matches.flatMap(({ seq, part, snippet }) => {
    const index = events.findIndex(
      (each) =>
        (each.event.seq === seq && each.part === part) || (each.event.result?.seq === seq && each.resultPart === part),
    );
    if (index === -1) return [];
    const { position, kind, name, at } = events.splice(index, 1)[0]!.event;
    return [[seq, { session_id: chunk.id, session_title: chunk.title, position, kind, name, at, snippet }]];
  });
}

/** The sessions stored last come first, and each one's hits in the order in which they were stored. */
export const searchEvents = read(sessionContracts.search, async (context, input) => {
  const { q, session_id, limit, page } = input;
  const { db, actor } = context;
  const only = session_id === undefined ? undefined : await streamOfSession(context, session_id);
  const cursor = /^(\d{1,9})\.(\d{1,9})$/.exec(page ?? "999999999.0");
  if (!cursor) throw badCursor();
  const [stream, seq] = [Number(cursor[1]), Number(cursor[2])];
  const index_trails = await indexTrails(db, actor.workspaceId, only);
  const words = wordsOf(q);
  if (words.length === 0) return { data: [], next_page: null, index_trails };

  const chunks = await db.$queryRaw<Chunk[]>`
    WITH holding AS MATERIALIZED (
      SELECT stream_id, first_seq, last_seq FROM search_chunks
      WHERE terms @> ${words.flatMap(({ terms }) => terms)}::text[]
        ${only === undefined ? Prisma.empty : Prisma.sql`AND stream_id = ${only}`}
    )
    SELECT s.id, s.title, c.* FROM holding c JOIN sessions s USING (stream_id)
    WHERE s.workspace_id = ${actor.workspaceId} AND (stream_id < ${stream} OR (stream_id = ${stream} AND last_seq >= ${seq}))
    ORDER BY stream_id DESC, first_seq LIMIT ${CHUNKS.listed + 1}`;
  const listed = {
    ...(await sessionsWhere(db, actor.workspaceId, input)),
    id: { in: [...new Set(chunks.map(({ id }) => id))] },
  };
  const { where } = byTime({ ...input, page: undefined }, listed, "startedAt");
  const wanted = new Set((await db.session.findMany({ where, select: { id: true } })).map(({ id }) => id));
  let chunksRead = 0;
  const data: SearchHit[] = [];
  for (const [index, chunk] of chunks.entries()) {
    const endAt = (next: number): string => `${chunk.stream_id}.${next}`;
    const from = Math.max(chunk.first_seq, chunk.stream_id === stream ? seq : 0);
    if (index === CHUNKS.listed || chunksRead === CHUNKS.read || data.length >= limit)
      return { data, next_page: endAt(from), index_trails };
    if (!wanted.has(chunk.id)) continue;
    chunksRead++;
    let previous = 0;
    for (const [at, hit] of await hitsIn(db, chunk, from, words)) {
      // The hits of one receipt stay on one page.
      if (data.length >= limit && at !== previous) return { data, next_page: endAt(at), index_trails };
      data.push(hit);
      previous = at;
    }
  }
  return { data, next_page: null, index_trails };
});
