import fs from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { agentProject, effectAgent, effectsIn } from "../../testing/agents-in-code";
import { checkExport } from "../../testing/check-export";
import { evaluate } from "../../testing/evaluations";
import { databaseSettings, scratchFolder } from "../../testing/folders";
import { ADMIN_SETTINGS, client, useServer } from "../../testing/harness";
import { isGrading, says, useModel } from "../../testing/model";
import { runDocket, serveDocket } from "../../testing/processes";
import { writeProject } from "../../testing/projects";

const docket = useServer();
const model = useModel();

test("an Outcome allows revision only if it says so, and the report says when it took one", async () => {
  const api = await docket.workspace();
  await model.serve(api, (request) =>
    isGrading(request)
      ? says(JSON.stringify({ pass: request.last.text.includes("Gladly"), reason: "Be warmer." }))
      : says(request.last.text.includes("Be warmer.") ? "Gladly." : "No."),
  );
  const outcome = { description: "Be kind.", rubric: "It is kind." };
  const scenarios = [
    { name: "once", input: "Help", outcome },
    { name: "twice", input: "Help", outcome: { ...outcome, max_iterations: 2 }, expect: { equals: "Gladly." } },
  ];
  const report = await evaluate(api, await api.post("/v1/agents", { name: "A", model: "primary", scenarios }));
  expect(report.scenarios.map(({ name, state }) => `${name} ${state}`)).toEqual(["once failed", "twice passed"]);
  expect((await report.trialsOf("twice"))[0].checks.at(-1).message).toBe(
    "The grader found the Outcome met after 1 revision.",
  );
});

const counter = `
import { action, defineAgent, receipt } from "docket/sdk";
const count = (chain, wanted) => chain().filter(({ type }) => type === wanted).length;
export default defineAgent({
  id: "counter",
  version: "1.0.0",
  receipts: { "task.requested": receipt(), "task.completed": receipt() },
  view: ({ chain }) => ({ asked: count(chain, "task.requested"), answered: count(chain, "task.completed") }),
  actions: () => [
    action("answer", { sideEffects: "receipt_only", run: ({ view, emit }) => emit("task.completed", { output: "turn " + view.asked }) }),
  ],
  goal: ({ view }) => view.asked === view.answered,
});`;

test("an agent in code takes several turns, and its external action runs only with live tools", async () => {
  const api = await docket.workspace();
  const project = agentProject(docket.server.url, api, {
    counter,
    mailer: effectAgent("mailer", { sideEffects: "external" }),
  });
  project.start(["runner"]);
  const create = (harness, scenario) =>
    api.post("/v1/agents", { name: harness, model: "primary", harness, scenarios: [{ name: "one", ...scenario }] });
  const turns = [{ input: "a", expect: { equals: "turn 1" } }, { input: "b" }, { input: "c" }];
  const counted = await evaluate(api, await create("counter", { turns, expect: { equals: "turn 3" } }));
  expect(counted.scenarios).toMatchObject([{ state: "passed", problem: null }]);

  const mailer = await create("mailer", { input: "Send it", expect: { contains: ["done"] } });
  expect((await evaluate(api, mailer)).scenarios[0].problem.message).toMatch(/only with live tools/);
  expect(effectsIn(project)).toEqual([]);
  expect((await evaluate(api, mailer, { live_tools: true })).evaluation.verdict).toBe("passed");
  expect(effectsIn(project)).toHaveLength(1);
}, 180_000);

test("after kill -9 an evaluation goes on, counts each trial once, and the command waits for it", async () => {
  const env = { ...(await databaseSettings()), ...ADMIN_SETTINGS };
  let server = await serveDocket(env);
  onTestFinished(() => server.stop("SIGKILL"));
  const api = client(server.url, env.DOCKET_API_KEY);
  let asked = 0;
  await model.serve(api, () => ([3, 4].includes(++asked) ? new Promise(() => {}) : says("yes")));
  const cwd = scratchFolder();
  const scenario = { input: "hi", expect: { equals: "yes" }, trials: 6 };
  writeProject(
    {
      "checkfu.json": '{"name": "a", "harness": "model", "model_routing_profile": "primary", "environment": "default"}',
      "agent/instructions.md": "# A\n",
      "scenarios/many.json": JSON.stringify(scenario),
    },
    cwd,
  );
  const settings = { DOCKET_URL: server.url, DOCKET_API_KEY: api.key };
  const command = runDocket(["eval", ".", "--run", "--concurrency", "2", "--junit", "out/report.xml"], settings, {
    cwd,
  });
  await expect.poll(() => asked, { timeout: 60_000 }).toBe(4);
  await server.stop("SIGKILL");
  server = await serveDocket({ ...env, PORT: new URL(server.url).port });

  const { code, stdout, stderr } = await command;
  expect(code, stderr).toBe(0);
  const { evaluation, trials } = await api.get(`/v1/evals/${/eval_\w+/.exec(stdout)[0]}/export`);
  expect(evaluation.trials).toEqual({ planned: 6, passed: 6, failed: 0, errors: 0 });
  let repeated = 0;
  for (const { session_id, latency_ms } of trials) {
    const receipts = checkExport(await api.get(`/v1/sessions/${session_id}/export`));
    // Only the last attempt of each action is the agent's time, wherever the server was away.
    const worked = receipts.map(({ type, ts }, index) => {
      return type === "action.output.manifest" ? ts - receipts[index - 1].ts : 0;
    });
    expect(latency_ms).toBe(worked.reduce((sum, each) => sum + each));
    if (receipts.some(({ type, body }) => type === "action.started" && JSON.parse(body).attempt === 2)) repeated++;
  }
  expect(repeated).toBe(2);
  expect(asked).toBe(8);
  expect(fs.readFileSync(path.join(cwd, "out/report.xml"), "utf8")).toContain('failures="0"');
}, 240_000);
