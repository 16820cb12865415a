import type { CheckResult } from "@/lib/contracts/evals";
import type { Scenario } from "@/lib/contracts/project";
import type { CommandResult } from "@/lib/contracts/runners";
import { TASK } from "@/lib/contracts/verification";
import { messageOf } from "@/lib/errors";
import { formatCount } from "@/lib/format";
import { oneLine } from "@/lib/text/characters";
import { printJson } from "@/lib/text/json";
import { requireProfile } from "../../connections/profiles";
import { shortHash } from "../../platform/crypto";
import type { Db } from "../../platform/database/database";
import type { Batch, Session, Trial } from "../../platform/database/generated/client";
import type { Services } from "../../platform/services";
import { transact } from "../../platform/work";
import { readOfTypes } from "../../receipts/read";
import { STOP_TYPES } from "../../runs/leased-run";
import { eventIdFrom } from "../../runs/model/events";
import { evaluationOf, judge, withoutModel, type WorkEntry } from "../../runs/model/judge";
import { appendToRun, bodyOfReceipt, entryOf, lastOfTypes, MODEL } from "../../runs/run-stream";
import { readTurns, type Turn } from "../../runs/transcript";
import { lockSessions } from "../../sessions/append-to-sessions";
import type { BatchPlan } from "./batch";
import { applyChecks, applyRubric } from "./checks";

export interface Grade {
  state: "passed" | "failed" | "error";
  checks: CheckResult[];
  interrupted?: boolean;
  /** What a model judge said, and of which answer. */
  judged?: boolean;
  answerHash?: string;
  skillLoaded?: boolean | null;
}

export const errorOf = (message: string, seq: number | null = null): Grade => ({
  state: "error",
  checks: [{ passed: false, seq, message: oneLine(message, 1000) }],
});
const failureOf = (message: string, seq: number): Grade => ({ ...errorOf(message, seq), state: "failed" });

const VERDICT = "span.outcome_evaluation_end";

/** The grade of a run that did not end its turn normally. */
async function gradeOfBadEnd(
  db: Db,
  { streamId, status, erased }: Session,
  harness: string,
): Promise<Grade | "waiting" | undefined> {
  if (erased > 0) return errorOf("Its receipts have been erased.");
  const stop = await lastOfTypes(db, streamId, STOP_TYPES);
  const { error, reason = "" } = bodyOfReceipt<{ error?: string; reason?: string }>(stop) ?? {};
  if (!stop || stop.type === "run.failed") return errorOf(error ?? "The run never started.", stop?.seq);
  if (stop.type === "run.blocked") {
    if (reason.startsWith("waiting for a runner")) return "waiting";
    if (status !== "waiting") return failureOf(`The run stopped short of its goal: ${reason}.`, stop.seq);
    return errorOf(
      "The run asked for a person, or has an external action, which a trial runs only with live tools.",
      stop.seq,
    );
  }
  if (harness !== MODEL) return undefined;
  const ending = bodyOfReceipt<{ stop_reason: { type: string } }>(
    await lastOfTypes(db, streamId, ["session.status_idle"]),
  )?.stop_reason.type;
  if (ending === "end_turn") return undefined;
  const cause = await lastOfTypes(db, streamId, ["session.error"]);
  const message = bodyOfReceipt<{ error: { message: string } }>(cause)?.error.message ?? "The turn did not end.";
  // Running into a limit, or refusing, is the agent's own doing.
  return (ending === "budget_reached" || ending === "refusal" ? failureOf : errorOf)(message, (cause ?? stop).seq);
}

function workOf(turns: Turn[]): WorkEntry[] {
  return turns.flatMap(({ prompt, calls, answer }) => [
    { role: "user", text: prompt },
    ...calls.flatMap(({ name, input, result }) => [
      { role: "tool call", text: `${name} ${printJson(input)}` },
      ...(result ? [{ role: result.failed ? "tool error" : "tool result", text: result.text }] : []),
    ]),
    ...(answer ? [{ role: "assistant", text: answer.text }] : []),
  ]);
}

/** The model-backed agent is graded in its own run. Any other is graded here, and the verdict becomes a receipt too. */
async function judgeAfterwards(
  services: Services,
  session: Session,
  outcome: NonNullable<Scenario["outcome"]>,
  turns: Turn[],
  signal: AbortSignal,
): Promise<void> {
  const { db } = services.database;
  const judgement = await requireProfile({ db, services, actor: session }, "primary").then(
    (model) => judge(model, outcome, workOf(turns), signal),
    withoutModel,
  );
  signal.throwIfAborted();
  const entry = entryOf(
    VERDICT,
    { id: eventIdFrom(session.id), iteration: 0, ...evaluationOf(judgement, false) },
    "trial:verdict",
  );
  await transact(services, async (work) =>
    appendToRun(work, (await lockSessions(work.db, [session.streamId])).get(session.streamId)!, [entry]),
  );
}

async function gradeOutcome(
  services: Services,
  session: Session,
  scenario: Scenario,
  turns: Turn[],
  signal: AbortSignal,
  isModel: boolean,
): Promise<Grade> {
  // An agent in code can declare a receipt of the same type, so only Docket's own key counts.
  const find = async (): ReturnType<typeof lastOfTypes> => {
    const found = await lastOfTypes(services.database.db, session.streamId, [VERDICT]);
    return isModel || found?.key === "trial:verdict" ? found : undefined;
  };
  if (!isModel && !(await find())) await judgeAfterwards(services, session, scenario.outcome!, turns, signal);
  const receipt = await find();
  const {
    result,
    iteration = 0,
    explanation = "The grader gave no verdict.",
  } = bodyOfReceipt<{ result: string; iteration: number; explanation: string }>(receipt) ?? {};
  if (result !== "satisfied" && result !== "max_iterations_reached") return errorOf(explanation, receipt?.seq);
  const passed = result === "satisfied";
  const after = iteration > 0 ? ` after ${formatCount(iteration, "revision")}` : "";
  const message = `The grader found the Outcome ${passed ? "met" : "not met"}${after}.`;
  return { state: passed ? "passed" : "failed", judged: passed, checks: [{ passed, seq: receipt!.seq, message }] };
}

/** A command's transcript repeats the prompt, and may hold others of the tool's own. */
function asOneTurn(turns: Turn[]): Turn[] {
  const answer = turns.findLast((turn) => turn.answer)?.answer;
  const [calls, modelCalls, tokens] = [
    turns.flatMap((turn) => turn.calls),
    turns.flatMap((turn) => [...turn.modelCalls]),
    turns.flatMap((turn) => [...turn.tokens]),
  ];
  return turns
    .slice(0, 1)
    .map((first) => ({ ...first, answer, calls, modelCalls: new Set(modelCalls), tokens: new Map(tokens) }));
}

/** Plain text shows no calls, so a check on them would pass or fail whatever the agent did. */
function rubricForText(
  { turns, expect, outcome }: Scenario,
  rubric: BatchPlan["rubric"],
  { check }: CommandResult,
): BatchPlan["rubric"] {
  const needsTranscript = [expect, ...turns.map((turn) => turn.expect)].some(
    (each) => each.tools_called?.length || each.tools_not_called?.length || each.max_steps || each.max_tokens,
  );
  if (needsTranscript) throw new Error("The command printed plain text, so its calls and tokens cannot be checked");
  if (rubric && !check && !outcome && rubric.contains.length === 0)
    throw new Error("The command printed plain text, and nothing can grade that. Give the runner a --check command");
  return rubric && { ...rubric, avoid: [], must_succeed: [], max_tool_calls: null };
}

async function deterministicChecks(
  scenario: Scenario,
  turns: Turn[],
  lastSeq: number,
  rubric: BatchPlan["rubric"],
): Promise<CheckResult[]> {
  const checks = rubric ? applyRubric(rubric, turns, lastSeq) : [];
  for (const [index, { expect }] of scenario.turns.entries())
    for (const check of await applyChecks(expect, turns.slice(index, index + 1), lastSeq))
      checks.push({ ...check, message: `Turn ${index + 1}: ${check.message}` });
  return [...checks, ...(await applyChecks(scenario.expect, turns, lastSeq))];
}

export interface Subject {
  batch: Batch;
  plan: BatchPlan;
  trial: Trial;
  scenario: Scenario;
  session: Session;
}

async function skillLoaded(
  db: Db,
  { batch, plan: { skill }, trial, session }: Subject,
  command: CommandResult | undefined,
): Promise<boolean | null> {
  if (!skill || trial.arm === "without") return null;
  if (batch.target) return command?.skills_loaded?.includes(skill.name) ?? null;
  if (trial.arm !== "offered") return null;
  const loads = await readOfTypes(db, session.streamId, { types: ["skill.loaded"], limit: 500 });
  return loads.some((receipt) => bodyOfReceipt<{ name: string }>(receipt)?.name === skill.name);
}

/** Grades a trial whose run has stopped. It may instead be due its next turn, or still be waiting for a runner. */
export async function gradeTrial(
  services: Services,
  subject: Subject,
  signal: AbortSignal,
): Promise<Grade | { nextTurn: number } | "waiting"> {
  const { batch, plan, trial, scenario, session } = subject;
  const { db } = services.database;
  const finished = batch.target ? await lastOfTypes(db, session.streamId, ["command.finished"]) : undefined;
  const command = bodyOfReceipt<CommandResult>(finished);
  const loaded = await skillLoaded(db, subject, command);
  const badEnd = await gradeOfBadEnd(db, session, batch.harness);
  if (badEnd === "waiting") return badEnd;
  if (trial.arm === "offered" && (loaded || badEnd?.state !== "error")) {
    const message = `The skill was offered, and ${loaded ? "loaded" : "not loaded"}.`;
    if (loaded || badEnd || (await readTurns(services, session.streamId)).length >= scenario.turns.length)
      return {
        state: loaded ? "passed" : "failed",
        skillLoaded: loaded,
        checks: [{ passed: loaded === true, seq: session.receipts, message }],
      };
  }
  if (badEnd) return { ...badEnd, skillLoaded: loaded };

  const read = await readTurns(services, session.streamId);
  const turns = batch.target ? asOneTurn(read) : read;
  if (turns.length < scenario.turns.length)
    return batch.target
      ? errorOf("A command target takes one turn, and this scenario has several.")
      : { nextTurn: turns.length };
  const about = { skillLoaded: loaded, answerHash: shortHash(batch.id, turns.at(-1)?.answer?.text ?? "") };
  let checks: CheckResult[];
  try {
    const given = trial.scenario === TASK ? plan.rubric : undefined;
    const rubric = command?.transcript === null ? rubricForText(scenario, given, command) : given;
    checks = await deterministicChecks(scenario, turns, session.receipts, rubric);
  } catch (error) {
    return { ...errorOf(`${messageOf(error)}.`, session.receipts), ...about };
  }
  if (command?.check)
    checks.push({
      passed: command.check.passed,
      seq: finished!.seq,
      message: `The check command ${command.check.passed ? "passed" : "failed"}.`,
    });
  const state = checks.every(({ passed }) => passed) ? "passed" : "failed";
  if (!scenario.outcome || state === "failed") return { state, checks, ...about };
  const outcome = await gradeOutcome(services, session, scenario, turns, signal, batch.harness === MODEL);
  return { ...outcome, checks: [...checks, ...outcome.checks], ...about };
}
