// An upload of observations is stored by its request, in several transactions, and no task would finish it after a crash.
import type { Services } from "../platform/services";
import { transact } from "../platform/work";
import { readStream } from "../receipts/streams";
import { cancelBatch, lockBatch } from "./trials/batch";

/** An upload that is alive appends a receipt many times a second, in whichever process it is. */
const SILENCE_MS = 60_000;

export async function endAbandonedUploads(services: Services): Promise<void> {
  const where = { kind: "reported", status: "running", stopped: null };
  for (const { id } of await services.database.db.batch.findMany({ where, select: { id: true } }))
    await transact(services, async (work) => {
      const batch = await lockBatch(work.db, id);
      const { ts } = (await readStream(work.db, batch.streamId)).head;
      if (batch.status === "running" && Date.now() - ts! > SILENCE_MS)
        await cancelBatch(work, batch, "The upload was cut off. Send the observations again.");
    });
}
