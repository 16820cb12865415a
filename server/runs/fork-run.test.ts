import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { bodiesOf } from "../testing/agents-in-code";
import { scratchFolder } from "../testing/folders";
import { useServer } from "../testing/harness";
import { calls, message, runAtRest, says, useModel } from "../testing/model";
import { runDocket } from "../testing/processes";
import { ofType, sdkFor, serveEverything, startSession, textOf, toolset, turn } from "../testing/sessions";

const docket = useServer();
const model = useModel();

/** A session of one turn, in which the model echoes its instructions through a real tool. */
async function recorded() {
  const [api, everything] = [await docket.workspace(), await serveEverything()];
  const orders = [];
  await model.serve(api, ({ system, last, messages }) => {
    orders.push(messages.map(({ role }) => role).join());
    return last.role === "tool" ? says(`${system} ${last.text}`) : calls("echo", { message: system.split(" ")[0] });
  });
  await api.post("/v1/connections", { name: "demo", kind: "mcp_http", url: everything.url });
  const sdk = sdkFor(docket.server.url, api);
  const { id, agent } = await startSession(sdk, { system: "Tea one.", tools: [toolset("demo", "always_allow")] });
  await turn(sdk, id, [message("my private words")]);
  await runAtRest(api, id);
  const after = async (type, of = id) => (await bodiesOf(api, of)).findLastIndex((body) => body.type === type) + 1;
  const fork = async (of, json) => {
    const { session_id } = await api.post(`/v1/sessions/${of}/fork`, { start: true, ...json });
    const run = await runAtRest(api, session_id);
    return { ...run, id: session_id, said: ofType(await bodiesOf(api, session_id), "agent.message").map(textOf) };
  };
  return { api, sdk, id, agent, everything, orders, after, fork };
}

test("a fork onto another version takes tool results from the recording, and asks where it leaves it", async () => {
  const { api, sdk, id, agent, everything, after, fork } = await recorded();
  await sdk.agents.update(agent.id, { system: "Tea two." });
  await sdk.agents.update(agent.id, { system: "Coffee three." });
  const at = await after("user.message");

  expect((await fork(id, { at })).said).toEqual(["Tea one. Echo: Tea"]);
  expect(await fork(id, { at, agent_version: 2 })).toMatchObject({
    said: ["Tea two. Echo: Tea"],
    fork: { session_id: id, at, left_recording_at: null },
  });
  const strayed = await fork(id, { at, agent_version: 3 });
  expect(strayed).toMatchObject({ state: "waiting", calls: [{ input: { message: "Coffee" }, needs: "confirmation" }] });
  expect(strayed.fork.left_recording_at).toBe(await after("replay.diverged", strayed.id));
  expect(everything.calls).toHaveLength(1);
  expect((await api.send("POST", `/v1/sessions/${id}/fork`, { at: 9999 })).status).toBe(400);
});

test("a fork in the middle of a reply or of a call repeats no effect", async () => {
  const { id, everything, orders, after, fork } = await recorded();
  const use = await after("agent.mcp_tool_use");
  expect((await fork(id, { at: use })).said).toEqual(["Tea one. Echo: Tea"]);
  expect(await fork(id, { at: use + 4 })).toMatchObject({ state: "waiting", calls: [{ needs: "confirmation" }] });
  expect(new Set(orders)).toEqual(new Set(["user", "user,assistant,tool"]));
  expect(everything.calls).toHaveLength(1);
});

test("a fork's time counts from when it was made, so it heads the list", async () => {
  const { api, id, after, fork } = await recorded();
  const parent = await api.get(`/v1/sessions/${id}`);
  const child = await fork(id, { at: await after("user.message") });
  const [listed] = (await api.get("/v1/sessions")).data;
  expect(listed.id).toBe(child.id);
  expect(Date.parse(listed.created_at)).toBeGreaterThanOrEqual(Date.parse(parent.updated_at));
  await api.post("/v1/rebuild");
  expect((await api.get(`/v1/sessions/${child.id}`)).created_at).toBe(listed.created_at);
});

test("a message to a paused fork stands after the mark of the fork", async () => {
  const { api, id, after } = await recorded();
  const { session_id } = await api.post(`/v1/sessions/${id}/fork`, { at: await after("run.completed") });
  await api.post(`/v1/sessions/${session_id}/events`, { events: [message("One more thing")] });
  await runAtRest(api, session_id);
  const { data } = await api.get(`/v1/sessions/${session_id}/timeline`);
  const marks = data.filter(({ name, kind }) => name === "Forked" || kind === "user");
  expect(marks.map(({ name, preview }) => name ?? preview)).toEqual(["my private words", "Forked", "One more thing"]);
});

test("a fork is made once for an Idempotency-Key, and a refusal leaves the key free", async () => {
  const { api, id } = await recorded();
  const fork = (at) => api.send("POST", `/v1/sessions/${id}/fork`, { at }, { "idempotency-key": "once" });
  expect((await fork(9999)).status).toBe(400);
  expect((await fork(2)).body).toEqual((await fork(2)).body);
  expect((await fork(3)).status).toBe(409);
  expect((await api.get(`/v1/sessions/${id}/run`)).forks).toHaveLength(1);
});

test("nested forks verify and export, count each call once, and are reached by erasure", async () => {
  const { api, id, after, fork } = await recorded();
  const child = await fork(id, { at: await after("agent.mcp_tool_result") });
  const grandchild = await fork(child.id, { at: await after("run.forked", child.id) });
  expect(new Set([child.run_id, grandchild.run_id]).size).toBe(2);
  expect(grandchild.said).toEqual(["Tea one. Echo: Tea"]);
  expect(await api.get("/v1/usage")).toMatchObject({ model_calls: 4, input_tokens: 400 });

  const check = async (isErased) => {
    for (const each of [id, child.id, grandchild.id]) {
      expect(await api.get(`/v1/sessions/${each}/verify`)).toMatchObject({ ok: true });
      const exported = await api.get(`/v1/sessions/${each}/export`);
      const file = path.join(scratchFolder(), "export.jsonl");
      fs.writeFileSync(file, exported);
      if (each === grandchild.id) expect((await runDocket(["verify", file], {})).code).toBe(0);
      const shown = exported + JSON.stringify(await api.get(`/v1/sessions/${each}/timeline`));
      expect(shown.includes("private words")).toBe(!isErased);
    }
  };
  await check(false);
  await api.post(`/v1/sessions/${id}/receipts/${await after("user.message")}/erase`);
  await check(true);
  expect((await api.send("POST", `/v1/sessions/${grandchild.id}/events`, { events: [message("x")] })).status).toBe(409);
});
