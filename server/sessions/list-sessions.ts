import { sessionContracts, type Session, type SessionFilterInput } from "@/lib/contracts/sessions";
import { read } from "../access/operation";
import type { Db } from "../platform/database/database";
import type { Prisma } from "../platform/database/generated/client";
import { byTime, containing, timeCursor, toPage } from "../platform/paging";
import { indexTrails } from "./search/indexer";
import { wordsOf } from "./search/terms";
import { presentSession, withAgentName } from "./session-resource";
import { skillWorthy } from "./suggestion";

const NESTED = { each: 5, levels: 3 };

/** Each word may be anywhere in the session. A query of punctuation alone finds nothing. */
function holding(q: string): object {
  const each = wordsOf(q).map(({ terms }) => ({ chunks: { some: { terms: { hasEvery: terms } } } }));
  return each.length > 0 ? { AND: each } : { id: -1 };
}

async function needingRunner(db: Db, workspaceId: string): Promise<string[]> {
  const now = new Date();
  const rows = await db.$queryRaw<{ session_id: string }[]>`
    SELECT DISTINCT session_id FROM tasks
    WHERE workspace_id = ${workspaceId} AND offer LIKE 'agent %' AND result_json IS NULL
      AND (expires_at IS NULL OR expires_at < ${now}) AND NOT EXISTS (
        SELECT FROM runners WHERE workspace_id = ${workspaceId} AND alive_until > ${now} AND offer = ANY(offer_keys)
      )`;
  return rows.map(({ session_id }) => session_id);
}

/** Every filter but those of time, which `byTime` adds. */
export async function sessionsWhere(
  db: Db,
  workspaceId: string,
  input: SessionFilterInput,
): Promise<Prisma.SessionWhereInput> {
  return {
    workspaceId,
    run: input.needs_runner ? { sessionId: { in: await needingRunner(db, workspaceId) } } : undefined,
    mergedIntoId: null,
    archivedAt: input.include_archived ? undefined : null,
    isTrial: input.include_trials ? undefined : false,
    status: input.statuses && { in: input.statuses.includes("idle") ? [...input.statuses, "waiting"] : input.statuses },
    format: input.format,
    failedEvents: input.failed === undefined ? undefined : input.failed ? { gt: 0 } : 0,
    ...(input.skill_worthy !== undefined && (input.skill_worthy ? skillWorthy : { NOT: skillWorthy })),
    agentId: input.agent_id,
    agentVersion: input.agent_version,
    sourceId: input.source_id,
    parentSourceId: input.parent_source_id,
    subagentOfId: input.subagent_of,
    title: containing(input.title),
  };
}

/** Puts the first few subagents of each session after it, and theirs after them. */
async function withSubagents(db: Db, sessions: Session[], levels: number): Promise<Session[]> {
  if (levels === 0 || sessions.length === 0) return sessions;
  const found = await db.$queryRaw<{ id: string }[]>`
    SELECT child.id FROM unnest(${sessions.map(({ id }) => id)}::text[]) AS parent, LATERAL (
      SELECT id FROM sessions WHERE subagent_of_id = parent ORDER BY started_at, id LIMIT ${NESTED.each}
    ) child`;
  if (found.length === 0) return sessions;
  const rows = await db.session.findMany({
    where: { id: { in: found.map(({ id }) => id) } },
    orderBy: { startedAt: "asc" },
    include: withAgentName,
  });
  const below = await withSubagents(db, rows.map(presentSession), levels - 1);
  const family = (session: Session): Session[] => [
    session,
    ...below.filter(({ subagent_of }) => subagent_of === session.id).flatMap(family),
  ];
  return sessions.flatMap(family);
}

export const listSessions = read(sessionContracts.list, async ({ db, actor }, input) => {
  const trails = input.q === undefined ? {} : { index_trails: await indexTrails(db, actor.workspaceId) };
  const where = {
    ...(await sessionsWhere(db, actor.workspaceId, input)),
    ...(input.nested && { subagentOfId: null }),
    stream: input.q === undefined ? undefined : holding(input.q),
  };
  const rows = await db.session.findMany({ ...byTime(input, where, "startedAt"), include: withAgentName });
  const page = toPage(rows, input.limit, (row) => timeCursor(row.startedAt, row.id), presentSession);
  return { ...page, data: await withSubagents(db, page.data, input.nested ? NESTED.levels : 0), ...trails };
});
