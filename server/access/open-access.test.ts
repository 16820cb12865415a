import { describe, expect, test } from "vitest";
import { readSettings } from "../platform/settings";
import { postgres } from "../testing/folders";
import { client, startWithoutPages, useServer } from "../testing/harness";
import { message, says, useModel } from "../testing/model";
import { hardWonSession, Transcript } from "../testing/transcripts";

const docket = useServer();
const model = useModel();

/** Collects a response as it arrives. */
async function listen(url, key) {
  const response = await fetch(url, { headers: { "x-api-key": key } });
  expect(response.status).toBe(200);
  const stream = { text: "", isOpen: true };
  void (async () => {
    for await (const chunk of response.body) stream.text += Buffer.from(chunk);
  })()
    .catch(() => {})
    .finally(() => (stream.isOpen = false));
  return stream;
}

// Far less than the ten seconds after which a quiet stream checks by itself.
const hasEnded = (stream) => expect.poll(() => stream.isOpen, { timeout: 4000 }).toBe(false);

test.each([
  ["its key is revoked", async (api) => api.post(`/v1/api-keys/${(await api.get("/v1/api-keys")).data[0].id}/revoke`)],
  ["its principal is removed", (api, { principalId }) => api.post(`/v1/principals/${principalId}/remove`)],
])("a quiet stream ends at once when %s, and others stay open", async (_, endAccess) => {
  const api = await docket.workspace();
  const route = `${docket.server.url}${(await api.import(hardWonSession().text)).path}/follow`;
  const reader = await api.service("viewer");
  const [theirs, ours] = [await listen(route, reader.key), await listen(route, api.key)];
  await expect.poll(() => theirs.text).toContain("changed");
  await endAccess(api, reader);
  await hasEnded(theirs);
  expect(theirs.text).toContain('"code":"unauthenticated"');
  expect(ours.isOpen).toBe(true);
});

test("a download breaks off when its principal is removed", async () => {
  const api = await docket.workspace();
  const transcript = new Transcript();
  for (let n = 0; n < 30; n++) transcript.user("word ".repeat(200_000));
  const { path } = await api.import(transcript.text);
  const reader = await api.service("viewer");
  const response = await fetch(`${docket.server.url}${path}/export`, { headers: { "x-api-key": reader.key } });
  await api.post(`/v1/principals/${reader.principalId}/remove`);
  await expect(response.text()).rejects.toThrow(/terminated/);
});

test("a runner key takes only its workspace’s work, and reports only on the lease that it holds", async () => {
  const [api, other] = [await docket.workspace(), await docket.workspace()];
  const [holder, rival, stranger] = await Promise.all(
    [api, api, other].map((w) => w.service("editor", ["runs:execute"])),
  );
  const agent = await api.post("/v1/projects/apply", {
    files: [
      {
        path: "checkfu.json",
        content: '{"name":"a","harness":"mine","model_routing_profile":"primary","environment":"default"}',
      },
      { path: "agent/instructions.md", content: "# A\n" },
    ],
  });
  await api.post("/v1/sessions", { agent: agent.id, initial_events: [message("Go")] });
  const offers = { agents: [{ id: "mine", version: "1", seed: "task.requested" }] };
  const take = (runner, id) =>
    runner.send("POST", `/v1/runners/${id}/take`, { name: id, offers, kinds: ["run"], lease_seconds: 60 });

  expect((await take(stranger, "stranger")).body).toEqual({ task: null });
  const { id, lease } = (await take(holder, "holder")).body.task;
  expect((await take(rival, "rival")).body).toEqual({ task: null });
  expect((await take(rival, "holder")).status).toBe(409);
  const calls = {
    read: { after: 0 },
    append: { head: null, entries: [{ type: "note.added", key: "k", body: "{}" }] },
    call: { call: { invocationId: "i", attempt: 1, targetGroup: null } },
    finish: { result: {} },
  };
  for (const runner of [rival, stranger]) {
    for (const [verb, body] of Object.entries(calls))
      expect((await runner.send("POST", `/v1/tasks/${id}/${verb}`, { lease, ...body })).status, verb).toBe(404);
    await runner.post("/v1/runners/holder/leave", { leases: [lease] });
  }
  expect((await take(rival, "rival")).body).toEqual({ task: null });
  expect((await holder.post(`/v1/tasks/${id}/read`, { lease, after: 0 })).data.length).toBeGreaterThan(0);
});

describe.runIf(postgres)("on another process", () => {
  test("a stream carries the reply as it is written, and ends when its key is removed", async ({ onTestFinished }) => {
    const { databaseUrl, dataDir } = docket.server.services.settings;
    const settings = readSettings({ DATABASE_URL: databaseUrl, DOCKET_DATA_DIR: dataDir, PORT: "0" });
    const second = await startWithoutPages({ ...settings, runsJobs: false });
    onTestFinished(second.close);
    const api = await docket.workspace();
    await model.serve(api, () => says("Hello from afar"));
    const { id } = await api.post("/v1/sessions", {
      agent: (await api.post("/v1/agents", { name: "A", model: "primary" })).id,
    });
    const reader = await api.service("viewer");
    const stream = await listen(`${second.url}/v1/sessions/${id}/events/stream?event_deltas=agent.message`, reader.key);
    await client(second.url, api.key).post(`/v1/sessions/${id}/events`, { events: [message("Hi")] });
    // A delta is never stored, so it can only have come as a signal.
    await expect
      .poll(() => stream.text, { timeout: 30_000 })
      .toMatch(/event_delta[^]*event: agent.message[^]*Hello from afar/);
    await api.post(`/v1/principals/${reader.principalId}/remove`);
    await hasEnded(stream);
  });
});
