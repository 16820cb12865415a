import { TASK, verificationContracts, type Verification } from "@/lib/contracts/verification";
import { formatCount } from "@/lib/format";
import {
  judgeLoading,
  judgeScenarios,
  judgeTask,
  measure,
  thresholdOf,
  trialsIn,
  type Arm,
  type Verdict,
} from "@/lib/verification-rule";
import { authorize } from "../../access/actor";
import { read } from "../../access/operation";
import { presentTrial, withRequester, type NamedBatch } from "../../evals/report";
import { planOf, trustStatement, waitingFor } from "../../evals/trials/batch";
import type { Db } from "../../platform/database/database";
import type { Trial } from "../../platform/database/generated/client";
import { loadProposal } from "../proposal-resource";
import { standingOf, type Standing } from "./rounds";

const outOf = (arm: Arm): string => `${arm.passed} of ${trialsIn(arm)}`;

function causeOf(
  { verdict, stopped, attempt, planned, passed, failed, errors }: NamedBatch,
  { task, scenarios, offered, loads }: Standing,
): string {
  if (verdict === null) return `${passed + failed + errors} of the ${planned} trials planned so far have finished.`;
  if (stopped) return stopped;
  if (verdict === "not_loaded")
    return loads.trials > 0
      ? "The agent never loaded the skill. Make its description say when to use it."
      : `Offered by its description alone, the skill was loaded in ${outOf(offered)} trials. Make the description say when to use it.`;
  const onTask = judgeTask(task, thresholdOf(attempt!));
  if (onTask === null)
    return "Every trial of the last round ended in an error. Mend the cause, and verify again to use the rounds that are left.";
  if (onTask === "harms") return "The agent does better without it.";
  if (onTask === "no_effect") return "A gain of 30 points or more is ruled out.";
  if (onTask !== "helps") return "After four rounds, chance could still explain the difference.";
  const regression = judgeScenarios([...scenarios.values()]);
  if (regression)
    return regression === "harms"
      ? "But the agent’s scenarios get worse with it."
      : "But errors in the agent’s scenarios leave a regression possible.";
  if (trialsIn(offered) > 0 && judgeLoading(offered))
    return "But errors left it unclear whether the skill gets loaded.";
  return scenarios.size > 0
    ? `Chance does not explain that, and the agent’s ${formatCount(scenarios.size, "scenario")} show no regression.`
    : "Chance does not explain that. The agent has no scenarios to check for a regression.";
}

function meanOf(trials: Trial[], arm: string, column: "tokens" | "toolCalls"): number | null {
  const values = trials
    .filter((trial) => trial.arm === arm && (trial.state === "passed" || trial.state === "failed"))
    .map((trial) => trial[column]);
  return values.length === 0 || values.includes(null)
    ? null
    : (values as number[]).reduce((sum, value) => sum + value) / values.length;
}

async function present(db: Db, batch: NamedBatch): Promise<Verification> {
  const standing = await standingOf(db, batch.id);
  const { task, offered, scenarios, loads } = standing;
  const trials = await db.trial.findMany({
    where: { batchId: batch.id, scenario: TASK },
    orderBy: { position: "asc" },
  });
  const armOf = (arm: "with" | "without"): Verification["with"] => ({
    ...task[arm],
    tokens: meanOf(trials, arm, "tokens"),
    tool_calls: meanOf(trials, arm, "toolCalls"),
  });
  const errors = task.with.errors + task.without.errors;
  const hadPlainText = trials.some(
    ({ state, toolCalls }) => (state === "passed" || state === "failed") && toolCalls === null,
  );
  const counts = `The task passed in ${outOf(task.with)} trials with the skill, and ${outOf(task.without)} without.`;
  const worse = [...scenarios].filter(
    ([, arms]) => batch.verdict !== null && arms.with.passed < arms.without.passed + arms.without.errors,
  );
  return {
    id: batch.id,
    type: "verification",
    proposal_id: batch.proposalId!,
    revision: batch.revision!,
    attempt: batch.attempt!,
    threshold: thresholdOf(batch.attempt!),
    verdict: batch.verdict as Verdict | null,
    statement: [
      trialsIn(task.with) > 0 && trialsIn(task.without) > 0 && counts,
      causeOf(batch, standing),
      hadPlainText && "Checks on tool calls were left out where the command printed plain text.",
      errors > 0 && `${formatCount(errors, "error")} counted against the skill.`,
    ]
      .filter(Boolean)
      .join(" "),
    trust_statement: trustStatement(batch),
    rubric: (await planOf(db, batch.id)).rubric!,
    agent_version: batch.agentVersion!,
    target: batch.target,
    with: armOf("with"),
    without: armOf("without"),
    ...measure(task),
    loading:
      trialsIn(offered) > 0 ? { loaded: offered.passed, trials: trialsIn(offered) } : loads.trials > 0 ? loads : null,
    scenarios: { total: batch.scenarios - 1, worse: worse.slice(0, 50).map(([name, arms]) => ({ name, ...arms })) },
    trials: trials.map(presentTrial),
    progress: { planned: batch.planned, passed: batch.passed, failed: batch.failed, errors: batch.errors },
    waiting: await waitingFor(db, batch),
    principal: batch.requestedBy,
    created_at: batch.createdAt.toISOString(),
  };
}

export const listVerifications = read(verificationContracts.list, async (context, { id }) => {
  const { db } = context;
  authorize(context.actor, "sessions:read");
  const [sourceSessionId = ""] = (await loadProposal(context, id)).source_session_ids;
  const data: Verification[] = [];
  for (const batch of await db.batch.findMany({
    where: { sourceSessionId },
    include: withRequester,
    orderBy: { attempt: "desc" },
    take: 50,
  }))
    data.push(await present(db, batch));
  return { data };
});
