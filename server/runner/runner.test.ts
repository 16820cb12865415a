import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { agentProject, bodiesOf, effectAgent, effectsIn } from "../testing/agents-in-code";
import { useServer } from "../testing/harness";
import { message, runAtRest, until } from "../testing/model";
import { ofType, sdkFor, turn } from "../testing/sessions";

const docket = useServer();

async function setUp(agents) {
  const api = await docket.workspace();
  const sources = Object.entries(agents).map(([id, options]) => [id, effectAgent(id, options)]);
  const project = agentProject(docket.server.url, api, Object.fromEntries(sources));
  const { key } = await api.service("editor", ["runs:execute"]);
  return {
    api,
    project,
    runner: (...args) => project.start(["runner", "--lease", "3", ...args], { DOCKET_API_KEY: key }),
    hold: () => fs.writeFileSync(path.join(project.cwd, "hold-1"), ""),
    effects: (count) =>
      until(
        () => effectsIn(project),
        ({ length }) => length >= count,
      ),
    async begin(harness) {
      const agent = await api.post("/v1/agents", { name: harness, model: "none", harness, system: "Pinned text." });
      return (await api.post("/v1/sessions", { agent: agent.id, initial_events: [message("go")] })).id;
    },
  };
}

test("after kill -9 mid-action another runner repeats what is safe, and asks a person about the rest", async () => {
  const agents = {
    query: { sideEffects: "query" },
    keyed: { sideEffects: "external", idempotent: true, execution: "remote" },
    unmarked: {},
    external: { sideEffects: "external", execution: "remote" },
  };
  const { api, project, runner, hold, effects, begin } = await setUp(agents);
  const ids = {};
  for (const name of Object.keys(agents)) ids[name] = await begin(name);
  expect(await api.get(`/v1/sessions/${ids.query}/run`)).toMatchObject({
    state: "needs_runner",
    explanation: "Waiting for a runner that offers the agent query.",
  });
  hold();
  const first = runner("--name", "first");
  await effects(4);
  first.child.kill("SIGKILL");
  await first.ended;
  fs.rmSync(path.join(project.cwd, "hold-1"));
  fs.writeFileSync(path.join(project.cwd, "stray"), "");
  const second = runner("--name", "second");

  for (const [name, id] of Object.entries(ids)) {
    const { state, requests } = await runAtRest(api, id);
    if (name === "unmarked" || name === "external") {
      expect([state, effectsIn(project, name).length], name).toEqual(["waiting", 1]);
      expect(requests[0].question).toContain("may already have had its effect");
      await api.post(`/v1/sessions/${id}/answer`, { invocation_id: requests[0].invocation_id, choice: "Run it again" });
    } else expect(state, name).toBe("completed");
    expect((await runAtRest(api, id)).state, name).toBe("completed");
    const [one, two, ...more] = effectsIn(project, name);
    expect([two.invocationId, more], name).toEqual([one.invocationId, []]);
    expect(ofType(await bodiesOf(api, id), "task.completed"), name).toMatchObject([
      { pid: second.child.pid, inputs: { instructions: "Pinned text.", skills: [] } },
    ]);
  }
  await second.said("An agent left a failed promise unawaited: stray");
  expect((await api.get("/v1/runners")).data).toMatchObject([
    { name: "second", alive: true },
    { name: "first", alive: false },
  ]);
  expect(await docket.db.task.count({ where: { workspaceId: api.workspaceId } })).toBe(0);
});

test("an action that keeps killing its runner is left to a person, whose answer is confirmed with no runner alive", async () => {
  const agents = { near: { sideEffects: "query" }, far: { sideEffects: "query", execution: "remote" } };
  const { api, project, runner, effects, begin } = await setUp(agents);
  const ids = [await begin("near"), await begin("far")];
  for (const attempt of [1, 2, 3]) {
    fs.writeFileSync(path.join(project.cwd, `hold-${attempt}`), "");
    const { child, ended } = runner();
    await effects(2 * attempt);
    child.kill("SIGKILL");
    await ended;
  }
  const asker = runner();
  const asked = [await runAtRest(api, ids[0]), await runAtRest(api, ids[1])];
  asker.child.kill();
  await asker.ended;
  expect(effectsIn(project)).toHaveLength(6);

  for (const { session_id, state, requests } of asked) {
    expect([state, requests[0].question]).toEqual(["waiting", expect.stringContaining("was started 3 times")]);
    await api.post(`/v1/sessions/${session_id}/answer`, {
      invocation_id: requests[0].invocation_id,
      choice: "Run it again",
    });
    expect(await api.get(`/v1/sessions/${session_id}/run`)).toMatchObject({
      requests: [],
      explanation: expect.stringMatching(/^The answer is recorded\. Waiting for a runner/),
    });
  }
  runner();
  for (const id of ids) expect((await runAtRest(api, id)).state).toBe("completed");
}, 120_000);

test("a runner that was frozen has lost its lease, and appends nothing when it wakes", async () => {
  const { api, project, runner, hold, effects, begin } = await setUp({ query: { sideEffects: "query" } });
  const id = await begin("query");
  hold();
  const frozen = runner();
  await effects(1);
  frozen.child.kill("SIGSTOP");
  const task = await docket.db.task.findFirstOrThrow({ where: { sessionId: id } });
  const other = runner();
  const { count } = await runAtRest(api, id);

  fs.rmSync(path.join(project.cwd, "hold-1"));
  frozen.child.kill("SIGCONT");
  await frozen.said(`Left ${id} unfinished`);
  const bodies = await bodiesOf(api, id);
  expect(bodies).toHaveLength(count);
  expect(ofType(bodies, "task.completed")).toMatchObject([{ pid: other.child.pid }]);
  expect(ofType(bodies, "action.started").map(({ claimId }) => claimId === task.lease)).toEqual([true, false]);

  // A message after the goal is met is answered too, so that a client does not wait for ever.
  expect((await turn(sdkFor(docket.server.url, api), id, [message("more")])).at(-1).stop_reason.type).toBe("end_turn");
});

test("a remote action waits for a runner of its own version and group", async () => {
  const remote = { sideEffects: "external", execution: "remote", targetGroup: "gpu" };
  const { api, project, runner } = await setUp({ far: remote });
  project.write("far", effectAgent("far", remote, "2.0.0"));
  const newer = runner("--group", "gpu", "--name", "newer");
  await newer.said("Connected.");
  project.write("far", effectAgent("far", remote));

  const blocked = await project.cli("run", "far", "--problem", "x", "--run-id", "r1");
  expect([blocked.code, JSON.parse(blocked.stdout).reason]).toEqual([
    2,
    "waiting for a runner that offers the agent far 1.0.0 in the group gpu; newer has another version, and refuses it",
  ]);
  expect(effectsIn(project)).toEqual([]);

  const right = runner("--group", "gpu");
  const { session_id } = await api.get("/v1/runs/resolve?target=r1");
  expect((await runAtRest(api, session_id)).state).toBe("completed");
  expect((await project.cli("run", "far", "--problem", "x")).code).toBe(0);
  expect(effectsIn(project).map(({ pid }) => pid)).toEqual([right.child.pid, right.child.pid]);

  project.write("far", effectAgent("far", remote, "2.0.0"));
  expect(await project.cli("run", "far", "--run-id", "r1")).toMatchObject({
    code: 5,
    stderr: expect.stringContaining("belongs to far 1.0.0, and cannot go on with far 2.0.0"),
  });
  right.child.kill();
  expect((await right.ended).code).toBe(0);
});
