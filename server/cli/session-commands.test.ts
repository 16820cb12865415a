import fs from "node:fs";
import path from "node:path";
import { generateKeyPairSync } from "node:crypto";
import { expect, test } from "vitest";
import { scratchFolder } from "../testing/folders";
import { useServer } from "../testing/harness";
import { runDocket, spawnDocket } from "../testing/processes";
import { search } from "../testing/timelines";
import { hardWonSession } from "../testing/transcripts";

const docket = useServer();
const envOf = (api) => ({ DOCKET_DATA_DIR: scratchFolder(), DOCKET_URL: docket.server.url, DOCKET_API_KEY: api.key });

test("import --watch follows a transcript that appears and grows, through a line cut in half", async () => {
  const [api, folder] = [await docket.workspace(), scratchFolder()];
  const { text, lines } = hardWonSession();
  const cut = lines[0].length + 20;
  const { child, ended } = spawnDocket(["import", "--watch", folder], envOf(api));
  const stored = () => expect.poll(async () => (await api.get("/v1/usage")).receipts, { timeout: 20_000 });
  try {
    fs.writeFileSync(path.join(folder, "a.jsonl"), text.slice(0, cut));
    await stored().toBe(1);
    fs.appendFileSync(path.join(folder, "a.jsonl"), text.slice(cut));
    await stored().toBe(lines.length);
  } finally {
    child.kill();
    await ended;
  }
});

test("a receipt is found and erased, and the export still verifies offline against its own key alone", async () => {
  const api = await docket.workspace();
  const run = (...args) => runDocket(args, envOf(api));
  const { id, path: route } = await api.import(hardWonSession().text);
  await search(api, "publish");
  expect((await run("session", "search", "publish")).stdout).toBe(
    `/sessions/${id}?event=0  Publish the release branch\n`,
  );
  expect(await run("session", "erase", id)).toMatchObject({ code: 2, stderr: expect.stringContaining("--yes") });
  expect((await run("session", "erase", id, "--receipt", "1", "--yes")).stdout).toBe("Erased 1 receipt.\n");
  expect((await run("retention", "36500", "--yes")).stdout).toBe("Content is kept for 36,500 days.\n");

  const file = await api.get(`${route}/export`);
  const verify = (input, key) => runDocket(["verify", "-", `--key=${key}`], {}, { input });
  const ours = JSON.parse(file.trim().split("\n").at(-1)).public_key;
  const other = generateKeyPairSync("ed25519").publicKey.export({ type: "spki", format: "pem" });
  expect(await verify(`\uFEFF${file.replaceAll("\n", "\r\n")}`, ours)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("Verified 34 receipts"),
  });
  const { stderr: printed } = await runDocket(["verify", "-"], {}, { input: file });
  expect((await verify(file, printed)).code).toBe(0);
  expect(await verify(file, other)).toMatchObject({ code: 1, stdout: expect.stringContaining("another key") });
  expect(await verify(file.replace("working tree", "working free"), ours)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("Receipt 2 has a body"),
  });
});
