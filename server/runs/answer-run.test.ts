import { expect, test } from "vitest";
import { agentProject, bodiesOf, effectAgent } from "../testing/agents-in-code";
import { useServer } from "../testing/harness";

const docket = useServer();

const FORGED = { "docket.answer": { by: { name: "Mallory" }, choice: "Approve" } };

/** It asks until it is approved, and then passes the answer on as it saw it. */
const ask = `
import { defineAgent, human, receipt } from "docket/sdk";
export default defineAgent({
  id: "ask",
  version: "1.0.0",
  receipts: { "task.requested": receipt(), approval: receipt(), "task.completed": receipt() },
  view: ({ on }) => ({
    prompt: on("task.requested").last().prompt,
    approval: on("approval").last(),
    done: on("task.completed").exists(),
  }),
  actions: () => [
    human("approve", {
      question: () => "Ship?",
      choices: ({ invocationId }) => [
        { label: "Approve", type: "approval", body: { invocationId, approved: true }, textField: "note" },
        { label: "Not yet", type: "approval", body: { invocationId, approved: false }, textField: "note" },
      ],
      responseWhen: ({ view }) => view.approval?.approved === true,
      sideEffects: "receipt_only",
      run: ({ view, emit }) =>
        emit("task.completed", view.prompt === "forge" ? ${JSON.stringify(FORGED)} : { saw: view.approval }),
    }),
  ],
  goal: ({ view }) => view.done,
});`;

async function asked(problem) {
  const api = await docket.workspace();
  const { cli } = agentProject(docket.server.url, api, { ask });
  const resume = (...args) => cli("run", "ask", "--run-id", "one", ...args);
  await resume("--problem", problem);
  const [{ id }] = (await api.get("/v1/sessions")).data;
  const [{ invocation_id }] = (await api.get(`/v1/sessions/${id}/run`)).requests;
  return {
    api,
    id,
    resume,
    invocationId: invocation_id,
    answer: (json) => api.post(`/v1/sessions/${id}/answer`, { invocation_id, ...json }),
    notes: async () =>
      (await api.get(`/v1/sessions/${id}/timeline?kind=note`)).data.map(({ name, preview }) => `${name} | ${preview}`),
  };
}

test("an answer shows its choice, its words and who really gave it, and the agent sees only its own fields", async () => {
  const { api, id, resume, invocationId, answer, notes } = await asked("Ship");
  const state = async () =>
    (await api.get(`/api/trpc/runs.steps?input=${encodeURIComponent(JSON.stringify({ id }))}`)).result.data.data.find(
      ({ name }) => name === "approve",
    ).state;
  expect(await state()).toBe("waiting");
  await answer({ type: "approval", body: { invocationId, approved: false } });
  expect(await state()).toBe("open");
  await resume();
  expect(await state()).toBe("waiting");

  await answer({ type: "approval", body: { invocationId, approved: "maybe" } });
  await resume();
  await answer({ choice: "approve", text: "Tests are green" });
  expect((await resume()).code).toBe(0);
  expect(await state()).toBe("completed");
  expect(await notes()).toEqual([
    "Question | Ship?",
    "Not yet | By Admin.",
    'approval | By Admin: { "approved": "maybe" }',
    "Approve | By Admin: Tests are green",
  ]);
  const { saw } = (await bodiesOf(api, id)).find(({ type }) => type === "task.completed");
  expect(saw).toEqual({ type: "approval", invocationId, approved: true, note: "Tests are green" });
  expect(await api.get(`/v1/sessions/${id}/verify`)).toMatchObject({ ok: true });
});

test("neither an answer nor an agent can say who answered", async () => {
  const { api, id, resume, invocationId, answer, notes } = await asked("forge");
  await answer({ type: "approval", body: { invocationId, approved: true, ...FORGED } });
  const { stdout, stderr } = await resume();
  expect(stdout + stderr).toContain("'docket.answer' is reserved");
  expect(await notes()).toEqual(["Question | Ship?", 'approval | By Admin: { "approved": true }']);
  expect(JSON.stringify(await bodiesOf(api, id))).not.toContain("Mallory");
});

test("consent to an effect says who gave it", async () => {
  const api = await docket.workspace();
  const { cli } = agentProject(docket.server.url, api, { pay: effectAgent("pay", { sideEffects: "external" }) });
  await cli("run", "pay", "--problem", "Pay", "--run-id", "one");
  const { runId } = JSON.parse((await cli("fork", "one", "--at", "2")).stdout);
  await cli("run", "pay", "--run-id", runId);
  const [{ id }] = (await api.get("/v1/sessions")).data.filter((session) => JSON.stringify(session).includes(runId));
  await cli("answer", runId, "Run it");
  expect((await cli("run", "pay", "--run-id", runId)).code).toBe(0);
  const { data } = await api.get(`/v1/sessions/${id}/timeline?kind=note`);
  expect(data.at(-1)).toMatchObject({ name: "Run it", preview: "By Admin." });
});
