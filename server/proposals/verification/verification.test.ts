import { execFile } from "node:child_process";
import { verify } from "node:crypto";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { canonicalJson } from "@/lib/receipts/format";
import { startGitRemote } from "../../testing/git-remote";
import { useServer } from "../../testing/harness";
import { calls, isGrading, message, runAtRest, says, until, useModel } from "../../testing/model";
import { packedFiles, smallProject } from "../../testing/projects";
import { bindRemote, localSource, propose, submit, urlOf } from "../../testing/proposals";
import { serveEverything, toolset } from "../../testing/sessions";
import { hardWonSession } from "../../testing/transcripts";

const docket = useServer();
const model = useModel();
const LONG = 300_000;

const skill = (body, description = "Use when deploying.") =>
  `---\nname: deploy\ndescription: ${description}\n---\n\n${body}\n`;
const GOOD = skill("Deploy with the region eu.");
const tool = (name) => ({ type: "custom", name, description: "A tool.", input_schema: { type: "object" } });
const isAuthoring = ({ system }) => system.startsWith("You write one SKILL.md");

/** It lists files first, loads a skill whose description fits, and names the region only if it has been told to. */
function deployer(request) {
  const { system, messages, last } = request;
  if (isAuthoring(request)) return says(`\`\`\`markdown\n${GOOD}\`\`\``);
  if (isGrading(request)) return says('{"pass": true, "reason": "It is deployed."}');
  const heard = [system, ...messages.map(({ text }) => text)].join("\n");
  if (messages[0].text === "Greet me") return says(heard.includes("Never greet") ? "No." : "Hello.");
  if (last.role === "user") return calls("list_files");
  if (system.includes("- deploy: Use when deploying") && !heard.includes("name: deploy"))
    return calls("load_skill", { name: "deploy" });
  if (last.text === "deployed") return says("It is live.");
  return calls(
    "deploy",
    heard.includes("region eu") || last.text.includes("region is missing") ? { region: "eu" } : {},
  );
}

async function sourceSession(
  reply = deployer,
  scenarios = [],
  create = (api, fields) => api.post("/v1/agents", fields),
) {
  const api = await docket.workspace();
  await model.serve(api, reply);
  const agent = await create(api, {
    name: "Ops",
    model: "primary",
    tools: [tool("list_files"), tool("deploy")],
    scenarios,
  });
  const { id } = await api.post("/v1/sessions", { agent: agent.id, initial_events: [message("Deploy the site")] });
  for (let call; (call = (await runAtRest(api, id)).calls[0]);) {
    const is_error = call.name === "deploy" && !call.input.region;
    const text = is_error
      ? "Error: the region is missing. api_key=abcd1234efgh"
      : call.name === "deploy"
        ? "deployed"
        : "index.html";
    await api.post(`/v1/sessions/${id}/events`, {
      events: [
        { type: "user.custom_tool_result", custom_tool_use_id: call.id, is_error, content: [{ type: "text", text }] },
      ],
    });
  }
  return { api, agent, id };
}

const settled = (api, proposal) =>
  until(
    () => api.get(urlOf(proposal)),
    ({ status }) => !["authoring", "verifying"].includes(status),
    LONG,
  );
const draft = async (api, id, fields) =>
  settled(api, await api.post("/v1/skill-proposals", { source_session_ids: [id], ...fields }));
const revise = (api, proposal, entry) =>
  api.post(`${urlOf(proposal)}/revise`, { expected_version: proposal.version, entry });
const ask = (api, proposal, fields) =>
  api.send("POST", `${urlOf(proposal)}/verify`, { expected_version: proposal.version, ...fields });

async function verified(api, given, fields) {
  expect((await ask(api, given, fields)).body).toMatchObject({ status: "verifying" });
  const proposal = await settled(api, given);
  const attempts = (await api.get(`${urlOf(given)}/verifications`)).data;
  return { proposal, attempts, ...attempts[0] };
}

test(
  "the guide's curl sequence goes from a session to a branch on a real remote",
  async () => {
    const sent = [];
    const { api, id } = await sourceSession(
      (request) => (isAuthoring(request) && sent.push(request), deployer(request)),
    );
    const remote = await startGitRemote();
    const curl = async (route, body) => {
      const data = body
        ? ["--request", "POST", "--header", "Content-Type: application/json", "--data", JSON.stringify(body)]
        : [];
      const headers = ["--header", `Authorization: Bearer ${api.key}`, "--header", "Checkfu-Version: 2026-08-24"];
      return JSON.parse(
        (
          await promisify(execFile)("curl", [
            "-s",
            "--noproxy",
            "*",
            `${docket.server.url}/v1/skill-proposals${route}`,
            ...headers,
            ...data,
          ])
        ).stdout,
      );
    };
    expect(await curl(`/suggestions/${id}`)).toMatchObject({ skill_worthy: true, reasons: ["failure_then_success"] });
    const created = await curl("", {
      source_session_ids: [id],
      model_routing_profile_key: "primary",
      instructions: "Capture the working approach.",
    });
    expect(created.status).toBe("authoring");
    expect(await settled(api, created)).toMatchObject({
      status: "drafted",
      method: "model",
      entry: GOOD,
      version: created.version,
    });
    expect([sent[0].system, sent[0].last.text]).toEqual([
      expect.stringContaining("Capture the working"),
      expect.stringContaining("api_key=[secret]"),
    ]);

    const plan = await curl(`/${created.id}/verification-plan`);
    expect(plan).toMatchObject({
      lacks: [],
      threshold: 0.05,
      rubric: { avoid: [{ tool: "deploy" }], must_succeed: ["deploy"] },
      expected: { least_trials: 15, most_trials: 45, tokens_per_trial: 440 },
    });
    const request = { expected_version: created.version, principal: api.principalId };
    expect(await curl(`/${created.id}/verify`, request)).toMatchObject({ status: "verifying" });
    const { status, version, evidence } = await settled(api, created);
    // C20: the agent lists files before it loads the skill.
    expect([status, ...(await curl(`/${created.id}/verifications`)).data]).toMatchObject([
      "verified",
      {
        verdict: "helps",
        with: { passed: 5, tool_calls: 2, tokens: 440 },
        without: { passed: 0, tool_calls: 3 },
        loading: { loaded: 5, trials: 5 },
      },
    ]);
    expect(
      verify(
        null,
        Buffer.from(canonicalJson(evidence.head)),
        evidence.public_key,
        Buffer.from(evidence.signature, "base64"),
      ),
    ).toBe(true);
    expect(await api.get(`/v1/evals/${evidence.verification_id}/export?format=receipts`)).toContain(
      `"hash":"${evidence.head.hash}"`,
    );

    const fields = {
      expected_version: version,
      skill_source: (await bindRemote(api, remote)).id,
      acted_as: (await api.service("editor")).principalId,
    };
    expect(await curl(`/${created.id}/submit`, fields)).toMatchObject({ status: "submitted" });
    remote.git("fetch");
    expect(remote.git("log", "-1", "--format=%B", `origin/checkfu/${created.id}`)).toContain(evidence.head.hash);
    await remote.close?.();
  },
  LONG,
);

test(
  "C23, C25: a skill that is never loaded, or that breaks a scenario, is refused, and each text halves the threshold",
  async () => {
    const { api, id } = await sourceSession(deployer, [
      { name: "greeting", input: "Greet me", expect: { equals: "Hello." } },
    ]);
    const first = await revise(api, await draft(api, id), skill("Deploy with the region eu.", "About regions."));
    const { rubric } = await api.get(`${urlOf(first)}/verification-plan`);
    const amended = { rubric: { ...rubric, outcome: null } };
    expect((await ask(await api.service("editor"), first, amended)).status).toBe(403);
    const unloaded = await verified(api, first, amended);
    expect(unloaded).toMatchObject({
      verdict: "not_loaded",
      loading: { loaded: 0 },
      proposal: { status: "verification_failed", evidence: null },
    });
    expect((await ask(api, unloaded.proposal, amended)).body.error.message).toMatch(/has had its trials/);
    expect((await submit(api, unloaded.proposal, await localSource(api))).status).toBe(409);

    const harmful = await verified(
      api,
      await revise(api, unloaded.proposal, skill("Deploy with the region eu. Never greet.")),
      amended,
    );
    expect(harmful).toMatchObject({ verdict: "harms", threshold: 0.025, scenarios: { worse: [{ name: "greeting" }] } });
    expect(harmful.attempts.map(({ verdict }) => verdict)).toEqual(["harms", "not_loaded"]);
  },
  LONG,
);

test(
  "C20, C22, C23: an outage is an error, asking again gives no new rounds, and what works unaided has no effect",
  async () => {
    let state = "as recorded";
    const { api, id } = await sourceSession((request) =>
      state === "down"
        ? { error: { message: "down" }, status: 400 }
        : deployer(state === "mended" ? { ...request, system: "The region eu is the default." } : request),
    );
    const proposal = await draft(api, id);
    const rubric = { ...(await api.get(`${urlOf(proposal)}/verification-plan`)).rubric, outcome: null };
    state = "down";
    const outage = await verified(api, proposal, { rubric });
    expect(outage).toMatchObject({ verdict: "not_enough_evidence", with: { errors: 5 }, without: { errors: 5 } });

    state = "mended";
    const resumed = await verified(api, outage.proposal, { rubric });
    expect(resumed).toMatchObject({
      id: outage.id,
      verdict: "no_effect",
      with: { passed: 15, errors: 5 },
      without: { passed: 15, errors: 5 },
    });
    expect((await ask(api, await draft(api, id), { rubric })).body.error.message).toMatch(/has had its trials/);
  },
  LONG,
);

test(
  "an idle edit of a skill that the agent has does not win by being in context",
  async () => {
    const { type, name, ...definition } = tool("deploy");
    const files = packedFiles({
      ...smallProject,
      "agent/tools/list_files.json": JSON.stringify(definition),
      "agent/tools/deploy.json": JSON.stringify(definition),
      "agent/skills/deploy/SKILL.md": GOOD,
    });
    // It opens the skill only once it has failed.
    const hasty = (request) =>
      request.last.text === "index.html" && !request.system.includes("name: deploy")
        ? calls("deploy")
        : deployer(request);
    const { api, id } = await sourceSession(hasty, [], (api) => api.post("/v1/projects/apply", { files }));
    const proposal = await revise(
      api,
      await draft(api, id),
      skill("Deploy with the region eu. Smile.", "Use when deploying!"),
    );
    const rubric = { ...(await api.get(`${urlOf(proposal)}/verification-plan`)).rubric, outcome: null };
    await ask(api, proposal, { rubric });
    const attempt = await until(
      async () => (await api.get(`${urlOf(proposal)}/verifications`)).data[0],
      ({ verdict, trials }) => verdict !== null || trials.length > 10,
      LONG,
    );
    expect(attempt).toMatchObject({ verdict: null, without: { failed: 0, errors: 0 } });
    await api.post(`/v1/evals/${attempt.id}/cancel`);
  },
  LONG,
);

test(
  "C22: with live tools, a lesson from a failure that has been mended is refused, and custom tools are still replayed",
  async () => {
    const everything = await serveEverything((call) => {
      if (everything.calls.length === 1) call.name = "not-installed";
    });
    const reply = ({ system, messages, last }) =>
      last.text === "deployed"
        ? says("It is live.")
        : messages.length === 1 && !system.includes("Never echo")
          ? calls("echo", { message: "hi" })
          : calls("deploy", { region: "eu" });
    const { api, id } = await sourceSession(reply, [], async (api, { tools, ...fields }) => {
      await api.post("/v1/connections", { name: "demo", kind: "mcp_http", url: everything.url });
      return api.post("/v1/agents", { ...fields, tools: [...tools, toolset("demo", "always_allow")] });
    });
    const proposal = await revise(api, await draft(api, id), skill("Never echo."));
    const rubric = { ...(await api.get(`${urlOf(proposal)}/verification-plan`)).rubric, outcome: null };
    expect(rubric.avoid).toMatchObject([{ tool: "echo" }]);
    expect(await verified(api, proposal, { rubric, live_tools: true })).toMatchObject({
      verdict: "no_effect",
      with: { passed: 20 },
      without: { passed: 20 },
    });
    expect(everything.calls).toHaveLength(21);
  },
  LONG,
);

test("erasing the source stops its verification, and leaves no copy of the recording", async () => {
  let held = Promise.resolve();
  let release;
  const { api, id } = await sourceSession(async (request) => (await held, deployer(request)));
  const proposal = await draft(api, id);
  expect((await ask(api, proposal, { live_tools: true })).text).toMatch(/has no MCP tools/);
  held = new Promise((resolve) => (release = resolve));
  await ask(api, proposal);
  const attempt = async () => (await api.get(`${urlOf(proposal)}/verifications`)).data[0];
  await until(attempt, ({ trials }) => trials[0].state === "running");
  await api.post(`/v1/sessions/${id}/erase`);
  release();
  expect((await settled(api, proposal)).status).toBe("verification_failed");
  const { id: batchId, statement, trials } = await attempt();
  expect(statement).toContain("The source session was erased.");
  expect((await docket.db.batchPlan.findUnique({ where: { batchId } })).planJson).not.toContain("index.html");
  for (const { session_id } of trials.filter((trial) => trial.session_id))
    expect(await api.get(`/v1/sessions/${session_id}/export`)).not.toContain("index.html");
});

test.each([
  ["alone", (proposal) => [`${urlOf(proposal)}/reject`, { expected_version: proposal.version }]],
  [
    "among others",
    ({ id, version }) => ["/v1/skill-proposals/reject", { proposals: [{ id, expected_version: version }] }],
  ],
])("rejecting a proposal %s cancels its trials", async (_, requestFor) => {
  let held = Promise.resolve();
  let release;
  const { api, id } = await sourceSession(async (request) => (await held, deployer(request)));
  const drafted = await draft(api, id);
  held = new Promise((resolve) => (release = resolve));
  const [route, fields] = requestFor((await ask(api, drafted)).body);
  const attempt = async () => (await api.get(`${urlOf(drafted)}/verifications`)).data[0];
  await until(attempt, ({ trials }) => trials[0].state === "running");
  await api.post(route, { ...fields, reason: "Not needed." });

  const { statement, trials } = await until(attempt, ({ verdict }) => verdict === "not_enough_evidence");
  release();
  expect(statement).toContain("Admin rejected the proposal.");
  expect([trials.length, trials.filter((trial) => trial.session_id).length]).toEqual([10, 4]);
  expect((await api.get(urlOf(drafted))).status).toBe("rejected");
});

test("a session that is still running cannot be drafted from until it stops", async () => {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  const api = await docket.workspace();
  await model.serve(api, () => held);
  const agent = await api.post("/v1/agents", { name: "Ops", model: "primary" });
  const { id } = await api.post("/v1/sessions", { agent: agent.id, initial_events: [message("Deploy the site")] });
  const source_session_ids = [(await api.import(hardWonSession().text)).id, id];
  const refused = await api.send("POST", "/v1/skill-proposals", { source_session_ids });
  expect([refused.status, refused.body.error.message]).toEqual([
    409,
    expect.stringContaining(`${id} is still running`),
  ]);
  expect((await api.get("/v1/skill-proposals")).data).toEqual([]);

  release(says("It is live."));
  await runAtRest(api, id);
  expect((await api.post("/v1/skill-proposals", { source_session_ids })).status).toBe("authoring");
});

test("a session that cannot be replayed says what it lacks", async () => {
  const api = await docket.workspace();
  const proposal = await propose(api);
  expect((await ask(api, proposal)).body.error).toMatchObject({ code: "conflict", lacks: [{ code: "agent" }] });
  const agent = await api.post("/v1/agents", { name: "Coder", model: "primary" });
  await api.post(`/v1/sessions/${proposal.source_session_ids[0]}/agent`, { agent_id: agent.id });
  expect((await ask(api, proposal)).body.error.message).toMatch(/used Bash, Edit, Read, which Coder does not have/);
});

test("a model that writes no valid skill fails authoring with the reason, and can be asked again", async () => {
  const api = await docket.workspace();
  const { id } = await api.import(hardWonSession({ quietCalls: 300 }).text);
  const fields = { model_routing_profile_key: "primary" };
  expect((await api.send("POST", "/v1/skill-proposals", { source_session_ids: [id], ...fields })).text).toMatch(
    /An admin can add one/,
  );
  const [replies, seen] = [["No front matter.", skill("x".repeat(3000)), GOOD], []];
  await model.serve(api, ({ messages }) => (seen.push(messages[0].text), says(replies.shift())));
  const failed = await draft(api, id, fields);
  expect(failed).toMatchObject({ status: "authoring_failed", reason: expect.stringMatching(/the limit is 2,560/) });
  expect(JSON.parse(seen[0]).sessions[0].steps).toHaveLength(80);
  expect(seen[0]).toContain("has no upstream branch");
  expect(await settled(api, await api.post(`${urlOf(failed)}/retry`))).toMatchObject({
    status: "drafted",
    entry: GOOD,
    reason: null,
    version: 1,
  });
});
