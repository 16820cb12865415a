// The receipts of Docket's own runs: the model-backed agent's events, and whatever an agent in code declares.
import { randomUUID } from "node:crypto";
import { ADMISSION_TYPE, isControlType } from "@/lib/receipts/control";
import { isObject, printJson, type JsonObject } from "@/lib/text/json";
import { blocksOf, joinBlocks } from "./claude-code";
import { commandFacts } from "./command";
import { bodyOf, type Body, type Fact, type Reading } from "./reading";
import { anthropicTokens, objectOr, stringOr, textOf } from "./values";

const contentOf = ({ content }: JsonObject): Body => joinBlocks(blocksOf(content));
const note = (name: string, text: unknown): Fact => ({ kind: "note", name, body: bodyOf(textOf(text)) });
const error = (name: string, text: unknown): Fact => ({ kind: "error", name, body: bodyOf(textOf(text)) });

const FORKED = note("Forked", "What follows belongs to this fork alone.");

function modelCallOf(id: unknown, { model, model_usage, cost_usd }: JsonObject): Reading["modelCall"] {
  if (typeof id !== "string") return undefined;
  return {
    id,
    model: stringOr(model, "") || null,
    costUsd: typeof cost_usd === "number" ? cost_usd : null,
    tokens: anthropicTokens(model_usage),
  };
}

/** The reason for a denial is the call's result, and shows there. */
function confirmationOf({ result, deny_message, decided_by }: JsonObject): Fact {
  const decision = result === "allow" ? "Approved" : "Denied";
  const { name } = objectOr(decided_by);
  // Earlier receipts do not say who decided.
  if (typeof name !== "string") return note(decision, deny_message ?? "A person answered the call above.");
  return note(decision, `By ${name}.`);
}

/** The field in which the server says who gave an answer, and which choice it was. Nobody else may write it. */
export const ANSWER_FIELD = "docket.answer";

// The name precedes the person's own words, which could otherwise push it out of the row and end in another.
function answerOf(type: string, { invocationId: _, ...fields }: JsonObject, { by, choice, text }: JsonObject): Fact {
  const said = choice === undefined && Object.keys(fields).length > 0 ? printJson(fields, 2) : stringOr(text, "");
  return note(stringOr(choice, type), `By ${textOf(objectOr(by).name)}${said ? `: ${said}` : "."}`);
}

function factsOf(type: string, body: JsonObject, answer?: Fact): Fact[] {
  const { type: _, ...fields } = body;
  switch (type) {
    case "task.requested":
    case "prompt.received":
      return [{ kind: "user", body: bodyOf(textOf(body.prompt ?? fields)) }];
    case "task.completed":
      return [{ kind: "assistant", body: bodyOf(textOf(body.output ?? fields)) }];
    case "tool.called": {
      // The id only pairs the two facts of this one receipt.
      const callId = randomUUID();
      return [
        { kind: "tool_call", callId, name: stringOr(body.name, "Unnamed tool"), input: body.input },
        { kind: "tool_result", callId, failed: body.failed === true, body: bodyOf(textOf(body.output)) },
      ];
    }
    case "user.message":
    case "agent.message":
    case "agent.thinking":
      return [
        {
          kind: type === "user.message" ? "user" : type === "agent.message" ? "assistant" : "thinking",
          body: contentOf({ content: fields, ...body }),
        },
      ];
    case "agent.tool_use":
    case "agent.custom_tool_use":
    case "agent.mcp_tool_use":
      return [
        {
          kind: "tool_call",
          callId: stringOr(body.id, ""),
          name: stringOr(body.name, "Unnamed tool"),
          input: body.input,
        },
      ];
    case "agent.tool_result":
    case "agent.mcp_tool_result":
    case "user.custom_tool_result": {
      const callId = stringOr(body.tool_use_id ?? body.mcp_tool_use_id ?? body.custom_tool_use_id, "");
      const [failed, refused] = [body.is_error === true, body.denied === true];
      const took = refused ? 0 : (body.duration_ms ?? body.since_approval_ms);
      return [
        {
          kind: "tool_result",
          callId,
          failed,
          refused,
          ...(typeof took === "number" && { durationMs: took }),
          body: contentOf(body),
        },
      ];
    }
    case "user.define_outcome":
      return [note("Outcome", `${textOf(body.description)}\n\nRubric: ${textOf(objectOr(body.rubric).content)}`)];
    case "span.outcome_evaluation_end":
      return body.grader_error
        ? [
            error(
              "Grader error",
              `${textOf(objectOr(body.grader_error).message)}\n\n${textOf(objectOr(body.grader_error).raw)}`,
            ),
          ]
        : [note(`Graded: ${textOf(body.result).replaceAll("_", " ")}`, body.explanation)];
    case "user.tool_confirmation":
      return [confirmationOf(body)];
    case "user.interrupt":
      return [note("Interrupted", "A person stopped the turn.")];
    case "replay.diverged":
      return [note("Left the recording", `The parent session never made this call of ${textOf(body.name)}.`)];
    case "session.error":
      return [error("Error", objectOr(body.error).message)];
    case "command.finished":
      // An agent in code may declare this type for something of its own.
      return "diff" in body ? commandFacts(body) : [note(type, printJson(fields, 2))];
    case "command_target.failed":
      // The run's failure follows, in the same words.
      return [];
    case "run.failed":
      return [error("Run failed", body.error)];
    // A model's fork is admitted anew when it is made, and can take a message before its loop begins.
    case ADMISSION_TYPE:
      return objectOr(body.replay).otherwise === "ask" ? [FORKED] : [];
    case "run.forked":
      return body.agentId === "model" ? [] : [FORKED];
    case "human.requested":
      return body.question ? [note("Question", body.question)] : [];
    case "action.decided":
      return [answer ?? note("Decision", body.run ? "A person let the action run." : "A person stopped the run.")];
    default:
      return isControlType(type) || /^(session|span|trial)\.|^(mcp\.listed|skill\.loaded)$/.test(type)
        ? []
        : [answer ?? note(type, printJson(fields, 2))];
  }
}

function factsWithAnswer(type: string, stored: JsonObject): Fact[] {
  if (!isObject(stored[ANSWER_FIELD])) return factsOf(type, stored);
  const { [ANSWER_FIELD]: about, ...body } = stored;
  const { type: _, ...fields } = body;
  const answer = answerOf(type, fields, objectOr(about));
  const facts = factsOf(type, body, answer);
  // An answer can have a type that means something of its own, such as a new task.
  return facts.includes(answer) ? facts : [...facts, answer];
}

export function readRunReceipt(type: string, body: JsonObject): Reading {
  const isGrading = type === "span.outcome_evaluation_end";
  const callId = isGrading ? body.model && body.id : body.is_error === true ? undefined : body.model_request_start_id;
  return {
    facts: factsWithAnswer(type, body),
    modelCall: modelCallOf(callId, body),
    title: type === "session.updated" ? stringOr(body.title, "") : undefined,
  };
}
