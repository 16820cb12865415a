// The migrations that rewrite rows. The stored-data fixtures show that all the rest reads as before.
import { PGlite } from "@electric-sql/pglite";
import { expect, test } from "vitest";
import { readMigrations } from "./migrate";

/** The database after one migration, with rows that were there before it. They need no parent rows. */
async function migratedWith(name, rows) {
  const db = await PGlite.create();
  for (const migration of readMigrations()) {
    if (migration.name === name) await db.exec(`SET session_replication_role = replica; ${rows}`);
    await db.exec(migration.sql);
  }
  return db;
}

test("earlier interrupted trials are marked, and earlier forks begin when they were made", async () => {
  const checks = (message) => JSON.stringify([{ passed: false, seq: null, message }]);
  const stopped = checks("The trial did not finish. Admin cancelled it.");
  const db = await migratedWith(
    "0008_interruptions_and_forks.sql",
    `INSERT INTO trials (batch_id, position, scenario, state, session_id, checks_json) VALUES
      ('b', 1, 'broke', 'error', 's1', '${checks("The model failed.")}'),
      ('b', 2, 'halted', 'error', 's2', '${stopped}'),
      ('b', 3, 'never-ran', 'error', NULL, '${stopped}');
    INSERT INTO sessions (id, workspace_id, stream_id, format, source_id, variant, fork_at, started_at, ended_at, stored_at) VALUES
      ('continued', 'w', 1, 'run', '1', '', 4, '2026-01-01', '2026-01-09', '2026-01-05'),
      ('imported', 'w', 2, 'codex', '2', '', NULL, '2026-01-01', '2026-01-02', '2026-01-05'),
      ('paused', 'w', 3, 'run', '3', '', 4, '2026-01-01', '2026-01-02', '2026-01-05');`,
  );
  expect((await db.query("SELECT scenario FROM trials WHERE interrupted")).rows).toEqual([{ scenario: "halted" }]);
  const days = "SELECT id, date_part('day', started_at) AS began, date_part('day', ended_at) AS ended FROM sessions";
  expect((await db.query(`${days} ORDER BY id`)).rows).toEqual([
    { id: "continued", began: 5, ended: 9 },
    { id: "imported", began: 1, ended: 2 },
    { id: "paused", began: 5, ended: 5 },
  ]);
  await db.close();
});
