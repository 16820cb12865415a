import { hash } from "node:crypto";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { text } from "node:stream/consumers";
import { afterEach, describe, expect, test } from "vitest";
import { signInWithPassword } from "../access/sign-in";
import { EMBEDDED_VERSION } from "../platform/database/embedded-engine";
import { readSettings } from "../platform/settings";
import { databaseSettings, dataFolder, postgres, scratchFolder } from "../testing/folders";
import { ADMIN_SETTINGS, client, startWithoutPages, startApi } from "../testing/harness";
import { sql } from "../testing/postgres";
import { runDocket, spawnDocket } from "../testing/processes";
import { hardWonSession } from "../testing/transcripts";

const { DOCKET_ADMIN_EMAIL: email, DOCKET_API_KEY: key } = ADMIN_SETTINGS;
const cleanUps = [];
afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
});

async function running(starting) {
  const server = await starting;
  cleanUps.push(server.close);
  return { ...server, api: client(server.url, key) };
}

const doctor = async (env) => {
  const { code, stdout } = await runDocket(["doctor", "--json"], env);
  const checks = JSON.parse(stdout).checks.map(({ check, status, detail }) => [check, `${status}: ${detail}`]);
  return { code, ...Object.fromEntries(checks) };
};

test("reset-password sets a password that signs in", async () => {
  const place = await databaseSettings();
  await (await startApi({ ...place, ...ADMIN_SETTINGS })).close();
  expect(await runDocket(["reset-password", email, "--stdin"], place, { input: "short\n" })).toMatchObject({ code: 1 });
  const reset = await runDocket(["reset-password", email, "--stdin"], place, { input: "\ufeffa new password\r\n" });
  expect(reset).toMatchObject({ code: 0, stderr: "" });
  const { services } = await running(startApi(place));
  const attempt = { email, password: "a new password", address: "here" };
  expect(await signInWithPassword(services.database, attempt)).toMatch(/^signin_/);
});

test("other secrets are refused by name, until they are adopted", async () => {
  const place = await databaseSettings();
  const other = { ...place, DOCKET_SECRET: "another secret, which is long enough" };
  await expect(startApi(other)).rejects.toThrow(/other secrets.*Copy secret from.*set DOCKET_SECRET\./);
  const adopting = { ...readSettings({ ...other, PORT: "0" }), adoptSecrets: true };
  await (await startWithoutPages(adopting)).close();
  await expect(startApi(place)).rejects.toThrow(/other secrets/);
});

test("an embedded database of a newer release is refused, and no byte of it changes", async () => {
  const folder = dataFolder();
  const marker = path.join(folder, "database/PG_VERSION");
  expect(Number(fs.readFileSync(marker, "utf8"))).toBe(EMBEDDED_VERSION);
  fs.writeFileSync(marker, `${EMBEDDED_VERSION + 1}\n`);
  const contents = () =>
    fs
      .readdirSync(folder, { recursive: true })
      .map((name) => path.join(folder, name))
      .map((file) => (fs.statSync(file).isFile() ? hash("md5", fs.readFileSync(file)) : file));
  const before = contents();
  await expect(startApi({ DOCKET_DATA_DIR: folder, DATABASE_URL: "" })).rejects.toThrow(/newer Docket/);
  expect(contents()).toEqual(before);
});

test("a server that is told to stop finishes the request in progress", async () => {
  const server = await startApi(ADMIN_SETTINGS);
  const upload = http.request(`${server.url}/v1/imports`, {
    method: "POST",
    headers: { "x-api-key": key, expect: "100-continue" },
  });
  await new Promise((resolve) => upload.on("continue", resolve));
  const closed = server.close();
  await expect.poll(() => fetch(`${server.url}/healthz`).catch(() => "refused")).toBe("refused");
  const response = await new Promise((resolve) => upload.on("response", resolve).end(hardWonSession().text));
  expect(JSON.parse(await text(response)).session_ids).toHaveLength(1);
  await closed;
});

test("doctor passes a sound set-up, and names what is wrong with another", async () => {
  const place = await databaseSettings();
  await running(startApi({ ...place, ...ADMIN_SETTINGS }));
  expect(await doctor(place)).toMatchObject({
    Secrets: expect.stringMatching(/^ok/),
    Database: expect.stringMatching(postgres ? /^warning: PostgreSQL .* up to date.*fsync is off/ : /^ok/),
    Server: expect.stringMatching(/^ok: .* as Local CLI/),
  });
  expect(await doctor({ ...place, DOCKET_SECRET: "another".repeat(8) })).toMatchObject(
    postgres
      ? { Database: expect.stringMatching(/^failed/) }
      : { Secrets: expect.stringMatching(/^warning: DOCKET_SECRET differs/) },
  );
  fs.chmodSync(path.join(place.DOCKET_DATA_DIR, "secret"), 0o644);
  expect(await doctor({ ...place, DOCKET_HOST: "0.0.0.0", DOCKET_API_KEY: "wrong" })).toMatchObject({
    code: 1,
    Secrets: expect.stringMatching(/^failed: Others can read/),
    Address: expect.stringMatching(/^warning: Plain HTTP/),
    Server: expect.stringMatching(/^failed: This API key is unknown/),
  });
  expect(await doctor({ PORT: "http" })).toEqual({ code: 1, Settings: expect.stringMatching(/^failed: PORT/) });
});

test("a worker needs PostgreSQL", async () => {
  const { code, stderr } = await runDocket(["worker"], { DOCKET_DATA_DIR: scratchFolder() });
  expect([code, stderr]).toEqual([2, expect.stringContaining("needs DATABASE_URL")]);
});

describe.runIf(postgres)("several processes on PostgreSQL", () => {
  const webOnly = (env) => startWithoutPages({ ...readSettings({ ...env, PORT: "0" }), runsJobs: false });

  function worker(env) {
    const { child, output, ended } = spawnDocket(["worker"], env);
    const stop = () => (child.kill("SIGTERM"), ended);
    cleanUps.push(stop);
    const started = expect.poll(() => output.stdout || output.stderr, { timeout: 60_000 }).toMatch(/is running/);
    return started.then(() => ({ stop }));
  }

  test("start together on an empty database, and share its work", async () => {
    const place = { ...(await databaseSettings(scratchFolder())), ...ADMIN_SETTINGS };
    const [one, two, ...workers] = await Promise.all([
      running(webOnly(place)),
      running(webOnly(place)),
      worker(place),
      worker(place),
    ]);
    expect((await two.api.get("/v1/principals")).data).toHaveLength(2);
    const { id } = await one.api.import(hardWonSession().text);
    const proposal = await one.api.post("/v1/skill-proposals", { source_session_ids: [id] });
    await expect
      .poll(() => two.api.get(`/v1/skill-proposals/${proposal.id}`), { timeout: 30_000 })
      .toMatchObject({ status: "drafted" });
    for (const { stop } of workers) expect((await stop()).code).toBe(0);

    const stranger = await runDocket(["worker"], { ...place, DOCKET_DATA_DIR: scratchFolder() });
    expect([stranger.code, stranger.stderr]).toEqual([1, expect.stringMatching(/Copy secret and signing-key.pem/)]);
  });

  test("a lost database is a 503 that says so, and the server recovers", async () => {
    const place = await databaseSettings();
    const { api } = await running(startApi({ ...place, ...ADMIN_SETTINGS }));
    const name = new URL(place.DATABASE_URL).pathname.slice(1);
    const allow = (isAllowed) => sql(`${postgres}/postgres`, `ALTER DATABASE ${name} ALLOW_CONNECTIONS ${isAllowed}`);
    await allow(false);
    await sql(`${postgres}/postgres`, "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = $1", [
      name,
    ]);
    const refused = await api.send("POST", "/v1/agents", { name: "A", model: "m" });
    expect([refused.status, refused.body.error.message]).toEqual([
      503,
      expect.stringMatching(/cannot reach its database/),
    ]);
    expect((await api.send("GET", "/healthz")).status).toBe(503);
    await allow(true);
    await expect.poll(async () => (await api.send("POST", "/v1/agents", { name: "A", model: "m" })).status).toBe(200);
  });
});
