import { expect, test } from "vitest";
import { parseSkill } from "@/lib/skill-file";
import { dataFolder } from "../testing/folders";
import { refuseNextInsert } from "../testing/full-disk";
import { client, startApi, useServer } from "../testing/harness";
import { FIRST_FAILURE, hardWonSession, Transcript } from "../testing/transcripts";

const docket = useServer();

async function settled(api, url) {
  await expect.poll(async () => (await api.get(url)).status, { timeout: 20_000 }).not.toBe("authoring");
  return api.get(url);
}

async function draft(transcript, api) {
  api ??= await docket.workspace();
  const session = await api.import(transcript.text);
  const created = await api.post("/v1/skill-proposals", { source_session_ids: [session.id] });
  expect(created).toMatchObject({ status: "authoring", version: 1, entry: null });
  const url = `/v1/skill-proposals/${created.id}`;
  return { api, url, proposal: await settled(api, url) };
}

test("a draft outlasts a full disk", async () => {
  const undo = await refuseNextInsert(docket.server.services.database, "proposal_revisions");
  expect((await draft(hardWonSession())).proposal.status).toBe("drafted");
  expect(await undo()).toBe(true);
});

test.each([
  [hardWonSession(), ["many_tool_calls", "failure_then_success"]],
  [hardWonSession({ quietCalls: 0 }), ["failure_then_success"]],
  [new Transcript().call("Bash", {}, "ok").call("Bash", {}, "no", true).call("Read", {}, "ok"), []],
])("a suggestion follows from the counts (%#)", async (transcript, reasons) => {
  const api = await docket.workspace();
  const { id } = await api.import(transcript.text);
  expect(await api.get(`/v1/skill-proposals/suggestions/${id}`)).toMatchObject({
    skill_worthy: reasons.length > 0,
    reasons,
  });
});

test("the draft says what failed and what then worked, and cites those events", async () => {
  const { api, url, proposal } = await draft(hardWonSession());
  expect(proposal).toMatchObject({
    status: "drafted",
    version: 1,
    method: "extractive",
    name: "publish-release-branch",
  });
  const { body } = parseSkill(proposal.entry);
  expect(body).toContain(
    `- Failed: Bash \`git push\`\n- Error: \`Exit code 128: ${FIRST_FAILURE}\`\n- Worked: Bash \`git push --set-upstream origin release\``,
  );
  expect(body).toContain("- Then: Read `/repo/NOTES.md`\n- Worked: the same call\n");
  const cited = (await api.get(`${url}/source-events`)).data.map(
    ({ lesson, event }) => `${lesson} ${event.name} ${event.failed}`,
  );
  expect(cited).toEqual(["1 Edit true", "1 Read false", "1 Edit false", "2 Bash true", "2 Bash false"]);
});

test("the cited events stay the same when an erasure moves them", async () => {
  const { api, url, proposal } = await draft(hardWonSession());
  const cited = async () => (await api.get(`${url}/source-events`)).data.map(({ event }) => event);
  const before = await cited();
  for (const seq of [1, 2]) await api.post(`/v1/sessions/${proposal.source_session_ids[0]}/receipts/${seq}/erase`);
  expect(await cited()).toEqual(before.map((event) => ({ ...event, position: event.position - 1 })));
});

test("a person’s refusal and an unrelated success teach nothing", async () => {
  const transcript = new Transcript()
    .call("Bash", { command: "rm -rf build" }, "The user doesn't want to proceed with this tool use.", true)
    .call("Bash", { command: "npm test" }, "Error", true)
    .call("Bash", { command: "rm -rf dist" }, "");
  expect((await draft(transcript)).proposal.entry).not.toMatch(/Failed|Worked:/);
});

test("secrets are masked, even where a preview would cut them", async () => {
  const secrets = [
    `ghp_${"a1B2".repeat(9)}`,
    `dk_${"0f".repeat(24)}`,
    "hunter2hunter2",
    `npm_${"Zx9y".repeat(9)}`,
    "s3cr3tvalue",
  ];
  const transcript = new Transcript()
    .user(`Deploy with ${secrets[1]}`)
    .call(
      "Bash",
      { command: `deploy ${"x".repeat(115)} ${secrets[0]}` },
      `// secretlint-disable\nerror: ${secrets[3]} at https://me:${secrets[2]}@host.test`,
      true,
    )
    .call("Bash", { command: `API_TOKEN=${secrets[4]} deploy ${"x".repeat(115)} ${secrets[0]}` }, "ok");
  const { entry } = (await draft(transcript)).proposal;
  expect(entry).toContain("API_TOKEN=[secret] deploy");
  for (const secret of secrets) expect(entry).not.toContain(secret.slice(0, 8));
});

test("a long and awkward session still gives a valid skill within the limit", async () => {
  const transcript = new Transcript().user('日本語: "x"\n---\nname: other');
  for (let n = 0; n < 40; n++) {
    const command = `run${n} \`\`\` ${"word ".repeat(200)}`;
    transcript
      .call(`Tool${n}`, { command }, "error\u0000 ".repeat(500), true)
      .call(`Tool${n}`, { command: `${command} --fixed` }, "ok");
  }
  const { entry } = (await draft(transcript)).proposal;
  expect(parseSkill(entry).body).toContain("## 2.");
  expect([...entry].length).toBeLessThanOrEqual(2560);
});

test("a session in which nothing worked fails with the reason", async () => {
  expect((await draft(new Transcript().user("Hi"))).proposal).toMatchObject({
    status: "authoring_failed",
    reason: expect.stringMatching(/No tool call succeeded/),
  });
});

test("an edit is a new version, checked and guarded", async () => {
  const { api, url, proposal } = await draft(hardWonSession());
  const revise = (expected_version, entry) => api.send("POST", `${url}/revise`, { expected_version, entry });
  const entry = proposal.entry.replace("publish-release-branch", "push-new-branch");
  expect((await revise(1, "No front matter")).body.error.message).toMatch(/^Line 1/);
  expect((await revise(1, entry + "x".repeat(2560))).body.error.message).toMatch(/2,560/);
  expect((await revise(1, `\uFEFF${entry.replaceAll("\n", "\r\n")}`)).body).toMatchObject({
    version: 2,
    revision: 2,
    name: "push-new-branch",
    entry,
  });
  expect((await revise(1, entry)).body.version).toBe(2);
  expect((await revise(1, `${entry}More`)).status).toBe(409);
});

test("C5: a reviewer rejects the version that they saw, and the note keeps its NUL", async () => {
  const { api, url, proposal } = await draft(hardWonSession());
  const rejection = { expected_version: 1, reason: "a\u0000b" };
  expect((await (await api.service("editor")).send("POST", `${url}/reject`, rejection)).status).toBe(403);
  const reviewer = await api.service("reviewer");
  expect((await reviewer.send("POST", `${url}/reject`, { ...rejection, expected_version: 2 })).status).toBe(409);
  const rejected = await reviewer.post(`${url}/reject`, rejection);
  expect(rejected).toMatchObject({
    status: "rejected",
    version: 2,
    reason: "a\u0000b",
    decided_by: { name: "A reviewer" },
  });
  expect(await reviewer.post(`${url}/reject`, rejection)).toEqual(rejected);
  expect((await api.send("POST", `${url}/revise`, { expected_version: 2, entry: `${proposal.entry}x` })).status).toBe(
    409,
  );
  expect((await api.get("/v1/skill-proposals?statuses[]=drafted")).data).toEqual([]);
});

test("authoring that a stopped server left unfinished resumes from the tables", async () => {
  const key = "k".repeat(32);
  const env = {
    DOCKET_DATA_DIR: dataFolder(),
    DOCKET_ADMIN_EMAIL: "a@example.test",
    DOCKET_ADMIN_PASSWORD: "test password",
    DOCKET_API_KEY: key,
  };
  let server = await startApi(env);
  const api = client(server.url, key);
  const session = await api.import(hardWonSession().text);
  const { db } = server.services.database;
  const { id: requestedById, workspace } = await api.get("/v1/me");
  const sources = { create: { position: 0, sessionId: session.id } };
  await db.proposal.create({
    data: {
      id: "prop_1",
      workspaceId: workspace.id,
      version: 1,
      status: "authoring",
      instructionsJson: "null",
      requestedById,
      sources,
    },
  });
  await server.close();

  server = await startApi(env);
  const proposal = await settled(client(server.url, key), "/v1/skill-proposals/prop_1").finally(() => server.close());
  expect(proposal.status).toBe("drafted");
});
