import { says, until, useModel } from "./model";

export const lookUp = {
  type: "custom",
  name: "look_up",
  description: "Finds an order.",
  input_schema: { type: "object" },
};
export const verdict = (pass) => says(JSON.stringify({ pass, reason: "Because." }));

/** Gives a function that makes a workspace with one agent, whose model answers with `reply`. */
export function useEvaluatedAgent(docket) {
  const model = useModel();
  return async (reply, scenarios, fields) => {
    const api = await docket.workspace();
    await model.serve(api, reply, { prices: { input: 1, output: 10 } });
    const agent = { name: "Support", model: "primary", system: "Old.", tools: [lookUp], scenarios, ...fields };
    return { api, agent: await api.post("/v1/agents", agent) };
  };
}

export async function finished(api, { id }) {
  await until(
    () => api.get(`/v1/evals/${id}`),
    ({ verdict }) => verdict !== "running",
    200_000,
  );
  const report = await api.get(`/v1/evals/${id}/export`);
  const trialsOf = async (name) => (await api.get(`/v1/evals/${id}/trials?scenario=${name}`)).data;
  return { ...report, id, trialsOf, byName: Object.fromEntries(report.scenarios.map((row) => [row.name, row])) };
}

export const evaluate = async (api, agent, fields) =>
  finished(api, await api.post("/v1/evals", { agent_id: agent.id, ...fields }));
