import type { CheckResult, Evaluation, ScenarioResult, Trial } from "@/lib/contracts/evals";
import { formatCount, formatNumber } from "@/lib/format";
import { rateInterval, rateOf } from "@/lib/statistics";
import type { Db } from "../platform/database/database";
import type { Batch, BatchScenario, Trial as TrialRow } from "../platform/database/generated/client";
import { MODEL } from "../runs/run-stream";
import { interruptedIn } from "./interruptions";
import { trustStatement } from "./trials/batch";
import { RANKS } from "./trials/settle";

export const withRequester = { requestedBy: { select: { id: true, name: true } } } as const;
export type NamedBatch = Batch & { requestedBy: Evaluation["requested_by"] };

type Counters = Pick<
  Batch,
  "planned" | "passed" | "failed" | "errors" | "timed" | "tokens" | "uncounted" | "costUsd" | "unpriced" | "latencyMs"
>;

type Figures = Pick<
  Evaluation,
  "trials" | "finished" | "interrupted" | "not_run" | "tokens" | "cost_usd" | "latency_ms"
>;

function figuresOf(
  { planned, passed, failed, errors, timed, tokens, uncounted, costUsd, unpriced, latencyMs }: Counters,
  interrupted: number,
): Figures {
  return {
    trials: { planned, passed, failed, errors },
    finished: timed - interrupted,
    interrupted,
    not_run: passed + failed + errors - timed,
    tokens: timed === 0 || uncounted > 0 ? null : tokens,
    cost_usd: timed === 0 || unpriced > 0 ? null : costUsd,
    latency_ms: timed === interrupted ? null : latencyMs / (timed - interrupted),
  };
}

const errorNote = (errors: number): string | false => errors > 0 && `${formatCount(errors, "trial")} ended in an error`;

/** Null if every trial finished. Those that did not say nothing of the agent, so they are counted apart. */
function cutShort({ trials, finished, interrupted, not_run }: Figures): string | null {
  if (interrupted + not_run === 0) return null;
  return [
    finished === 0
      ? "No trial finished"
      : `${formatNumber(trials.passed)} of ${formatCount(finished, "finished trial")} passed`,
    errorNote(trials.errors - interrupted - not_run),
    interrupted > 0 && `${formatNumber(interrupted)} interrupted`,
    not_run > 0 && `${formatNumber(not_run)} not run`,
  ]
    .filter(Boolean)
    .join(", ");
}

function titleOf({ verdict, stopped }: Batch): string {
  if (verdict === null) return "Running";
  return verdict === "passed" ? "Passed" : stopped ? "Stopped early" : "Failed";
}

function headlineOf(batch: Batch, figures: Figures): string {
  const { status, scenarios, scenariosPassed, scenariosFlaky, planned, errors } = batch;
  if (status === "running") return `${formatNumber(figures.finished)} of ${formatCount(planned, "trial")} finished`;
  const counts = cutShort(figures);
  if (counts) return counts;
  const notes = [errorNote(errors), scenariosFlaky > 0 && `${formatNumber(scenariosFlaky)} flaky`];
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

export async function presentEvaluation(db: Db, batch: NamedBatch): Promise<Evaluation> {
  const figures = figuresOf(batch, (await interruptedIn(db, batch)).length);
  const isReported = batch.kind === "reported";
  return {
    id: batch.id,
    type: "evaluation",
    verdict: (batch.verdict ?? "running") as Evaluation["verdict"],
    title: titleOf(batch),
    headline: headlineOf(batch, figures),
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
    ...figures,
    requested_by: batch.requestedBy,
    created_at: batch.createdAt.toISOString(),
    finished_at: batch.finishedAt?.toISOString() ?? null,
  };
}

export type ScenarioRow = Omit<BatchScenario, "scenarioJson">;

function stateOf({ rank, errors }: ScenarioRow): ScenarioResult["state"] {
  if (rank > RANKS.running) return "passed";
  return rank === RANKS.failed ? "failed" : errors > 0 ? "error" : "running";
}

export function presentScenario(row: ScenarioRow, interrupted: string[]): ScenarioResult {
  const figures = figuresOf(row, interrupted.filter((name) => name === row.name).length);
  const tally = { passed: row.passed, trials: row.passed + row.failed + row.errors };
  return {
    name: row.name,
    state: stateOf(row),
    min_pass_rate: row.minPassRate,
    rate: rateOf(tally),
    interval: rateInterval(tally),
    cut_short: cutShort(figures),
    flaky: row.flaky,
    judge_disagrees: row.judgeDisagrees,
    problem: JSON.parse(row.problemJson ?? "null") as ScenarioResult["problem"],
    ...figures,
  };
}

export function presentTrial(row: TrialRow): Trial {
  return {
    position: row.position,
    scenario: row.scenario,
    arm: row.arm as Trial["arm"],
    state: row.state as Trial["state"],
    interrupted: row.interrupted,
    session_id: row.sessionId,
    checks: JSON.parse(row.checksJson) as CheckResult[],
    skill_loaded: row.skillLoaded,
    tool_calls: row.toolCalls,
    tokens: row.tokens,
    cost_usd: row.costUsd,
    latency_ms: row.latencyMs,
  };
}
