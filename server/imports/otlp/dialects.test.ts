import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { context, propagation, trace } from "@opentelemetry/api";
import { OTLPTraceExporter as JsonExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { OTLPTraceExporter as ProtobufExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { BatchSpanProcessor, NodeTracerProvider, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-node";
import { generateText, stepCountIs, streamText, tool } from "ai";
import { expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { useServer } from "../../testing/harness";
import { listen } from "../../testing/sessions";
import { requestOf, says, Trace } from "../../testing/spans";
import { conversationOf, onlySession } from "../../testing/timelines";

const docket = useServer();

const exporterFor = (api, Exporter, compression) =>
  new Exporter({
    url: `${docket.server.url}/v1/traces`,
    headers: { authorization: `Bearer ${api.key}` },
    compression,
    timeoutMillis: 60_000,
  });

test("the real exporters, in JSON and in protobuf, deliver one and the same span", async () => {
  const api = await docket.workspace();
  const exporters = [exporterFor(api, JsonExporter), exporterFor(api, ProtobufExporter, "gzip")];
  const provider = new NodeTracerProvider({ spanProcessors: exporters.map((each) => new BatchSpanProcessor(each)) });
  const attributes = {
    "gen_ai.operation.name": "chat",
    "gen_ai.input.messages": JSON.stringify([says("user", "こんにちは")]),
    "gen_ai.output.messages": JSON.stringify([says("assistant", "Hello")]),
    "gen_ai.usage.input_tokens": 12,
    "gen_ai.request.temperature": 0.5,
    "gen_ai.response.finish_reasons": ["stop"],
  };
  provider.getTracer("test").startSpan("chat", { attributes }).addEvent("first token").end();
  await provider.shutdown();
  const { id, totals } = await onlySession(api);
  expect(totals).toMatchObject({ receipts: 1, model_calls: 1, input_tokens: 12, output_tokens: null });
  expect(await conversationOf(api, id)).toEqual(["user: こんにちは", "assistant: Hello"]);
  expect(
    await docket.db.receipt.count({ where: { stream: { workspaceId: api.workspaceId }, type: "traces.create" } }),
  ).toBe(2);
});

/** A model that asks for the weather, and then answers. */
async function weatherModel() {
  const call = {
    index: 0,
    id: "call_1",
    type: "function",
    function: { name: "weather", arguments: '{"city":"Oslo"}' },
  };
  const replies = [{ tool_calls: [call] }, { content: "It is raining in Oslo." }, { content: "Take a coat." }];
  const baseURL = await listen((_, response, { stream }) => {
    const message = { role: "assistant", ...replies.shift() };
    const choice = { index: 0, finish_reason: message.content ? "stop" : "tool_calls" };
    const reply = (part) =>
      JSON.stringify({
        id: `r${replies.length}`,
        choices: [{ ...choice, ...part }],
        usage: { prompt_tokens: 50, completion_tokens: 7 },
      });
    response.setHeader("content-type", stream ? "text/event-stream" : "application/json");
    response.end(stream ? `data: ${reply({ delta: message })}\n\ndata: [DONE]\n\n` : reply({ message }));
  });
  return createOpenAICompatible({ name: "mock", apiKey: "dummy", baseURL })("m");
}

const sdkCalls = {
  generateText: async (options) => (await generateText(options)).response,
  async streamText(options) {
    const result = streamText(options);
    await result.consumeStream();
    return result.response;
  },
};

test.each(Object.keys(sdkCalls))("two real %s calls with telemetry on read as one conversation", async (name) => {
  const api = await docket.workspace();
  const provider = new NodeTracerProvider({
    spanProcessors: [new SimpleSpanProcessor(exporterFor(api, ProtobufExporter))],
  });
  provider.register();
  onTestFinished(() => [trace, context, propagation].forEach((global) => global.disable()));
  const shared = {
    model: await weatherModel(),
    system: "Be brief.",
    tools: { weather: tool({ inputSchema: z.object({ city: z.string() }), execute: async () => ({ sky: "rain" }) }) },
    stopWhen: stepCountIs(3),
    experimental_telemetry: { isEnabled: true, tracer: provider.getTracer("ai"), metadata: { sessionId: "chat-1" } },
  };
  const asked = { role: "user", content: "Weather in Oslo?" };
  const response = await sdkCalls[name]({ ...shared, messages: [asked] });
  await sdkCalls[name]({
    ...shared,
    messages: [asked, ...response.messages, { role: "user", content: "What to wear?" }],
  });
  await provider.forceFlush();
  await provider.shutdown();

  const { id, totals } = await onlySession(api);
  expect(totals).toMatchObject({ model_calls: 3, tool_calls: 1, input_tokens: 150, output_tokens: 21 });
  expect(await conversationOf(api, id)).toEqual([
    "System: Be brief.",
    "user: Weather in Oslo?",
    'weather: {"city":"Oslo"} -> {"sky":"rain"}',
    "assistant: It is raining in Oslo.",
    "user: What to wear?",
    "assistant: Take a coat.",
  ]);
});

const dialects = {
  OpenInference(trace) {
    trace.span("llm", [0, 10], {
      "openinference.span.kind": "LLM",
      "llm.input_messages.0.message.role": "user",
      "llm.input_messages.0.message.content": "List the files",
      "llm.output_messages.0.message.role": "assistant",
      "llm.output_messages.0.message.content": "Listing",
      "llm.token_count.prompt": 30,
      "llm.token_count.completion": 4,
    });
    trace.span("run", [11, 20], {
      "openinference.span.kind": "TOOL",
      "tool.name": "Bash",
      "input.value": { command: "ls" },
      "output.value": "a.txt",
    });
  },
  OpenLLMetry(trace) {
    trace.span("openai.chat", [0, 10], {
      "llm.request.type": "chat",
      "gen_ai.prompt.0.role": "user",
      "gen_ai.prompt.0.content": "List the files",
      "gen_ai.completion.0.content": "Listing",
      "gen_ai.completion.0.tool_calls.0.id": "c1",
      "gen_ai.completion.0.tool_calls.0.name": "Bash",
      "gen_ai.completion.0.tool_calls.0.arguments": { command: "ls" },
      "gen_ai.usage.prompt_tokens": 30,
      "gen_ai.usage.completion_tokens": 4,
    });
    trace.span("Bash.tool", [11, 20], {
      "traceloop.span.kind": "tool",
      "traceloop.entity.name": "Bash",
      "traceloop.entity.output": "a.txt",
    });
  },
  "Claude Code"(trace) {
    const parent = trace.span("claude_code.interaction", [0, 30], { user_prompt: "List the files" });
    const usage = { input_tokens: 5, cache_read_tokens: 25, output_tokens: 4 };
    trace.span("claude_code.llm_request", [1, 10], { ...usage, "response.model_output": "Listing" }, { parent });
    const call = trace.span("claude_code.tool", [11, 20], { tool_name: "Bash", full_command: "ls" }, { parent });
    call.events = [{ name: "tool.output", attributes: [{ key: "output", value: { stringValue: "a.txt" } }] }];
    trace.span("claude_code.tool.execution", [12, 19], { success: true }, { parent: call });
  },
};

test.each(Object.keys(dialects))("%s spans become messages and calls", async (name) => {
  const api = await docket.workspace();
  const trace = new Trace({ "session.id": "s1" });
  dialects[name](trace);
  await api.post("/v1/traces", trace.text);
  const { id, totals, source } = await onlySession(api);
  expect(source.id).toBe("s1");
  expect(totals).toMatchObject({ model_calls: 1, tool_calls: 1, input_tokens: 30, output_tokens: 4 });
  expect(await conversationOf(api, id)).toEqual(["user: List the files", "assistant: Listing", "Bash: ls -> a.txt"]);
});

test.each([0, 1])("an agent's question precedes a reply that begins with it, in order %i", async (first) => {
  const [api, trace] = [await docket.workspace(), new Trace()];
  const asked = { "gen_ai.input.messages": [says("user", "Why?")] };
  const agent = trace.span("invoke_agent", [0, 20], { "gen_ai.operation.name": "invoke_agent", ...asked });
  const reply = { "gen_ai.operation.name": "chat", ...asked, "gen_ai.output.messages": [says("assistant", "Because")] };
  trace.span("chat", [0, 10], reply, { parent: agent });
  for (const index of [first, 1 - first]) await api.post("/v1/traces", requestOf([trace.spans[index]]));
  expect(await conversationOf(api, (await onlySession(api)).id)).toEqual(["user: Why?", "assistant: Because"]);
});

test("a turn whose start was rounded down does not repeat the answer before it", async () => {
  const api = await docket.workspace();
  const [one, two] = [1, 2].map(() => new Trace({ "gen_ai.conversation.id": "rounded" }));
  const [asked, answered] = [says("user", "Why?"), says("assistant", "Because")];
  const agent = one.span("invoke_agent", [0, 20], {
    "gen_ai.operation.name": "invoke_agent",
    "gen_ai.input.messages": [asked],
    "gen_ai.output.messages": [answered],
  });
  agent.endTimeUnixNano = agent.endTimeUnixNano.replace(/0{6}$/, "600000");
  const late = one.chat([1, 19], [asked], [answered], { parent: agent });
  const next = two.chat([20, 30], [asked, answered, says("user", "Sure?")], [says("assistant", "Yes")]);
  for (const span of [agent, next, late]) await api.post("/v1/traces", requestOf([span]));
  const conversation = await conversationOf(api, (await onlySession(api)).id);
  expect(conversation).toEqual(["user: Why?", "assistant: Because", "user: Sure?", "assistant: Yes"]);
});
