import { erasureContracts } from "@/lib/contracts/erasure";
import { longWrite, read } from "../access/operation";
import type { Services } from "../platform/services";
import { finishRebuilding } from "../sessions/rebuild-sessions";
import { eraseContent } from "./erase-content";

const DAY_MS = 24 * 60 * 60 * 1000;

async function eraseExpired(
  services: Services,
  workspaceId: string,
  by: string,
  signal?: AbortSignal,
): Promise<number> {
  const { db } = services.database;
  let [erased, after] = [0, 0];
  while (!signal?.aborted) {
    // Read each time, so that an admin who sees a mistake can stop the rest.
    const { retentionDays } = await db.workspace.findUniqueOrThrow({ where: { id: workspaceId } });
    if (retentionDays === null) break;
    const before = Date.now() - retentionDays * DAY_MS;
    const session = await db.session.findFirst({
      where: { workspaceId, streamId: { gt: after }, keptSince: { lt: new Date(before) } },
      orderBy: { streamId: "asc" },
    });
    if (!session) break;
    erased += await eraseContent(services, session.streamId, { before, by });
    after = session.streamId;
  }
  return erased;
}

export const getRetention = read(erasureContracts.retention, async ({ db, actor }) => ({
  days: (await db.workspace.findUniqueOrThrow({ where: { id: actor.workspaceId } })).retentionDays,
}));

export const setRetention = longWrite(erasureContracts.setRetention, async ({ db, services, actor }, { days }) => {
  await db.workspace.updateMany({ where: { id: actor.workspaceId }, data: { retentionDays: days } });
  return { days, erased: await eraseExpired(services, actor.workspaceId, actor.principalId) };
});

/** Finishes any erasure or rebuild that a stopped server left halfway, and erases what has grown too old. */
export async function sweep(services: Services, signal?: AbortSignal): Promise<void> {
  const { db } = services.database;
  const unfinished = await db.$queryRaw<{ id: number }[]>`
    SELECT streams.id FROM sessions JOIN streams ON streams.id = stream_id WHERE receipts < count AND merged_into_id IS NULL`;
  for (const { id } of unfinished) if (!signal?.aborted) await finishRebuilding(services, id);
  for (const { id } of await db.workspace.findMany({ where: { retentionDays: { not: null } } }))
    await eraseExpired(services, id, "retention", signal);
}
