import { expect, test, vi } from "vitest";
import { describeReport } from "../cli/project/run-evaluation";
import { evaluate, finished, useEvaluatedAgent } from "../testing/evaluations";
import { useServer } from "../testing/harness";
import { calls, says, until } from "../testing/model";

const docket = useServer();
const agentWith = useEvaluatedAgent(docket);

/** A reply that the model keeps back until `release` gives it. */
function heldReply() {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  return { held, release };
}

/** Cancels once this trial of a scenario is running, and gives the report. */
async function cancelDuring(api, id, scenario, index) {
  await until(
    () => api.get(`/v1/evals/${id}/trials?scenario=${scenario}`),
    ({ data }) => data[index].state === "running",
  );
  await api.post(`/v1/evals/${id}/cancel`);
  return finished(api, { id });
}

test("a budget or a cancellation fails the evaluation, and drops no trial from the total", async () => {
  const { held, release } = heldReply();
  const scenarios = [{ name: "many", input: "hi", expect: { equals: "yes" }, trials: 8, min_pass_rate: 0.1 }];
  const { api, agent } = await agentWith(({ system }) => (system === "Slow." ? held : says("yes")), scenarios);
  const spent = await evaluate(api, agent, { max_tokens: 200, concurrency: 1 });
  expect(spent.evaluation).toMatchObject({
    verdict: "failed",
    stopped: "The budget of 200 tokens was spent.",
    trials: { planned: 8, passed: 2, errors: 6 },
  });
  expect((await api.get(`/v1/agents/${agent.id}/verdicts`)).data).toMatchObject([{ means: { rate: null } }]);

  const { id } = await api.post("/v1/evals", { agent_id: agent.id, system: "Slow." });
  const cancelled = await cancelDuring(api, id, "many", 3);
  release(says("yes"));
  expect(cancelled.evaluation).toMatchObject({
    verdict: "failed",
    stopped: "Admin cancelled it.",
    headline: "No trial finished, 4 interrupted, 4 not run",
    trials: { planned: 8, passed: 0, errors: 8 },
    not_run: 4,
  });
  await expect(api.get(`/v1/evals/${id}/compare/${id}`)).rejects.toThrow(/stopped early/);
});

test("a cancelled report counts the trials that finished apart from the rest, in the same words everywhere", async () => {
  const { held, release } = heldReply();
  const replies = [says("yes"), calls("look_up", {}), says("yes"), says("yes")];
  const scenarios = ["a", "b"].map((name) => ({ name, input: "hi", expect: { equals: "yes" }, trials: 10 }));
  const { api, agent } = await agentWith(() => replies.shift() ?? held, scenarios);
  const { id } = await api.post("/v1/evals", { agent_id: agent.id, concurrency: 1 });
  const report = await cancelDuring(api, id, "a", 2);
  release(says("yes"));

  const headline = "3 of 4 finished trials passed, 1 trial ended in an error, 1 interrupted, 15 not run";
  const trials = { planned: 20, passed: 3, failed: 0, errors: 17 };
  const expected = { verdict: "failed", title: "Stopped early", headline, trials, finished: 4, interrupted: 1 };
  expect(report.evaluation).toMatchObject(expected);
  expect((await api.get("/v1/evals")).data).toMatchObject([expected]);
  const cut_short = "2 of 2 finished trials passed, 1 interrupted, 7 not run";
  expect((await api.get(`/v1/evals/${id}/scenarios`)).data).toMatchObject([
    { name: "b", finished: 2, interrupted: 0, not_run: 8 },
    { name: "a", state: "error", rate: 0.2, cut_short },
  ]);
  const interrupted = (await api.get(`/v1/evals/${id}/trials?scenario=a`)).data.filter((trial) => trial.interrupted);
  expect(interrupted).toMatchObject([{ state: "error", session_id: expect.any(String) }]);
  const exported = (format) => api.get(`/v1/evals/${id}/export?format=${format}`);
  expect(await exported("markdown")).toContain(`# Stopped early: ${headline}`);
  expect(await exported("markdown")).toContain(`| a | stopped early | ${cut_short} | – |`);
  expect(await exported("junit")).toContain(`<error message="Stopped early: ${cut_short}.`);
  expect(await exported("csv")).toContain('"derived-from-receipts",2,1,7\r\n');
  vi.stubEnv("DOCKET_URL", docket.server.url);
  expect(describeReport(report).slice(0, 2)).toEqual([
    `Stopped early: ${headline} for ${agent.release_hash}`,
    expect.stringMatching(/^ {2}error: b \(1 of 2 finished.*No fixture/),
  ]);
});

test("a failure outranks a cancellation, and an interrupted trial adds nothing to the latency", async () => {
  const { held, release } = heldReply();
  const replies = [says("yes"), says("no")];
  const scenarios = ["a", "b"].map((name) => ({ name, input: "hi", expect: { equals: "yes" }, trials: 3 }));
  const { api, agent } = await agentWith(() => replies.shift() ?? held, scenarios);
  const { id } = await api.post("/v1/evals", { agent_id: agent.id, concurrency: 1 });
  const { evaluation, scenarios: rows, trials } = await cancelDuring(api, id, "a", 1);
  release(says("yes"));

  const [passed, failed] = trials;
  expect(rows).toMatchObject([
    { name: "b", state: "failed", latency_ms: failed.latency_ms, problem: { session_id: failed.session_id } },
    { name: "a", state: "error", latency_ms: passed.latency_ms, problem: null },
  ]);
  expect(evaluation.latency_ms).toBe((passed.latency_ms + failed.latency_ms) / 2);
  expect(await api.get(`/v1/evals/${id}/export?format=junit`)).toContain('failures="1" errors="1"');
  expect(await api.get(`/v1/evals/${id}/export?format=markdown`)).toMatch(/\| b \| failed \|.*\n\| a \| stopped early/);
});

test("the command says once how many trials were not run", async () => {
  const scenarios = ["a", "b", "c"].map((name) => ({ name, input: "hi", expect: { equals: "yes" } }));
  const { api, agent } = await agentWith(() => says("no"), scenarios);
  vi.stubEnv("DOCKET_URL", docket.server.url);
  expect(describeReport(await evaluate(api, agent, { max_tokens: 1, concurrency: 1 })).slice(0, 3)).toEqual([
    expect.stringMatching(/^Stopped early: 0 of 1 finished trial passed, 2 not run for/),
    expect.stringMatching(/^ {2}failed: a /),
    expect.stringMatching(/^The budget/),
  ]);
});

test("a trial that is erased while it runs is an error, and its evaluation finishes", async () => {
  const { held, release } = heldReply();
  const { api, agent } = await agentWith(
    () => held,
    [{ name: "one", input: "hi", expect: { equals: "yes" }, trials: 1 }],
  );
  const { id } = await api.post("/v1/evals", { agent_id: agent.id });
  const { data } = await until(
    () => api.get(`/v1/evals/${id}/trials?scenario=one`),
    ({ data }) => data[0].state === "running",
  );
  await api.post(`/v1/sessions/${data[0].session_id}/erase`);
  expect((await finished(api, { id })).evaluation.trials).toMatchObject({ planned: 1, errors: 1 });
  release(says("yes"));
});
