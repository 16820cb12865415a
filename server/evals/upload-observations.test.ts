import fs from "node:fs";
import path from "node:path";
import { expect, test, vi } from "vitest";
import { packageRoot } from "../platform/package-root";
import { finished, useEvaluatedAgent } from "../testing/evaluations";
import { scratchFolder } from "../testing/folders";
import { useServer } from "../testing/harness";
import { runAtRest, says } from "../testing/model";
import { observationsOf, observed } from "../testing/observations";
import { runDocket } from "../testing/processes";
import { endAbandonedUploads } from "./abandoned-uploads";
import { addTrials, createBatch } from "./trials/batch";

const docket = useServer();
const agentWith = useEvaluatedAgent(docket);

test("an upload that a crash cut off is ended, and one that is under way is left alone", async () => {
  const scenarios = [{ name: "one", input: "hi", expect: { equals: "yes" } }];
  const { api, agent } = await agentWith(() => says("yes"), scenarios);
  const { services } = docket.server;
  const { id } = await services.database.transaction(async (db) => {
    const fields = { kind: "reported", agentName: agent.name, harness: "model", releaseHash: agent.release_hash };
    const batch = await createBatch(db, api, fields, {}, [{ ...scenarios[0], min_pass_rate: 1 }]);
    await addTrials(db, batch, [{ scenario: "one" }]);
    return batch;
  });
  await endAbandonedUploads(services);
  expect(await api.get(`/v1/evals/${id}`)).toMatchObject({ verdict: "running", stopped: null });

  const clock = vi.spyOn(Date, "now").mockReturnValue(Date.now() + 61_000);
  await endAbandonedUploads(services).finally(() => clock.mockRestore());
  expect((await finished(api, { id })).evaluation).toMatchObject({
    verdict: "failed",
    stopped: "The upload was cut off. Send the observations again.",
    not_run: 1,
  });
});

test("the example goes from project to report with no key, and uploaded observations are reread", async () => {
  const api = await docket.workspace();
  const { session_id } = await api.post("/v1/example");
  const cwd = scratchFolder();
  fs.cpSync(path.join(packageRoot, "examples/csv-totals"), cwd, { recursive: true });
  const cli = (...args) =>
    runDocket(["eval", ".", ...args], { DOCKET_URL: docket.server.url, DOCKET_API_KEY: api.key }, { cwd });
  const passed = await cli("--run", "--junit", "report.xml");
  expect([passed.code, passed.stdout]).toEqual([
    0,
    expect.stringMatching(/^Passed: 4 of 4 scenarios passed for sha256:\w+\nA runner executed/),
  ]);
  expect(fs.readFileSync(path.join(cwd, "report.xml"), "utf8")).toContain('tests="4" failures="0" errors="0"');

  const { release_hash } = JSON.parse(fs.readFileSync(path.join(cwd, ".checkfu/eval-current.json"), "utf8"));
  await runAtRest(api, session_id);
  const events = await api.get(`/v1/sessions/${session_id}/digest`);
  const scenarios = [
    observed("january", true, { session: session_id, events }),
    observed("february", true, { session: session_id, events: { ...events, digest: `sha256:${"0".repeat(64)}` } }),
    observed("expenses"),
    observed("missing-file"),
  ];
  fs.writeFileSync(path.join(cwd, "seen.json"), JSON.stringify(observationsOf(release_hash, scenarios)));
  const uploaded = await cli("--observations", "seen.json", "--upload");
  expect([uploaded.code, uploaded.stdout]).toEqual([
    1,
    expect.stringMatching(/error: february .*digest does not match[^]*For 1 of 4 scenarios, Docket reread/),
  ]);
  const [reported, ran] = (await api.get("/v1/evals")).data;
  expect(uploaded.stdout).toContain(`The report is at ${docket.server.url}/evals/${reported.id}\n`);
  expect(await api.get(`/v1/evals/${reported.id}/compare/${ran.id}`)).toMatchObject({
    changes: [],
    tool_calls: { before: expect.any(Number), after: null },
  });

  fs.writeFileSync(
    path.join(cwd, "scenarios/wrong.json"),
    JSON.stringify({ input: "Total the Amount column of january.csv", expect: { contains: ["is 1.00"] } }),
  );
  const failed = await cli("--run", "--json");
  expect([failed.code, JSON.parse(failed.stdout).evaluation]).toEqual([
    1,
    expect.objectContaining({ is_draft: true, headline: "4 of 5 scenarios passed" }),
  ]);
}, 240_000);
