import type { CheckResult, Evaluation, ScenarioResult, Trial } from "@/lib/contracts/evals";
import { formatCount, formatNumber } from "@/lib/format";
import { rateInterval, rateOf } from "@/lib/statistics";
import type { Batch, BatchScenario, Trial as TrialRow } from "../platform/database/generated/client";
import { MODEL } from "../runs/run-stream";
import { trustStatement } from "./trials/batch";
import { RANKS } from "./trials/settle";

export const withRequester = { requestedBy: { select: { id: true, name: true } } } as const;
export type NamedBatch = Batch & { requestedBy: Evaluation["requested_by"] };

type Counters = Pick<
  Batch,
  "planned" | "passed" | "failed" | "errors" | "timed" | "tokens" | "uncounted" | "costUsd" | "unpriced" | "latencyMs"
>;

function figuresOf({
  planned,
  passed,
  failed,
  errors,
  timed,
  tokens,
  uncounted,
  costUsd,
  unpriced,
  latencyMs,
}: Counters): Pick<Evaluation, "trials" | "not_run" | "tokens" | "cost_usd" | "latency_ms"> {
  return {
    trials: { planned, passed, failed, errors },
    not_run: passed + failed + errors - timed,
    tokens: timed === 0 || uncounted > 0 ? null : tokens,
    cost_usd: timed === 0 || unpriced > 0 ? null : costUsd,
    latency_ms: timed === 0 ? null : latencyMs / timed,
  };
}

function headlineOf(batch: Batch): string {
  const { status, scenarios, scenariosPassed, scenariosFlaky, planned, passed, failed, errors } = batch;
  const { not_run } = figuresOf(batch);
  if (status === "running")
    return `${formatNumber(passed + failed + errors)} of ${formatCount(planned, "trial")} finished`;
  const notes = [
    errors > not_run && formatCount(errors - not_run, "error"),
    not_run > 0 && `${formatCount(not_run, "trial")} not run`,
    scenariosFlaky > 0 && `${formatNumber(scenariosFlaky)} flaky`,
  ];
  return [`${formatNumber(scenariosPassed)} of ${formatCount(scenarios, "scenario")} passed`, ...notes]
    .filter(Boolean)
    .join(", ");
}

function reportedStatement({ confirmed, scenarios }: Batch): string {
  const checked =
    confirmed === 0
      ? "Docket could confirm none of the sessions that it cites."
      : `For ${formatNumber(confirmed)} of ${formatCount(scenarios, "scenario")}, Docket reread the cited receipts, and they match the digest and this release.`;
  return `A caller reported these results, and Docket ran nothing. ${checked} Whether a scenario passed is the caller’s word.`;
}

export function presentEvaluation(batch: NamedBatch): Evaluation {
  const isReported = batch.kind === "reported";
  return {
    id: batch.id,
    type: "evaluation",
    verdict: (batch.verdict ?? "running") as Evaluation["verdict"],
    headline: headlineOf(batch),
    trust: isReported
      ? "unverified-caller-reported"
      : batch.harness === MODEL
        ? "derived-from-receipts"
        : "runner-executed",
    trust_statement: isReported ? reportedStatement(batch) : trustStatement(batch),
    release_hash: batch.releaseHash,
    agent: { id: batch.agentId, version: batch.agentVersion, name: batch.agentName },
    is_draft: batch.isDraft,
    target: batch.target,
    stopped: batch.stopped,
    scenarios: { total: batch.scenarios, passed: batch.scenariosPassed, flaky: batch.scenariosFlaky },
    ...figuresOf(batch),
    requested_by: batch.requestedBy,
    created_at: batch.createdAt.toISOString(),
    finished_at: batch.finishedAt?.toISOString() ?? null,
  };
}

export type ScenarioRow = Omit<BatchScenario, "scenarioJson">;

export function presentScenario(row: ScenarioRow): ScenarioResult {
  const tally = { passed: row.passed, trials: row.passed + row.failed + row.errors };
  return {
    name: row.name,
    state: row.rank > RANKS.running ? "passed" : (["error", "failed", "running"] as const)[row.rank]!,
    min_pass_rate: row.minPassRate,
    rate: rateOf(tally),
    interval: rateInterval(tally),
    flaky: row.flaky,
    judge_disagrees: row.judgeDisagrees,
    problem: JSON.parse(row.problemJson ?? "null") as ScenarioResult["problem"],
    ...figuresOf(row),
  };
}

export function presentTrial(row: TrialRow): Trial {
  return {
    position: row.position,
    scenario: row.scenario,
    arm: row.arm as Trial["arm"],
    state: row.state as Trial["state"],
    session_id: row.sessionId,
    checks: JSON.parse(row.checksJson) as CheckResult[],
    skill_loaded: row.skillLoaded,
    tool_calls: row.toolCalls,
    tokens: row.tokens,
    cost_usd: row.costUsd,
    latency_ms: row.latencyMs,
  };
}
