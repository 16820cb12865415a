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

test("earlier interrupted trials are counted apart, and earlier forks begin when they were made", async () => {
  const problem = (message) => JSON.stringify({ passed: false, seq: null, message });
  const stopped = problem("The trial did not finish. Admin cancelled it.");
  const db = await migratedWith(
    "0008_interruptions_and_forks.sql",
    `INSERT INTO trials (batch_id, position, scenario, state, session_id, latency_ms, checks_json) VALUES
      ('b', 1, 'broke', 'error', 's1', 40, '[${problem("The model failed.")}]'),
      ('b', 2, 'halted', 'error', 's2', 7, '[${stopped}]'),
      ('b', 3, 'halted', 'error', NULL, NULL, '[${stopped}]');
    INSERT INTO batch_scenarios (batch_id, name, digest, scenario_json, min_pass_rate, latency_ms, problem_json) VALUES
      ('b', 'broke', '', '{}', 1, 40, '${problem("The model failed.")}'),
      ('b', 'halted', '', '{}', 1, 7, '${stopped}');
    INSERT INTO batches (id, workspace_id, stream_id, kind, agent_name, release_hash, harness, requested_by_id, scenarios, latency_ms)
      VALUES ('b', 'w', 9, 'eval', 'A', '', 'model', 'p', 2, 47);
    INSERT INTO sessions (id, workspace_id, stream_id, format, source_id, variant, fork_at, started_at, ended_at, stored_at) VALUES
      ('continued', 'w', 1, 'run', '1', '', 4, '2026-01-01', '2026-01-09', '2026-01-05'),
      ('imported', 'w', 2, 'codex', '2', '', NULL, '2026-01-01', '2026-01-02', '2026-01-05'),
      ('paused', 'w', 3, 'run', '3', '', 4, '2026-01-01', '2026-01-02', '2026-01-05');`,
  );
  expect((await db.query("SELECT position FROM trials WHERE interrupted")).rows).toEqual([{ position: 2 }]);
  expect((await db.query("SELECT latency_ms FROM batches")).rows).toEqual([{ latency_ms: 40 }]);
  expect((await db.query("SELECT latency_ms, problem_json FROM batch_scenarios ORDER BY name")).rows).toEqual([
    { latency_ms: 40, problem_json: problem("The model failed.") },
    { latency_ms: 0, problem_json: null },
  ]);
  const days = "SELECT id, date_part('day', started_at) AS began, date_part('day', ended_at) AS ended FROM sessions";
  expect((await db.query(`${days} ORDER BY id`)).rows).toEqual([
    { id: "continued", began: 5, ended: 9 },
    { id: "imported", began: 1, ended: 2 },
    { id: "paused", began: 5, ended: 5 },
  ]);
  await db.close();
});
