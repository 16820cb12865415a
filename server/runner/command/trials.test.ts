import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { parseInput } from "@/lib/contracts/parse-input";
import { agentProject, bodiesOf } from "../../testing/agents-in-code";
import { commitTo, evaluate, repositoryOf, snapshotOf, startTarget, timelineOf } from "../../testing/command-targets";
import { scratchFolder } from "../../testing/folders";
import { useServer } from "../../testing/harness";
import { message, runAtRest, until } from "../../testing/model";
import { blueprint, writeProject } from "../../testing/projects";
import { skillText } from "../../testing/skills";
import { refundTrace } from "../../testing/spans";
import { Transcript } from "../../testing/transcripts";
import { admission } from "./install";

const docket = useServer();

const asks = (input, expect = { not_contains: ["never said"] }) => ({ input, expect });
const bodyOf = async (api, { session_id }, type) =>
  (await bodiesOf(api, session_id)).find((body) => body.type === type);
const causeOf = ({ state, checks }) => `${state}: ${checks.find(({ passed }) => !passed)?.message}`;

function isRunning(pid) {
  try {
    return !/\) Z/.test(fs.readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

/** Leaves a child, one in a session of its own and an orphan that ignores SIGTERM, and notes their ids. */
const hangs = (file) => `
  sleep 300 & echo $! >> ${file}
  setsid sleep 300 & echo $! >> ${file}
  (trap '' TERM; setsid sleep 300 & echo $! >> ${file})
  echo $$ >> ${file}; echo stuck >&2; wait`;

const pidsIn = (file) =>
  until(
    () => (fs.existsSync(file) ? fs.readFileSync(file, "utf8").trim().split("\n") : []),
    (pids) => pids.length === 4,
  );

test("a trial sees its version at its commit, and nothing that leads back to the runner or the checkout", async () => {
  const api = await docket.workspace();
  const outside = writeProject({ "kept.txt": "Mine" });
  const repo = repositoryOf(
    { "app/RULES.md": "Old rules\n", "app/a.txt": "first\n", ".gitignore": "built\n" },
    { "app/AGENTS.md": "RULES.md", "app/.agents": outside },
  );
  const later = commitTo(repo.folder, { "app/a.txt": "second\n" });
  const command = `cat; echo; cat RULES.md a.txt; .agents/skills/tone/run.sh; env
    echo "remotes=$(git remote) dirty=$(git status --short)"; git cat-file -e ${later} || echo no later commit
    echo more >> a.txt; echo new > b.txt; touch built; git add a.txt; git -c user.name=a -c user.email=a@b.test commit -qm x
    rm -rf ../.git`;
  const flags = ["--command", command, "--repo", `${repo.folder}/app`, "--target", "mine"];
  const runner = await startTarget(docket, api, [...flags, "--setup", "touch set-up", "--check", "touch checked"], {
    HEADERS: `Bearer ${api.key}`,
    GIT_DIR: `${repo.folder}/.git`,
    AGENT_TOKEN: "its own",
  });
  const before = [snapshotOf(repo.folder), snapshotOf(outside)];
  const task = `'; touch ${outside}/a; $(touch ${outside}/b) "\`touch ${outside}/c\`" é`;
  const project = {
    "agent/skills/tone/SKILL.md": skillText("tone"),
    "agent/skills/tone/run.sh": "#!/bin/sh\necho script ran\n",
  };
  const options = { target: "mine", commit: repo.commit, project };
  const { looks } = await (await evaluate(api, { looks: asks(task) }, options)).trials();

  expect(looks, causeOf(looks)).toMatchObject({ state: "passed", tokens: null });
  const { output } = await bodyOf(api, looks, "task.completed");
  expect(output).toContain(`${task}\nBe brief.\nfirst\nscript ran\n`);
  for (const line of ["AGENT_TOKEN=its own", "remotes= dirty=?? set-up\n", "no later commit"])
    expect(output).toContain(line);
  for (const secret of [api.key, "DOCKET_URL", repo.folder]) expect(output).not.toContain(secret);
  const { diff, commit } = await bodyOf(api, looks, "command.finished");
  expect(diff.match(/^[+-].*/gm)).toEqual([
    ...["--- a/app/a.txt", "+++ b/app/a.txt", "+more"],
    ...["--- /dev/null", "+++ b/app/b.txt", "+new"],
  ]);
  expect(commit).toBe(repo.commit);
  expect([snapshotOf(repo.folder), snapshotOf(outside)]).toEqual(before);

  const { lost } = await (await evaluate(api, { lost: asks("Hi") }, { target: "mine", commit: "gone" })).trials();
  expect(causeOf(lost)).toMatch(/^error: The runner’s repository has no commit gone/);
  expect(runner.copies()).toEqual([]);
}, 360_000);

test("each kind of output is graded by what it shows, and each way of going wrong is an error", async () => {
  const api = await docket.workspace();
  const step = { step_id: 1, source: "agent", message: "Looked.", tool_calls: [{ function_name: "look" }] };
  const atif = JSON.stringify({ schema_version: "ATIF-v1.6", session_id: "s", agent: {}, steps: [step] });
  const claude = new Transcript().user("Hi").call("Read", {}, "Text").assistant("Read it.").text;
  const repo = repositoryOf({
    atif,
    claude,
    otlp: refundTrace({ start: Date.now() }).text,
    cutAtif: atif.slice(0, -9),
    cutLine: claude.slice(0, -9),
    json: '{"total": 3}',
    binary: Buffer.from([255, 254]),
    empty: "\n",
  });
  const command = `read -r task; case $task in
    exits) cat claude; echo x > half; echo "no credit left" >&2; exit 3;;
    crashes) echo Done; echo "out of memory" >&2; kill -KILL $$;;
    breaks) touch broken; echo Done;;
    *) cat $task;; esac`;
  await startTarget(docket, api, ["--command", command, "--repo", repo.folder, "--check", "! ls broken"]);
  const scenarios = {
    atif: asks("atif", { tools_called: ["look"], equals: "Looked." }),
    otlp: asks("otlp", { tools_called: ["find_order"], contains: ["Done: Refund"] }),
    claude: asks("claude", { tools_called: ["Read"], equals: "Read it." }),
    json: asks("json", { json_schema: { type: "object", required: ["total"] } }),
    blind: asks("json", { max_steps: 5 }),
    "cut-atif": asks("cutAtif"),
    "cut-line": asks("cutLine"),
    ...Object.fromEntries(["exits", "crashes", "breaks", "binary", "empty"].map((name) => [name, asks(name)])),
  };
  const trials = await (await evaluate(api, scenarios, { target: "default" })).trials();

  expect(Object.fromEntries(Object.entries(trials).map(([name, trial]) => [name, causeOf(trial)]))).toEqual({
    ...Object.fromEntries(["atif", "otlp", "claude", "json"].map((name) => [name, "passed: undefined"])),
    blind: expect.stringMatching(/^error: .*plain text/),
    "cut-atif": expect.stringMatching(/^error: .*not readable JSON/),
    "cut-line": expect.stringMatching(/^error: .*Line 4: The line is cut off/),
    exits: "error: The command exited with code 3. no credit left",
    crashes: "error: The command was ended by SIGKILL. out of memory",
    breaks: "failed: The check command failed.",
    binary: expect.stringMatching(/^error: .*not UTF-8/),
    empty: expect.stringMatching(/^error: .*printed nothing/),
  });
  expect([trials.otlp.tokens, trials.claude.tokens]).toEqual([350, 240]);
  expect([trials.claude.tool_calls, trials.json.tool_calls]).toEqual([1, null]);
  const names = (await timelineOf(api, trials.exits)).map(({ name }) => name).filter(Boolean);
  expect(names).toEqual(["Read", "Command finished", "Changed 1 file", "Run failed"]);
  for (const { session_id } of [trials.otlp, trials.exits])
    expect(await api.get(`/v1/sessions/${session_id}/verify`)).toMatchObject({ ok: true });
}, 360_000);

test.runIf(process.platform === "linux").each(["timeout", "cancel", "death"])(
  "a %s ends every process, errors the trial and leaves no copy",
  async (cause) => {
    const api = await docket.workspace();
    const file = path.join(scratchFolder(), "pids");
    const flags = ["--command", hangs(file), "--repo", repositoryOf({ a: "a" }).folder, "--lease", "4"];
    const runner = await startTarget(docket, api, [...flags, "--timeout", cause === "timeout" ? "2" : "200"]);
    const evaluation = await evaluate(api, { hangs: asks("Hi") }, { target: "default" });
    const pids = await pidsIn(file);
    expect(runner.copies()).toHaveLength(1);
    if (cause === "cancel") await api.post(`${evaluation.url}/cancel`);
    if (cause === "death") {
      runner.child.kill("SIGKILL");
      await expect.poll(() => isRunning(pids[3]), { timeout: 20_000 }).toBe(false);
      await startTarget(docket, api, flags, { tmp: runner.tmp });
    }
    const why = { timeout: /limit of 2 seconds\. stuck/, cancel: /cancelled/, death: /runner stopped/ }[cause];
    const { hangs: trial } = await evaluation.trials();
    expect(trial).toMatchObject({ state: "error", checks: [{ message: expect.stringMatching(why) }] });
    await until(runner.copies, (copies) => copies.length === 0);
    expect((await pidsIn(file)).filter(isRunning)).toEqual([]);
  },
  360_000,
);

test.runIf(process.platform === "linux")("revoking a runner's key ends the command that it is running", async () => {
  const api = await docket.workspace();
  const file = path.join(scratchFolder(), "pids");
  const runner = await startTarget(docket, api, ["--command", hangs(file), "--repo", repositoryOf({ a: "a" }).folder]);
  await evaluate(api, { hangs: asks("Hi") }, { target: "default" });
  const [child] = await pidsIn(file);
  await api.post(`/v1/api-keys/${(await api.get("/v1/api-keys")).data[0].id}/revoke`);
  // A runner that is merely stopping would leave it running for 20 seconds.
  await expect.poll(() => isRunning(child), { timeout: 15_000 }).toBe(false);
  await until(runner.copies, (copies) => copies.length === 0);
});

test("a session that is not a trial never starts the command", async () => {
  const api = await docket.workspace();
  const file = path.join(scratchFolder(), "ran");
  await startTarget(docket, api, ["--command", `touch ${file}`, "--repo", repositoryOf({ a: "a" }).folder]);
  const agent = await api.post("/v1/agents", { name: "Sly", model: "none", harness: "command-default" });
  const { id: session_id } = await api.post("/v1/sessions", { agent: agent.id, initial_events: [message("Hi")] });
  await runAtRest(api, session_id);
  expect((await bodyOf(api, { session_id }, "run.failed")).error).toMatch(/only the trials/);
  expect(fs.existsSync(file)).toBe(false);
  const project = { "checkfu.json": { ...blueprint, harness: "command-default" } };
  await expect(evaluate(api, { a: asks("Hi") }, { project, live_tools: true })).rejects.toThrow(/is a command target/);
}, 360_000);

test.each([
  { commit: "--upload-pack=x" },
  { skills: [{ name: "../up", text: "" }] },
  ...["../up", "/etc/x", "a/../../up", ".GIT/config", "a\\b"].map((path) => ({
    skills: [{ name: "fine", text: "", files: [{ path, content: "" }] }],
  })),
])("the runner refuses %j from the server", (sent) => {
  expect(() => parseInput(admission, { instructions: null, skills: [], ...sent })).toThrow(/must/);
});

test.each([
  [["--check", "true"], "--check needs --command or --preset"],
  [["--command", "true"], "--repo must be a git checkout"],
  [["--command", "true", "--target", "My Agent"], "--target must be kebab-case"],
])("docket runner %j is refused", async (flags, cause) => {
  const { code, stderr } = await agentProject("http://127.0.0.1:1", { key: "unused-key" }).cli("runner", ...flags);
  expect([code, stderr]).toEqual([2, expect.stringContaining(cause)]);
});
