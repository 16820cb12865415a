import fs from "node:fs";
import path from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import { approveSkillVersion } from "../agents/skills/approve-version";
import { packageRoot } from "../platform/package-root";
import { agentProject, bodiesOf, effectAgent } from "../testing/agents-in-code";
import { dataFolder } from "../testing/folders";
import { useServer } from "../testing/harness";
import { runAtRest, until } from "../testing/model";
import { runDocket } from "../testing/processes";
import { asPerson, skillText } from "../testing/skills";

const docket = useServer();

const HELLO = `import { defineAgent, receipt, action } from "docket/sdk";

export default defineAgent({
  id: "hello-agent",
  version: "1.0.0",

  receipts: {
    "task.requested": receipt<{ prompt: string }>(),
    "task.completed": receipt<{ output: string }>(),
  },

  view: ({ on }) => ({
    prompt: on("task.requested").last()?.prompt,
    done: on("task.completed").exists(),
  }),

  actions: () => [
    action("complete", {
      when: ({ view }) => Boolean(view.prompt) && !view.done,
      sideEffects: "receipt_only",
      run: async ({ view, emit }) => {
        await emit("task.completed", { output: \`Echo: \${view.prompt ?? ""}\` });
      },
    }),
  ],

  goal: ({ view }) => Boolean(view.done),
});
`;
const STRAY = HELLO.replace("hello-agent", "stray").replace('emit("task.completed"', 'emit("task.undeclared"');

async function project(agents) {
  const api = await docket.workspace();
  const made = agentProject(docket.server.url, api, agents);
  const bodies = async (target) => bodiesOf(api, (await api.get(`/v1/runs/resolve?target=${target}`)).session_id);
  return { ...made, api, bodies };
}

test("a run is traced, replayed, inspected, forked and continued", async () => {
  const { cli, cwd, bodies } = await project({ "hello-agent": HELLO });
  const ran = await cli("run", "hello-agent", "--problem", "hi");
  const { runId, runStream: stream, ...rest } = JSON.parse(ran.stdout);
  expect([ran.code, rest]).toEqual([
    0,
    { ok: true, status: "completed", mode: "inline", stream: "agents/hello-agent" },
  ]);
  expect(runId).toMatch(/^run_[0-9a-z]+_[0-9a-z]{4}$/);
  expect(stream).toBe(`agents/hello-agent/runs/${runId}`);

  const [trace, json, replay, inspect, fork, other] = await Promise.all([
    cli("trace", runId),
    cli("trace", stream, "--json", "--output-file", "trace.json"),
    cli("replay", runId),
    cli("inspect", runId),
    cli("fork", runId, "--at", "4"),
    cli("run", "hello-agent", "--run-id", runId, "--prompt", "something else"),
  ]);
  const types = ["task.requested", "run.started", "action.selected", "action.started", "action.output.manifest"];
  types.push("task.completed", "action.completed", "run.completed");
  expect(trace.stdout.trimEnd().split("\n")).toEqual(
    types.map((type, index) => expect.stringMatching(`^   ${index}  \\d{4}-\\S+Z  ${type}$`)),
  );
  expect(json.stdout).toBe("");
  expect(JSON.parse(fs.readFileSync(path.join(cwd, "trace.json"), "utf8"))).toEqual({
    stream,
    receipts: types.map((type, index) => ({ index, type, ts: expect.any(Number), isoTs: expect.any(String) })),
  });
  expect(JSON.parse(replay.stdout).receipts[5]).toEqual({ type: "task.completed", output: "Echo: hi" });
  expect(JSON.parse(inspect.stdout)).toMatchObject({ stream, count: 8, head: { body: { note: "goal satisfied" } } });
  expect(other).toMatchObject({ code: 5, stderr: expect.stringContaining("was given another problem") });

  const forked = JSON.parse(fork.stdout);
  expect(forked).toMatchObject({ ok: true, stream, at: 4, branch: expect.stringMatching(/branches\/fork_\w+_4$/) });
  const continued = await cli("run", "hello-agent", "--run-id", forked.runId);
  expect(JSON.parse(continued.stdout)).toMatchObject({ ok: true, runId: forked.runId, runStream: forked.branch });
  expect((await bodies(forked.runId)).slice(4).map(({ type }) => type)).toEqual([
    ...["run.forked", "action.superseded"],
    ...types.slice(2),
  ]);
});

test("every template type-checks and runs as generated, and an undeclared emit does neither", async () => {
  const { cli, cwd, bodies } = await project({ "hello-agent": HELLO, stray: STRAY });
  const templates = ["basic", "assistant-tool", "human-loop", "merge"];
  const runs = await Promise.all(
    templates.map(async (id) => {
      expect((await cli("new", id, "--template", id)).stdout).toBe(`created src/agents/${id}.agent.ts\n`);
      return cli("run", id, "--problem", "tea", "--run-id", id);
    }),
  );
  expect(runs.map(({ code }) => code)).toEqual([0, 0, 2, 0]);
  expect(JSON.parse(runs[2].stdout)).toMatchObject({
    ok: false,
    status: "blocked",
    reason: "waiting for a correlated response to human action 'approve'",
  });
  expect(runs[2].stderr).toContain("docket answer");
  expect((await cli("answer", "human-loop", "approve", "--text", "fine")).code).toBe(0);
  expect((await cli("run", "human-loop", "--run-id", "human-loop")).code).toBe(0);
  const outputs = await Promise.all(
    templates.map(async (id) => (await bodies(id)).findLast(({ output, text }) => output ?? text)),
  );
  expect(outputs.map(({ output, text }) => output ?? text)).toEqual([
    "Echo: tea",
    "Draft: tea",
    "Approved: tea",
    "Draft: tea",
  ]);

  const stray = await cli("run", "stray", "--problem", "tea");
  expect([stray.code, JSON.parse(stray.stdout).status]).toEqual([2, "failed"]);
  expect(stray.stderr).toContain("'task.undeclared' is not among the receipts");

  const folder = path.join(cwd, "src/agents");
  const program = ts.createProgram(
    fs.readdirSync(folder).map((name) => path.join(folder, name)),
    {
      strict: true,
      noEmit: true,
      skipLibCheck: true,
      types: [],
      lib: ["lib.es2022.d.ts", "lib.webworker.d.ts"],
      paths: { "docket/sdk": [path.join(packageRoot, "server/runtime/sdk.ts")] },
    },
  );
  expect(ts.getPreEmitDiagnostics(program).map(({ file, code }) => [path.basename(file.fileName), code])).toEqual([
    ["stray.agent.ts", 2345],
  ]);
});

test("bad input is refused by name, and nothing is overwritten", async () => {
  const { cli, cwd } = await project({ "hello-agent": HELLO, plain: "export default {};" });
  const cases = [
    [["new", "Bad_Id"], 1, "Invalid agent id 'Bad_Id'. Use kebab-case."],
    [["new", "hello-agent"], 5, `Agent file already exists: ${path.join(cwd, "src/agents/hello-agent.agent.ts")}`],
    [["new", "fresh", "--template", "fancy"], 2, "There is no template 'fancy'"],
    [["run", "hello-agent"], 1, "--problem is required"],
    [["run", "plain", "--problem", "x"], 1, "Agent 'plain' is not a receipt-native defineAgent spec."],
    [["trace", "nothing"], 4, "Unable to resolve run/stream 'nothing'"],
  ];
  await Promise.all(
    cases.map(async ([args, code, message]) =>
      expect(await cli(...args)).toEqual({ code, stdout: "", stderr: expect.stringContaining(message) }),
    ),
  );
  expect(fs.readFileSync(path.join(cwd, "src/agents/hello-agent.agent.ts"), "utf8")).toBe(HELLO);
  expect(fs.readdirSync(path.join(cwd, "src/agents"))).toHaveLength(2);
  const alone = await runDocket(["run", "hello-agent", "--problem", "x"], { DOCKET_DATA_DIR: cwd }, { cwd });
  expect(alone).toMatchObject({ code: 7, stderr: expect.stringContaining("Start one with `docket serve`") });
});

test("--workspace, --max-iterations and the stream flags work", async () => {
  const endless = effectAgent("endless", { sideEffects: "query" }).replace("=> view.done", "=> false");
  const { cli, cwd } = await project({ endless });
  fs.mkdirSync(path.join(cwd, "elsewhere"));
  const flags = ["--workspace", "elsewhere", "--max-iterations", "3", "--stream", "mine", "--run-id", "r1"];
  const { code, stdout, stderr } = await cli("run", "endless", "--problem", "x", ...flags);
  expect([code, JSON.parse(stdout)]).toMatchObject([2, { status: "failed", runStream: "mine/runs/r1" }]);
  expect(stderr).toContain("not met in 3 iterations");
  expect(fs.readFileSync(path.join(cwd, "elsewhere/effects"), "utf8").trim().split("\n")).toHaveLength(3);
});

test("dev starts the app, waits for its first admin, and reloads a changed agent", async () => {
  const { start, write } = await project({ quick: effectAgent("quick", { sideEffects: "query" }) });
  const dev = start(["dev"], { DOCKET_URL: "", DOCKET_API_KEY: "", DOCKET_DATA_DIR: dataFolder(), PORT: "0" });
  try {
    await dev.said("Docket has no admin yet");
    await dev.said("/setup/");
    const [, url, token] = /(http:\S+)\/setup\/(\S+)/.exec(dev.output.stdout);
    const admin = { token, workspace: "Test", name: "Admin", email: "admin@example.test", password: "test password" };
    const headers = { "content-type": "application/json" };
    const setUp = await fetch(`${url}/api/trpc/setup.complete`, {
      method: "POST",
      headers,
      body: JSON.stringify(admin),
    });
    expect(await setUp.text()).not.toContain("error");
    await dev.said("Connected.");
    write("quick", effectAgent("quick", { sideEffects: "query" }, "2.0.0"));
    await until(
      () => dev.output.stderr,
      (said) => /Offering quick 2\.0\.0\.\nConnected/.test(said),
    );
  } finally {
    dev.child.kill();
    expect((await dev.ended).code).toBe(0);
  }
});

test("the example starts its own runner, really runs, and does better with a skill", async () => {
  const api = await docket.workspace();
  const { agent_id, session_id } = await api.post("/v1/example");
  const outcome = async (id) => {
    expect((await runAtRest(api, id)).state).toBe("completed");
    const bodies = await bodiesOf(api, id);
    return [
      bodies.findLast(({ type }) => type === "task.completed").output,
      bodies.filter((each) => each.failed).length,
    ];
  };
  expect(await outcome(session_id)).toEqual(["The total of Amount in january.csv is 2978.90.", 5]);

  const advice = skillText("exports", 'Use {"encoding":"windows-1252","delimiter":";","decimal":","}.');
  const skill = await api.post("/v1/skills", { files: [{ path: "exports/SKILL.md", content: advice }] });
  await asPerson(docket, api, approveSkillVersion, { id: skill.id, version: skill.latest_version_id });
  await api.post(`/v1/agents/${agent_id}`, { skills: [{ type: "custom", skill_id: skill.id }] });
  const content = [{ type: "text", text: "Total the Amount column of february.csv" }];
  const next = await api.post("/v1/sessions", { agent: agent_id, initial_events: [{ type: "user.message", content }] });
  expect(await outcome(next.id)).toEqual(["The total of Amount in february.csv is -212.69.", 0]);
});
