import { expect, test } from "vitest";
import { evaluate, lookUp, useEvaluatedAgent } from "../testing/evaluations";
import { useServer } from "../testing/harness";
import { calls, says } from "../testing/model";
import { skillText } from "../testing/skills";

const agentWith = useEvaluatedAgent(useServer());

test("a draft is compared with its version, and exported with its text kept as text", async () => {
  const scenarios = [
    { name: "tone", input: "tone", expect: { contains: ["=1+1 | <new>"] }, trials: 5 },
    { name: "2-steady", input: "steady", expect: { not_contains: ["x"] } },
  ];
  const { api, agent } = await agentWith(({ system }) => says(system === "New." ? "=1+1 | <new>" : "old"), scenarios, {
    name: "=Support",
  });
  const [before, after] = [await evaluate(api, agent), await evaluate(api, agent, { system: "New." })];
  expect(after.evaluation).toMatchObject({ verdict: "passed", is_draft: true });
  expect(await api.get(`/v1/evals/${after.id}/compare/${before.id}`)).toMatchObject({
    headline: "1 fixed, 0 broken, 1 unchanged",
    claim: { change: "better" },
    instructions: { before: "Old.", after: "New." },
    changes: [],
  });
  expect((await api.get(`/v1/agents/${agent.id}/verdicts`)).data.map(({ id }) => id)).toEqual([before.id]);
  expect(await api.get(`/v1/evals/${before.id}/export?format=csv`)).toContain('"\'2-steady","passed",1,');
  expect(await api.get(`/v1/evals/${before.id}/export?format=markdown`)).toContain("=1+1 \\| \\<new\\>");
  expect(await api.get(`/v1/evals/${before.id}/export?format=junit`)).toContain("&#60;new&#62;");
});

test("running a scenario more often, or adding one, moves no figure of a comparison", async () => {
  const scenario = (name, input, trials) => ({ name, input, expect: { equals: "yes" }, trials });
  const scenarios = [scenario("easy", "yes", 4), scenario("hard", "no", 1)];
  const { api, agent } = await agentWith(({ last }) => says(last.text), scenarios);
  const [even, uneven] = [await evaluate(api, agent, { trials: 2 }), await evaluate(api, agent)];
  const means = { rate: 0.5, tokens: 110, cost_usd: expect.closeTo(0.0002, 8) };
  expect((await api.get(`/v1/agents/${agent.id}/verdicts`)).data).toMatchObject([{ id: uneven.id, means }]);
  await api.post(`/v1/agents/${agent.id}`, { scenarios: [...scenarios, scenario("new", "yes", 1)] });
  for (const { id } of [uneven, await evaluate(api, agent)])
    expect((await api.get(`/v1/evals/${id}/compare/${even.id}`)).means).toMatchObject({ before: means, after: means });
});

test("a comparison shows the skills and tools that differ, and the tool calls of a trial", async () => {
  const fixtures = [{ tool: "look_up", result: "sent" }];
  const scenarios = [{ name: "one", input: "hi", fixtures, expect: { equals: "yes" }, trials: 2 }];
  const replies = [calls("look_up", {})];
  const { api, agent } = await agentWith(() => replies.shift() ?? says("yes"), scenarios);
  const before = await evaluate(api, agent);
  const files = [
    { path: "agent/skills/refunds/SKILL.md", encoding: "utf-8", content: skillText("refunds") },
    { path: "agent/tools/refund.json", encoding: "utf-8", content: JSON.stringify({ ...lookUp, name: "refund" }) },
  ];
  const after = await evaluate(api, agent, { version: 1, files, removed: [] });
  expect(await api.get(`/v1/evals/${after.id}/compare/${before.id}`)).toMatchObject({
    changes: [
      { name: "Settings", before: expect.not.stringContaining("refund"), after: expect.stringContaining('"refund"') },
      { name: "Skill refunds", before: null, after: skillText("refunds") },
    ],
    tool_calls: { before: 0.5, after: 0 },
  });
});

test("a comparison shows the other files of a skill that differ, between a version and a draft", async () => {
  const scenarios = [{ name: "one", input: "hi", expect: { equals: "yes" } }];
  const { api, agent } = await agentWith(() => says("yes"), scenarios);
  const file = (path, content, encoding = "utf-8") => ({ path: `agent/skills/refunds/${path}`, encoding, content });
  const files = [file("SKILL.md", skillText("refunds")), file("limit.txt", "50"), file("same.txt", "As ever")];
  await api.post("/v1/projects/apply", { agent_id: agent.id, version: 1, files, removed: [] });
  const before = await evaluate(api, agent);
  const changed = [file("limit.txt", "60"), file("stamp.png", "iVBORw0KGgo=", "base64")];
  const after = await evaluate(api, agent, { version: 2, files: changed, removed: [] });
  expect((await api.get(`/v1/evals/${after.id}/compare/${before.id}`)).changes).toEqual([
    { name: "Skill refunds/limit.txt", before: "50", after: "60" },
    { name: "Skill refunds/stamp.png", before: null, after: expect.stringContaining("not text") },
  ]);
});
