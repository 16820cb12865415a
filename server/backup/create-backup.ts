import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { backupContracts } from "@/lib/contracts/backups";
import { DocketError } from "@/lib/errors";
import { longWrite, type Context } from "../access/operation";
import { appliedMigrations } from "../platform/database/migrate";
import { fingerprintsOf } from "../platform/secrets";
import type { Services } from "../platform/services";
import { dumpFiles } from "./files";
import { BACKUP_FORMAT, lineOf } from "./format";
import { BATCH, dumpTable, listTables } from "./tables";

async function* linesOf({ database, secrets, priority, dataDir }: Services): AsyncGenerator<string> {
  let rows = 0;
  const { client, close } = await database.snapshot();
  try {
    // With statistics that trail an import, the planner would scan a whole table for each batch of it.
    await client.query(
      "SET LOCAL random_page_cost = 0.01; SET LOCAL bytea_output = hex; SET LOCAL extra_float_digits = 1",
    );
    yield lineOf({
      docket_backup: BACKUP_FORMAT,
      created_at: new Date().toISOString(),
      migrations: await appliedMigrations(client),
      fingerprints: fingerprintsOf(secrets),
    });
    for (const table of await listTables(client)) {
      for await (const [text, count] of dumpTable(client, table)) {
        rows += count;
        yield text;
        await priority.giveWay();
      }
    }
  } finally {
    await close();
  }
  // After the tables, so that every commit which they name is among the files.
  yield* dumpFiles(dataDir);
  yield lineOf({ type: "end", rows });
}

/** Gzip files can be joined end to end, so each batch is one of its own. The header goes out at once. */
async function* backupOf(services: Services): AsyncGenerator<Uint8Array> {
  const pack = (text: string): Promise<Buffer> => promisify(gzip)(text, { level: 3 });
  let [waiting, due] = ["", 0];
  for await (const text of linesOf(services)) {
    if ((waiting += text).length < due) continue;
    yield await pack(waiting);
    [waiting, due] = ["", BATCH.bytes];
  }
  yield await pack(waiting);
}

/** A backup holds every workspace, so an admin of only some must not have one. */
async function refusePartialAdmin({ db, actor }: Context): Promise<void> {
  if (actor.ownsDataFolder) return;
  const { email } = await db.principal.findUniqueOrThrow({ where: { id: actor.principalId } });
  const theirs = { role: "admin", ...(email ? { email } : { id: actor.principalId }) } as const;
  if (await db.workspace.findFirst({ where: { principals: { none: theirs } } })) {
    throw new DocketError(
      "forbidden",
      "A backup holds every workspace, and you are not an admin of them all. Run `docket backup` on the server’s machine.",
    );
  }
}

export const createBackup = longWrite(backupContracts.create, async (context) => {
  await refusePartialAdmin(context);
  const filename = `docket-${new Date().toISOString().slice(0, 10)}.backup`;
  return { filename, contentType: "application/gzip", chunks: backupOf(context.services) };
});
