// Records grades in a locked batch, and keeps the counts of its scenarios and of the whole.
import type { Db } from "../../platform/database/database";
import type { Batch, BatchScenario, Trial } from "../../platform/database/generated/client";
import { updateRows, type Table } from "../../platform/database/rows";
import { record } from "./batch";
import type { Grade } from "./grade-trial";

/** The order of a report: failures first. A scenario that was stopped before it was decided stays at `running`. */
export const RANKS = { error: 0, failed: 1, running: 2, flaky: 3, passed: 4 } as const;

export interface Usage {
  /** Null when it is not known. */
  tokens: number | null;
  costUsd: number | null;
  latencyMs: number;
  toolCalls: number | null;
}

type Counted = Pick<Trial, "state" | "judged" | "answerHash" | "interrupted" | "latencyMs">;

/** A trial that was interrupted or never ran is stored as an error, but says nothing of the agent. */
const broke = ({ state, interrupted, latencyMs }: Counted): boolean =>
  state === "error" && !interrupted && latencyMs !== null;

function standingOf(trials: Counted[], minPassRate: number): { rank: number; flaky: boolean; judgeDisagrees: boolean } {
  const count = (state: string): number => trials.filter((trial) => trial.state === state).length;
  const approved = new Set(trials.filter(({ judged }) => judged === true).map(({ answerHash }) => answerHash));
  const isJudgesDoing = ({ judged, answerHash }: Counted): boolean => judged === false && approved.has(answerHash);
  const flaky = count("passed") > 0 && trials.some((trial) => trial.state === "failed" && !isJudgesDoing(trial));
  const judgeDisagrees = trials.some(isJudgesDoing);
  const hasErrors = trials.some(broke);
  const open = trials.length - count("passed") - count("failed");
  // The small allowance keeps 8 of 10 from missing 0.8 by a rounding error.
  const fallsShort = count("passed") + open < minPassRate * trials.length - 1e-9;
  const state = hasErrors
    ? "error"
    : fallsShort
      ? "failed"
      : open > 0
        ? "running"
        : flaky || judgeDisagrees
          ? "flaky"
          : "passed";
  return { rank: RANKS[state], flaky, judgeDisagrees };
}

const COLUMNS = { passed: "passed", failed: "failed", error: "errors" } as const;

const countTypes = {
  passed: "int",
  failed: "int",
  errors: "int",
  timed: "int",
  latencyMs: "float8",
  tokens: "float8",
  costUsd: "float8",
  uncounted: "int",
  unpriced: "int",
};

type Counts = Record<keyof typeof countTypes, number>;
type Scenario = Omit<BatchScenario, "scenarioJson" | "digest" | "minPassRate" | "planned">;

const scenarioTable: Table<Scenario> = {
  name: "batch_scenarios",
  key: ["batchId", "name"],
  types: {
    batchId: "text",
    name: "text",
    rank: "int",
    flaky: "bool",
    judgeDisagrees: "bool",
    problemJson: "text",
    ...countTypes,
  },
};

const batchTable: Table<Counts & Pick<Batch, "id" | "scenariosPassed" | "scenariosFlaky">> = {
  name: "batches",
  key: ["id"],
  types: { id: "text", scenariosPassed: "int", scenariosFlaky: "int", ...countTypes },
};

const trialTable: Table<Partial<Omit<Trial, "scenario" | "arm">>> = {
  name: "trials",
  key: ["batchId", "position"],
  types: {
    batchId: "text",
    position: "int",
    state: "text",
    sessionId: "text",
    checksJson: "text",
    interrupted: "bool",
    judged: "bool",
    answerHash: "text",
    skillLoaded: "bool",
    toolCalls: "int",
    tokens: "float8",
    costUsd: "float8",
    latencyMs: "float8",
  },
};

export interface Graded {
  /** One that is unfinished. */
  trial: Pick<Trial, "position" | "scenario" | "arm" | "sessionId">;
  grade: Grade;
  /** Left out if it never ran. */
  ran?: { usage: Usage; evidence: object } | undefined;
}

function count(counts: Counts, { grade, ran }: Graded): void {
  counts[COLUMNS[grade.state]]++;
  if (!ran) return;
  const { latencyMs, tokens, costUsd } = ran.usage;
  counts.timed++;
  if (!grade.interrupted) counts.latencyMs += latencyMs;
  counts.tokens += tokens ?? 0;
  counts.costUsd += costUsd ?? 0;
  counts.uncounted += Number(tokens === null);
  counts.unpriced += Number(costUsd === null);
}

/** A scenario shows its first error, or else its first failure. */
function noteProblem(scenario: Scenario, { trial, grade: { state, checks, interrupted }, ran }: Graded): void {
  const problem = ran && !interrupted && checks.find(({ passed }) => !passed);
  if (problem && (scenario.problemJson === null || (state === "error" && scenario.rank !== RANKS.error)))
    scenario.problemJson = JSON.stringify({ ...problem, session_id: trial.sessionId });
}

/** Gives trials their grades, in a few queries for all. `batch` must come from `lockBatch`, and its counts move. */
export async function settle(db: Db, batch: Batch, graded: Graded[]): Promise<void> {
  if (graded.length === 0) return;
  const batchId = batch.id;
  await updateRows(
    db,
    trialTable,
    graded.map(({ trial, grade, ran }) => ({
      ...trial,
      interrupted: false,
      ...grade,
      ...ran?.usage,
      batchId,
      checksJson: JSON.stringify(grade.checks),
    })),
  );
  const names = { in: [...new Set(graded.map(({ trial }) => trial.scenario))] };
  const scenarios = await db.batchScenario.findMany({ where: { batchId, name: names }, omit: { scenarioJson: true } });
  const trials = await db.trial.findMany({
    where: { batchId, scenario: names },
    select: { scenario: true, state: true, judged: true, answerHash: true, interrupted: true, latencyMs: true },
  });
  for (const scenario of scenarios) {
    for (const each of graded.filter(({ trial }) => trial.scenario === scenario.name)) {
      noteProblem(scenario, each);
      count(scenario, each);
      count(batch, each);
    }
    const standing = standingOf(
      trials.filter((trial) => trial.scenario === scenario.name),
      scenario.minPassRate,
    );
    batch.scenariosPassed += Number(standing.rank > RANKS.running) - Number(scenario.rank > RANKS.running);
    batch.scenariosFlaky += Number(standing.flaky) - Number(scenario.flaky);
    Object.assign(scenario, standing);
  }
  await updateRows(db, scenarioTable, scenarios);
  await updateRows(db, batchTable, [batch]);
  await record(
    db,
    batch,
    "trial.graded",
    graded.map(({ trial: { position, scenario, arm, sessionId }, grade: { state }, ran }) => ({
      position,
      scenario,
      arm,
      state,
      session: sessionId,
      ...ran?.evidence,
    })),
  );
}
