import { expect, test } from "vitest";
import { evaluate, useEvaluatedAgent, verdict } from "../testing/evaluations";
import { useServer } from "../testing/harness";
import { calls, isGrading, message, runAtRest, says } from "../testing/model";

const agentWith = useEvaluatedAgent(useServer());

test("a session becomes a scenario that passes, with its secrets masked", async () => {
  const { api, agent } = await agentWith(
    (request) =>
      isGrading(request)
        ? verdict(true)
        : request.last.role === "tool"
          ? says("Sent.")
          : calls("look_up", { order: 7 }),
    [],
  );
  const { id } = await api.post("/v1/sessions", { agent: agent.id, initial_events: [message("Where is order 7?")] });
  const content = [{ type: "text", text: "sent, token=abcdef123456" }];
  await api.post(`/v1/sessions/${id}/events`, {
    events: [{ type: "user.custom_tool_result", custom_tool_use_id: (await runAtRest(api, id)).calls[0].id, content }],
  });
  await runAtRest(api, id);
  const { version, scenario } = await api.post(`/v1/sessions/${id}/scenario`);
  expect([version, scenario.fixtures[0].result, scenario.expect.tools_called]).toEqual([
    2,
    "sent, token=[secret]",
    [{ name: "look_up" }],
  ]);
  expect((await evaluate(api, agent)).evaluation.verdict).toBe("passed");
});
