// Records grades in a locked batch, and keeps the counts of its scenarios and of the whole.
import type { Db } from "../../platform/database/database";
import type { Batch, Prisma, Trial } from "../../platform/database/generated/client";
import { record } from "./batch";
import type { Grade } from "./grade-trial";

/** The order of a report: failures first. */
export const RANKS = { error: 0, failed: 1, running: 2, flaky: 3, passed: 4 } as const;

export interface Usage {
  /** Null when it is not known. */
  tokens: number | null;
  costUsd: number | null;
  latencyMs: number;
  toolCalls: number | null;
}

type Counted = Pick<Trial, "state" | "judged" | "answerHash">;

function standingOf(trials: Counted[], minPassRate: number): { rank: number; flaky: boolean; judgeDisagrees: boolean } {
  const count = (state: string): number => trials.filter((trial) => trial.state === state).length;
  const approved = new Set(trials.filter(({ judged }) => judged === true).map(({ answerHash }) => answerHash));
  const isJudgesDoing = ({ judged, answerHash }: Counted): boolean => judged === false && approved.has(answerHash);
  const flaky = count("passed") > 0 && trials.some((trial) => trial.state === "failed" && !isJudgesDoing(trial));
  const judgeDisagrees = trials.some(isJudgesDoing);
  const open = count("pending") + count("running");
  // The small allowance keeps 8 of 10 from missing 0.8 by a rounding error.
  const fallsShort = count("passed") + open < minPassRate * trials.length - 1e-9;
  const state =
    count("error") > 0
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

function increments(
  grade: Grade,
  count: number,
  usage: Usage | undefined,
): Prisma.BatchUpdateManyMutationInput & Prisma.BatchScenarioUpdateManyMutationInput {
  const add = (increment: number): { increment: number } => ({ increment });
  return {
    [COLUMNS[grade.state]]: add(count),
    ...(usage && {
      timed: add(1),
      latencyMs: add(usage.latencyMs),
      tokens: add(usage.tokens ?? 0),
      costUsd: add(usage.costUsd ?? 0),
      uncounted: add(Number(usage.tokens === null)),
      unpriced: add(Number(usage.costUsd === null)),
    }),
  };
}

/** Gives some unfinished trials of one scenario their grade. `usage` and `evidence` are for a single trial that ran. */
export async function settle(
  db: Db,
  batch: Batch,
  trials: Trial[],
  grade: Grade,
  ran?: { usage: Usage; evidence: object },
): Promise<void> {
  const { state, checks, judged, answerHash, skillLoaded } = grade;
  const [batchId, name] = [batch.id, trials[0]!.scenario];
  await db.trial.updateMany({
    where: { batchId, position: { in: trials.map(({ position }) => position) } },
    data: { state, judged, answerHash, skillLoaded, checksJson: JSON.stringify(checks), ...ran?.usage },
  });
  const where = { batchId_name: { batchId, name } };
  const before = await db.batchScenario.findUniqueOrThrow({ where, omit: { scenarioJson: true } });
  const all = await db.trial.findMany({
    where: { batchId, scenario: name },
    select: { state: true, judged: true, answerHash: true },
  });
  const standing = standingOf(all, before.minPassRate);
  const problem = checks.find(({ passed }) => !passed);
  const isWorst = problem && (before.problemJson === null || (state === "error" && before.errors === 0));
  const problemJson = isWorst ? JSON.stringify({ ...problem, session_id: trials[0]!.sessionId }) : undefined;
  const counts = increments(grade, trials.length, ran?.usage);
  await db.batchScenario.updateMany({ where: { batchId, name }, data: { ...counts, ...standing, problemJson } });

  const scenariosPassed = { increment: Number(standing.rank > RANKS.running) - Number(before.rank > RANKS.running) };
  const scenariosFlaky = { increment: Number(standing.flaky) - Number(before.flaky) };
  Object.assign(
    batch,
    await db.batch.update({ where: { id: batchId }, data: { ...counts, scenariosPassed, scenariosFlaky } }),
  );
  await record(
    db,
    batch,
    "trial.graded",
    trials.map(({ position, arm, sessionId }) => ({
      position,
      scenario: name,
      arm,
      state,
      session: sessionId,
      ...ran?.evidence,
    })),
  );
}
