import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { afterEach, expect, test } from "vitest";
import { dataFolder, scratchFolder } from "../../testing/folders";
import { packageRoot } from "../package-root";
import { openEmbedded } from "./embedded";
import { migrate } from "./migrate";

const opened = [];
async function open(folder = dataFolder(), maintenanceMs) {
  opened.push(await openEmbedded(folder, console.error, maintenanceMs));
  return opened.at(-1).pool;
}
afterEach(() => Promise.all(opened.splice(0).map((connection) => connection.close())));

test("safeguard: queries run off the main thread", async () => {
  const pool = await open();
  await pool.query("SELECT 1");
  let turns = 0;
  const timer = setInterval(() => turns++, 1);
  await pool.query("SELECT count(*) FROM generate_series(1, 2000000)");
  clearInterval(timer);
  expect(turns).toBeGreaterThan(3);
});

test("safeguard: one connection keeps concurrent transactions apart", async () => {
  const pool = await open();
  await pool.query("CREATE TABLE t (n int PRIMARY KEY)");
  const transaction = async (n) => {
    const client = await pool.connect();
    await client.query("BEGIN");
    await client.query("INSERT INTO t VALUES ($1)", [n]);
    await client.query(n % 2 ? "ROLLBACK" : "COMMIT");
    client.release();
    await expect(pool.query("INSERT INTO t VALUES (NULL)")).rejects.toThrow(/not-null/);
  };
  await Promise.all(Array.from({ length: 40 }, (_, n) => transaction(n)));
  expect((await pool.query("SELECT count(*)::int AS rows, sum(n % 2)::int AS odd FROM t")).rows).toEqual([
    { rows: 20, odd: 0 },
  ]);
});

test("safeguard: every commit reaches fsync", () => {
  // The worker has its own `fs`, so it is started with a module that counts the calls.
  const counter = path.join(scratchFolder(), "count.cjs");
  fs.writeFileSync(
    counter,
    `const fs = require("fs"), real = fs.fsyncSync; fs.fsyncSync = (fd) => { real(fd); fs.appendFileSync(__filename + ".log", "x"); };`,
  );
  const script = `
    const { Worker } = require("worker_threads"), { once } = require("events"), fs = require("fs");
    const [file, folder, counter] = process.argv.slice(1);
    const worker = new Worker(file, { workerData: folder, execArgv: ["--require", counter] });
    const query = (sql) => {
      const data = Buffer.from("Q...." + sql + "\\0");
      data.writeInt32BE(data.length - 1, 1);
      worker.postMessage({ type: "data", id: 1, data });
      return once(worker, "message");
    };
    once(worker, "message").then(async () => {
      await query("CREATE TABLE t (n int)");
      fs.writeFileSync(counter + ".log", "");
      for (let n = 0; n < 25; n++) await query("INSERT INTO t VALUES (1)");
      process.exit();
    });`;
  const args = [path.join(packageRoot, "dist/database-worker.js"), path.join(dataFolder(), "database"), counter];
  expect(spawnSync(process.execPath, ["-e", script, ...args], { encoding: "utf8" })).toMatchObject({
    status: 0,
    stderr: "",
  });
  expect(fs.statSync(`${counter}.log`).size).toBeGreaterThanOrEqual(25);
});

test("safeguard: a folder opens once, and the refusal names it", async () => {
  const folder = dataFolder();
  await open(folder);
  await expect(open(folder)).rejects.toThrow(`Another Docket server is using the data folder ${folder}.`);
  await opened.pop().close();
  expect((await (await open(folder)).query("SELECT 1 AS n")).rows).toEqual([{ n: 1 }]);
});

test("safeguard: the timer checkpoints, vacuums and analyses", async () => {
  const pool = await open(dataFolder(), 100);
  const checkpoint = async () => (await pool.query("SELECT redo_lsn FROM pg_control_checkpoint()")).rows[0].redo_lsn;
  const before = await checkpoint();
  await pool.query("CREATE TABLE t AS SELECT n, repeat(md5(n::text), 30) AS filler FROM generate_series(1, 25000) n");
  await pool.query("DELETE FROM t WHERE n > 100");
  await expect.poll(checkpoint, { timeout: 30_000 }).not.toBe(before);
  const table = async () =>
    (await pool.query("SELECT reltuples, pg_relation_size(oid) < 1e6 AS shrunk FROM pg_class WHERE relname = 't'"))
      .rows;
  await expect.poll(table, { timeout: 30_000 }).toEqual([{ reltuples: 100, shrunk: true }]);
});

test("a database that ends itself is reopened with what it had committed", async () => {
  const pool = await open();
  await pool.query("CREATE TABLE t AS SELECT 1 AS n");
  // A message of no known type is fatal to a PostgreSQL backend.
  const client = await pool.connect();
  await client.query("BEGIN; INSERT INTO t VALUES (2)");
  client.connection.stream.write(Buffer.from("?\0\0\0\x04"));
  await expect(client.query("COMMIT")).rejects.toMatchObject({ code: "ECONNRESET" });
  client.release(true);
  const rows = () => pool.query("SELECT n FROM t").then(({ rows }) => rows);
  await expect.poll(rows, { timeout: 60_000, interval: 500 }).toEqual([{ n: 1 }]);
});

test("migrations refuse an edited file and data from a newer release, and apply all or nothing", async () => {
  const pool = await open();
  const folder = scratchFolder();
  fs.cpSync(path.join(packageRoot, "prisma/migrations"), folder, { recursive: true });
  const file = path.join(folder, "9999_later.sql");

  fs.writeFileSync(file, "CREATE TABLE later (n int); SELECT no_such_function();");
  await expect(migrate(pool, folder)).rejects.toThrow(/no_such_function/);
  fs.writeFileSync(file, "CREATE TABLE later (n int);");
  await migrate(pool, folder);
  fs.appendFileSync(file, " ");
  await expect(migrate(pool, folder)).rejects.toThrow(/9999_later.sql has changed/);
  await expect(migrate(pool)).rejects.toThrow(/newer Docket/);
});

test("every table leads to a workspace through required foreign keys, or names its stream", async () => {
  const { rows } = await (
    await open()
  ).query(`
    WITH RECURSIVE owned(id) AS (
      SELECT 'workspaces'::regclass::oid
      UNION SELECT attrelid FROM pg_attribute WHERE attname = 'stream_id' AND attnotnull
      UNION SELECT c.conrelid FROM pg_constraint c JOIN owned ON c.confrelid = owned.id
        JOIN pg_attribute a ON a.attrelid = c.conrelid AND a.attnum = c.conkey[1] AND a.attnotnull
    )
    SELECT relname, oid IN (SELECT id FROM owned) AS owned FROM pg_class WHERE relkind = 'r' AND relnamespace = 'public'::regnamespace`);
  expect(rows.length).toBeGreaterThan(10);
  // An account spans workspaces, and an attempt to sign in comes before any.
  const shared = rows.filter((row) => !row.owned).map((row) => row.relname);
  expect(shared.sort()).toEqual(["accounts", "sign_in_attempts"]);
});

test("a new connection inherits no transaction or statement from one that failed", async () => {
  const pool = await open();
  const named = { name: "s0", text: "SELECT count(*)::int AS n FROM t" };
  await pool.query("CREATE TABLE t (n int)");
  const client = await pool.connect();
  await client.query("BEGIN; INSERT INTO t VALUES (1)");
  await client.query(named);
  await expect(client.query("SELECT 1 / 0")).rejects.toThrow("division by zero");
  client.release(true);
  expect((await pool.query(named)).rows).toEqual([{ n: 0 }]);
});

test("the database keeps no copy of its replies", async () => {
  const pool = await open();
  const read = async (megabytes) => {
    for (let n = 0; n < megabytes; n++) await pool.query("SELECT repeat('x', 10000) FROM generate_series(1, 100)");
    return process.memoryUsage().rss / 1e6;
  };
  const before = await read(100);
  expect((await read(400)) - before).toBeLessThan(200);
});
