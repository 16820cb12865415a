import type { Db } from "../../platform/database/database";
import type { Services } from "../../platform/services";
import { transact } from "../../platform/work";
import { enqueue, UNLEASED, type NewTask } from "../tasks";

export const resultTopic = (taskId: string): string => `result ${taskId}`;

export const aliveWith = (workspaceId: string, offer: string): object => ({
  workspaceId,
  offerKeys: { has: offer },
  aliveUntil: { gt: new Date() },
});

/** Why nobody can take a task with this offer, if nobody can. */
export async function missingRunner(db: Db, workspaceId: string, offer: string): Promise<string | undefined> {
  if ((await db.runner.count({ where: aliveWith(workspaceId, offer) })) > 0) return undefined;
  const [kind, name, version] = offer.split(" ");
  const other = version && (await db.runner.findFirst({ where: aliveWith(workspaceId, `${kind} ${name}`) }));
  const refusal =
    other && !other.offerKeys.includes(`${kind} ${name} ${version}`)
      ? `; ${other.name} has another version, and refuses it`
      : "";
  return `waiting for a runner that offers the ${offer}${refusal}`;
}

/** A runner's result, or `lost` if it died with the task, or `waiting` if there is no runner. */
export type CallResult<Result> = Result | { lost: true } | { waiting: string };

/** Queues a task unless it is there already, and waits for it. Null if a runner is still at work when the time is up. */
export async function callRunner<Result>(
  services: Services,
  task: Omit<NewTask, "repeatable">,
  waitMs: number,
  signal?: AbortSignal,
): Promise<CallResult<Result> | null> {
  const { db } = services.database;
  const { id } = task;
  const watch = services.signals.watch(resultTopic(id));
  try {
    await transact(services, async (work) => {
      // An erasure deletes the session's tasks, and this one must not follow it in.
      const [session] = await work.db.$queryRaw<{ erased: number }[]>`
        SELECT erased FROM sessions WHERE id = ${task.sessionId} FOR SHARE`;
      // The loop repeats a call, and not the queue, so that each attempt has a receipt and is counted.
      if (!session?.erased) await enqueue(work, { ...task, repeatable: false });
    });
    for (const deadline = Date.now() + waitMs; Date.now() < deadline; await watch.next(1000, signal)) {
      if (signal?.aborted || services.signals.stopping.signal.aborted) break;
      const expired = { id, resultJson: null, expiresAt: { lt: new Date() } };
      await db.task.updateMany({ where: expired, data: { ...UNLEASED, resultJson: JSON.stringify({ lost: true }) } });
      const row = await db.task.findUnique({ where: { id } });
      if (!row) return { lost: true };
      if (row.resultJson !== null) {
        await db.task.updateMany({ where: { id }, data: { collected: true } });
        return JSON.parse(row.resultJson) as Result;
      }
      const waiting = !row.lease && (await missingRunner(db, task.workspaceId, task.offer));
      if (waiting) return { waiting };
    }
    return null;
  } finally {
    watch.stop();
  }
}
