// The model-backed agent, as a spec on the same loop as any other.
import { DocketError } from "@/lib/errors";
import { formatDuration, formatNumber } from "@/lib/format";
import { limits } from "@/lib/limits";
import { callModel, ModelFailure, type Model } from "../../connections/call-model";
import { receipt, type Action, type AgentSpec, type Receipts, type RunContext } from "../../runtime/sdk";
import { MODEL } from "../run-stream";
import { Conversation, needOf, type Call } from "./conversation";
import { EMITTED_TYPES, eventIdFrom, Events, said } from "./events";
import { evaluationOf, judge, withoutModel, workIn } from "./judge";
import { McpFailure, type McpServers } from "./mcp-servers";
import { routeCalls, type ReadSkill } from "./route-calls";
import { systemOf, toolsOf } from "./toolbox";

export interface ModelDeps {
  model(name: string): Promise<Model>;
  mcp: McpServers;
  readSkill: ReadSkill;
  /** Gives the work a signal that also aborts when a person interrupts. */
  interruptible<Result>(signal: AbortSignal, work: (signal: AbortSignal) => Promise<Result>): Promise<Result>;
  /** Shows a reply as it is written. Null starts it again. */
  preview(eventId: string, text: string | null): void;
}

type Context = RunContext<Conversation, Receipts>;
type StepName =
  "begin" | "interrupt" | "list-tools" | "reply" | "call-tool" | "ask-client" | "await-client" | "grade" | "finish";

const serversUnlisted = ({ admission, listings }: Conversation): string[] =>
  Object.keys(admission.connections).filter((name) => !listings.has(name));
const callToMake = ({ calls }: Conversation): Call | undefined => calls.find((call) => !call.result && !needOf(call));

function nextStep(view: Conversation): StepName | undefined {
  if (view.isInterrupted) return "interrupt";
  if (view.status === "idle") return view.queue.length > 0 ? "begin" : undefined;
  if (view.status === "running" && callToMake(view)) return "call-tool";
  if (view.needs.length > 0) return view.isAnnounced ? "await-client" : "ask-client";
  if (view.status === "waiting") return "begin";
  if (view.owesReply) return serversUnlisted(view).length > 0 ? "list-tools" : "reply";
  if (view.outcome) return "grade";
  return view.queue.length > 0 ? "begin" : "finish";
}

function limitReached({ turn, spentUsd, admission: { budget } }: Conversation): string | undefined {
  if (turn.steps >= limits.turn.steps) return `This turn reached its limit of ${limits.turn.steps} model calls.`;
  if (turn.tokens >= limits.turn.tokens)
    return `This turn reached its limit of ${formatNumber(limits.turn.tokens)} tokens.`;
  if (turn.milliseconds >= limits.turn.milliseconds)
    return `This turn reached its limit of ${formatDuration(limits.turn.milliseconds)}.`;
  if (budget && spentUsd === null)
    return "This session has a budget, and its cost is unknown. The model’s profile needs prices, and its server must report usage.";
  if (budget && 100 * spentUsd! >= Number(budget.max_list_cost.amount)) return "This session has spent its budget.";
  return undefined;
}

async function reply({ view, signal, invocationId }: Context, events: Events, deps: ModelDeps): Promise<void> {
  const limit = limitReached(view);
  if (limit) {
    events.error("unknown_error", limit);
    return events.endTurn("budget_reached");
  }
  const [tools, messageId] = [toolsOf(view), eventIdFrom(invocationId, "message")];
  const shared = { model_request_start_id: events.emit("span.model_request_start") };
  try {
    const { text, reasoning, calls, ending, usage } = await deps.interruptible(signal, async (signal) =>
      callModel(await deps.model(view.admission.agent.model.id), {
        system: systemOf(view.admission),
        messages: view.messages,
        signal,
        maxOutputTokens: limits.turn.outputTokens,
        tools: tools.map(({ alias, description, input_schema }) => ({ name: alias, description, input_schema })),
        timeoutMs: limits.turn.milliseconds - view.turn.milliseconds,
        onText: (piece) => deps.preview(messageId, piece),
      }),
    );
    if (reasoning.trim()) events.emit("agent.thinking", { content: said(reasoning), ...shared });
    if (text.trim()) events.emit("agent.message", { content: said(text), ...shared }, messageId);
    const routed = await routeCalls(view, events, {
      tools,
      calls: ending === "complete" ? calls : [],
      shared,
      readSkill: deps.readSkill,
    });
    events.emit("span.model_request_end", {
      ...shared,
      is_error: false,
      ...usage,
      ...(ending === "interrupted" && { is_interrupted: true }),
    });
    for (const call of routed) call.settle?.();

    const unanswerable = routed.find((call) => call.isUnanswerable);
    if (unanswerable) {
      events.error(
        "unknown_error",
        `No fixture or recording answers this call of ${unanswerable.name}, and this trial cannot make it live.`,
      );
      events.endTurn("retries_exhausted", routed);
    } else if (ending === "refusal") {
      events.error("unknown_error", "The model refused to answer this request.");
      events.endTurn("refusal");
    } else if (ending === "length") {
      events.error(
        "unknown_error",
        `The reply was cut off at the limit of ${formatNumber(limits.turn.outputTokens)} output tokens, or by a full context.`,
      );
      events.endTurn("budget_reached");
    }
  } catch (error) {
    if (!(error instanceof ModelFailure || error instanceof DocketError)) throw error;
    events.emit("span.model_request_end", { ...shared, is_error: true, model_usage: null });
    events.error("model_request_failed_error", error.message);
    events.endTurn("retries_exhausted");
  }
}

async function listTools({ view }: Context, events: Events, { mcp }: ModelDeps): Promise<void> {
  for (const server of serversUnlisted(view)) {
    try {
      events.emit("mcp.listed", { server, tools: await mcp.list(view.admission.connections[server]!) });
    } catch (error) {
      if (!(error instanceof McpFailure)) throw error;
      events.error("mcp_connection_failed_error", `The MCP server \`${server}\` cannot be reached: ${error.message}.`, {
        mcp_server_name: server,
      });
      return events.endTurn("retries_exhausted");
    }
  }
}

const UNKNOWN_EFFECT = "It is not known whether the call took effect, and it was not repeated.";

/** A second attempt never calls the tool, which is what makes this action safe to enter again. */
async function callTool({ view, attempt, signal }: Context, events: Events, deps: ModelDeps): Promise<void> {
  const call = callToMake(view)!;
  if (call.permission === "deny")
    return events.answer(call, said(call.denyMessage || "A person denied this call."), true, { denied: true });
  if (attempt > 1)
    return events.answer(call, said(`Docket stopped during this call. ${UNKNOWN_EFFECT}`), true, {
      effect_unknown: true,
    });
  const began = performance.now();
  try {
    const connection = view.admission.connections[call.server!] ?? "";
    const { content, is_error } = await deps.interruptible(signal, (signal) =>
      deps.mcp.call(connection, { tool: call.name, input: call.input }, signal),
    );
    events.answer(call, content, is_error, { duration_ms: Math.round(performance.now() - began) });
  } catch (error) {
    if (!(error instanceof McpFailure)) throw error;
    const about = { effect_unknown: error.sent, duration_ms: Math.round(performance.now() - began) };
    events.answer(
      call,
      said(`The call failed: ${error.message}. ${error.sent ? UNKNOWN_EFFECT : "It was not made."}`),
      true,
      about,
    );
  }
}

async function grade({ view, signal }: Context, events: Events, deps: ModelDeps): Promise<void> {
  const outcome = view.outcome!;
  const about = { outcome_id: outcome.outcome_id, iteration: outcome.iteration };
  const outcome_evaluation_start_id = events.emit("span.outcome_evaluation_start", about);
  const judgement = await deps
    .interruptible(signal, async (signal) =>
      judge(await deps.model(view.admission.agent.model.id), outcome, workIn(view.messages), signal),
    )
    .catch(withoutModel);
  const evaluation = evaluationOf(judgement, outcome.iteration + 1 < outcome.max_iterations);
  events.emit("span.outcome_evaluation_end", { ...about, outcome_evaluation_start_id, ...evaluation });
}

type Perform = (context: Context, events: Events, deps: ModelDeps) => unknown;

const MAX_ATTEMPTS = 5;

/** A step that brings its worker down every time would otherwise be paid for without end. */
const bounded =
  (perform: Perform): Perform =>
  (context, events, deps) => {
    if (context.attempt <= MAX_ATTEMPTS) return perform(context, events, deps);
    events.error(
      "unknown_error",
      `Docket was stopped ${MAX_ATTEMPTS} times during this model call. See the server’s log.`,
    );
    events.endTurn("retries_exhausted");
  };

export function modelSpec(deps: ModelDeps): AgentSpec<Conversation> {
  const step = (
    id: StepName,
    kind: Action["kind"],
    perform: Perform,
    more: Partial<Action<Conversation>> = {},
  ): Action<Conversation> => ({
    id,
    kind,
    sideEffects: "query",
    ...more,
    when: ({ view }) => nextStep(view) === id,
    run: (context) => perform(context, new Events(context), deps),
  });
  // These only change the status, and an input that arrives meanwhile may call for another.
  const ifStill = (id: StepName): Partial<Action<Conversation>> => ({
    sideEffects: "receipt_only",
    commitWhen: ({ view }) => nextStep(view) === id,
  });
  const actions = [
    step("begin", "action", (_, events) => events.emit("session.status_running"), ifStill("begin")),
    step("finish", "action", (_, events) => events.endTurn("end_turn"), ifStill("finish")),
    step("interrupt", "action", (_, events) => events.endTurn("end_turn"), { sideEffects: "receipt_only" }),
    step("list-tools", "tool", listTools),
    step("reply", "assistant", bounded(reply)),
    step("call-tool", "tool", callTool),
    step("grade", "assistant", bounded(grade)),
    step(
      "ask-client",
      "action",
      ({ view }, events) =>
        events.emit("session.status_idle", {
          stop_reason: { type: "requires_action", event_ids: view.needs.map(({ id }) => id) },
          stop_details: null,
        }),
      {
        commitWhen: ({ view, selectedView }) =>
          nextStep(view) === "ask-client" && view.needs.length === selectedView.needs.length,
      },
    ),
    { ...step("await-client", "human", () => {}), responseWhen: ({ view }) => nextStep(view) !== "await-client" },
  ] satisfies Action<Conversation>[];
  return {
    id: MODEL,
    version: "1",
    receipts: Object.fromEntries(EMITTED_TYPES.map((type) => [type, receipt()])),
    view: ({ chain }) => new Conversation(chain()),
    actions: () => actions,
    goal: ({ view }) => nextStep(view) === undefined,
    // A turn has limits of its own.
    maxIterations: Infinity,
  };
}
