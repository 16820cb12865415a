import type { Db } from "../platform/database/database";
import type { Batch } from "../platform/database/generated/client";

/** The scenario of each trial that was halted. There are no more of them than ran at once. */
export async function interruptedIn(db: Db, batch: Batch): Promise<string[]> {
  const { id, cancelled, passed, failed, timed } = batch;
  if (!cancelled || timed === passed + failed) return [];
  const trials = await db.trial.findMany({
    // Trials start in order, so the index skips all that never did.
    where: { batchId: id, state: "error", position: { lte: timed }, interrupted: true },
    select: { scenario: true },
  });
  return trials.map(({ scenario }) => scenario);
}
