import fs from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { dataFolder, scratchFolder } from "../testing/folders";
import { client, startApi } from "../testing/harness";
import { runDocket } from "../testing/processes";
import { hardWonSession } from "../testing/transcripts";

const key = "cli-test-key-".repeat(3);
const DOCKET_DATA_DIR = dataFolder();
let server;
beforeAll(async () => {
  server = await startApi({
    DOCKET_DATA_DIR,
    DOCKET_ADMIN_EMAIL: "a@example.test",
    DOCKET_ADMIN_PASSWORD: "test password",
    DOCKET_API_KEY: key,
  });
});
afterAll(() => server.close());

const docket = (args, options) => runDocket(args, { DOCKET_DATA_DIR }, options);
const json = async (args, options) => JSON.parse((await docket([...args, "--json"], options)).stdout);

test("--harness names the agent in code that runs an agent", async () => {
  const { id, harness } = await json(["agent", "create", "--name", "Coded", "--harness", "hello"]);
  expect(harness).toBe("hello");
  expect(await json(["agent", "update", id, "--version", "1", "--system", "Hi"])).toMatchObject({ harness: "hello" });
  expect(await json(["agent", "update", id, "--version", "2", "--harness", "ask"])).toMatchObject({ harness: "ask" });
});

test("the CLI, REST and tRPC work on the same versions", async () => {
  const { id } = await json(["agent", "create", "--name", "Support", "--system-file", "-"], {
    input: "\uFEFFLine one\r\nLine two\r\n",
  });
  const api = client(server.url, key);
  expect(await api.get(`/v1/agents/${id}`)).toMatchObject({
    system: "Line one\nLine two\n",
    change: { via: "cli", author: { name: "Local CLI" } },
  });
  await api.post("/api/trpc/agents.update", { id, version: 1, system: "From tRPC" });

  const stale = await docket(["agent", "update", id, "--input", '{"version":1,"system":"Stale"}']);
  expect(stale).toMatchObject({ code: 5, stderr: expect.stringContaining("current one is version 2") });
  expect(await docket(["agent", "update", id, "--system", "x"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("--version"),
  });
  expect(await json(["agent", "update", id, "--version", "2", "--system", ""])).toMatchObject({
    version: 3,
    system: null,
    name: "Support",
  });
  expect((await docket(["agent", "get", id, "--version", "2", "--system"])).stdout).toBe("From tRPC");
  expect((await docket(["agent", "list"])).stdout).toMatch(new RegExp(`${id} +3 +primary +Support`));
  expect(await json(["agent", "get", "support"])).toMatchObject({ id });
  expect((await docket(["agent", "get", "No such agent"])).code).toBe(4);
});

test("a folder imports with progress, and a second time adds nothing", async () => {
  const folder = scratchFolder();
  fs.mkdirSync(path.join(folder, "nested"));
  fs.writeFileSync(path.join(folder, "a.jsonl"), `${hardWonSession().text}damaged\n`);
  fs.writeFileSync(path.join(folder, "nested", "B.JSONL"), hardWonSession().text);
  fs.writeFileSync(path.join(folder, "other.jsonl"), '{"a":1}\n');

  const first = await docket(["import", folder]);
  expect(first).toMatchObject({ code: 0, stdout: "Imported 2 of 3 files: 66 new records in 2 sessions.\n" });
  expect(first.stderr).toMatch(/\[1\/3\].*33 new records.*\n {2}line 34: [^]*\[3\/3\].*not a transcript/);
  const { data } = await json(["import", folder]);
  expect(data.map(({ added }) => added)).toEqual([0, 0, undefined]);
  expect((await docket(["session", "export", data[0].session_ids[0]])).stdout.trimEnd().split("\n")).toHaveLength(34);

  expect(await docket(["import", path.join(folder, "other.jsonl")])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("accepts Claude Code"),
  });
  expect(await docket(["import", path.join(folder, "absent")])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("no such file"),
  });
});

test("the data folder’s key goes to no other address, and a missing server is explained", async () => {
  const elsewhere = { DOCKET_DATA_DIR, DOCKET_URL: server.url.replace("127.0.0.1", "localhost") };
  expect(await runDocket(["agent", "list"], elsewhere)).toMatchObject({
    code: 6,
    stderr: expect.stringContaining("Set DOCKET_API_KEY"),
  });
  expect(
    (
      await runDocket(["agent", "list"], {
        DOCKET_DATA_DIR: scratchFolder(),
        DOCKET_URL: server.url,
        DOCKET_API_KEY: key,
      })
    ).code,
  ).toBe(0);
  expect(await runDocket(["agent", "list"], { DOCKET_DATA_DIR: scratchFolder() })).toMatchObject({
    code: 7,
    stderr: expect.stringContaining("docket serve"),
  });
});

test("a command that Local CLI may not run says how to act as someone who may", async () => {
  expect(await runDocket(["rebuild"], { DOCKET_DATA_DIR })).toMatchObject({
    code: 6,
    stderr: expect.stringMatching(/needs the admin role.*acting as “Local CLI”\. Set DOCKET_API_KEY/),
  });
});
