import { sessionContracts } from "@/lib/contracts/sessions";
import { longWrite } from "../access/operation";
import type { Services } from "../platform/services";
import { catchUp, lockSessions } from "./append-to-sessions";
import { clearDerived } from "./timeline/project";

/** Folds in what a session's derived rows lack, a page of receipts to a transaction. Returns how many receipts it has. */
export async function finishRebuilding({ database, priority }: Services, streamId: number): Promise<number> {
  for (;;) {
    await priority.giveWay();
    const finished = await database.transaction(async (db) => {
      const locked = (await lockSessions(db, [streamId])).get(streamId)!;
      if (locked.session.mergedIntoId) return 0;
      const hasMore = (await catchUp(db, locked)) && locked.session.receipts < locked.stream.head.count;
      return hasMore ? undefined : locked.session.receipts;
    });
    if (finished !== undefined) return finished;
  }
}

async function rebuildSession(services: Services, streamId: number): Promise<number> {
  await services.database.transaction(async (db) =>
    clearDerived(db, (await lockSessions(db, [streamId])).get(streamId)!.session),
  );
  return finishRebuilding(services, streamId);
}

export const rebuildSessions = longWrite(sessionContracts.rebuild, async ({ db, services, actor }) => {
  const done = { sessions: 0, receipts: 0 };
  for (let after = 0; ;) {
    const page = await db.session.findMany({
      where: { workspaceId: actor.workspaceId, mergedIntoId: null, streamId: { gt: after } },
      select: { streamId: true },
      orderBy: { streamId: "asc" },
      take: 500,
    });
    if (page.length === 0) return done;
    for (const { streamId } of page) {
      done.receipts += await rebuildSession(services, streamId);
      done.sessions++;
      after = streamId;
    }
  }
});
