import { evalContracts } from "@/lib/contracts/evals";
import { notFound } from "@/lib/errors";
import { read } from "../access/operation";
import { findVersion, type Scope } from "../agents/versions";
import type { Db } from "../platform/database/database";
import { badCursor, byTime, creationCursor, toPage } from "../platform/paging";
import { interruptedIn } from "./interruptions";
import { meansOf } from "./means";
import {
  presentEvaluation,
  presentScenario,
  presentTrial,
  withRequester,
  type NamedBatch,
  type ScenarioRow,
} from "./report";
import { findBatch, waitingFor } from "./trials/batch";

const EVALUATIONS = { not: "verification" };

export async function findEvaluation({ db, actor }: Scope, id: string): Promise<NamedBatch> {
  const batch = await db.batch.findFirst({
    where: { id, workspaceId: actor.workspaceId, kind: EVALUATIONS },
    include: withRequester,
  });
  if (!batch) throw notFound("evaluation", id);
  return batch;
}

export function scenarioRows(db: Db, batchId: string, skip = 0, take?: number): Promise<ScenarioRow[]> {
  return db.batchScenario.findMany({
    where: { batchId },
    omit: { scenarioJson: true },
    orderBy: [{ rank: "asc" }, { name: "asc" }],
    skip,
    take,
  });
}

export const listEvals = read(evalContracts.list, async ({ db, actor }, input) => {
  const where = { workspaceId: actor.workspaceId, agentId: input.agent_id, kind: EVALUATIONS };
  const rows = await db.batch.findMany({ ...byTime(input, where), include: withRequester });
  const page = toPage(rows, input.limit, creationCursor, (row) => row);
  return { ...page, data: await Promise.all(page.data.map((row) => presentEvaluation(db, row))) };
});

export const getVerdicts = read(evalContracts.byVersion, async (context, { id }) => {
  await findVersion(context, "summary", id);
  const latest = await context.db.$queryRaw<{ id: string }[]>`
    SELECT DISTINCT ON (v.version) b.id FROM agent_versions v
    JOIN batches b ON b.agent_id = v.agent_id AND b.agent_version = v.version
    WHERE v.agent_id = ${id} AND b.kind <> 'verification' AND b.status = 'finished' AND NOT b.is_draft AND NOT b.cancelled
    ORDER BY v.version DESC, b.kind, b.created_at DESC LIMIT 200`;
  const rows = await context.db.batch.findMany({
    where: { id: { in: latest.map((row) => row.id) } },
    include: withRequester,
    orderBy: { agentVersion: "asc" },
  });
  const means = await meansOf(context.db, rows);
  const evaluations = await Promise.all(rows.map((row) => presentEvaluation(context.db, row)));
  return { data: evaluations.map((evaluation, index) => ({ ...evaluation, means: means[index]! })) };
});

export const getEval = read(evalContracts.get, async (context, { id }) => {
  const batch = await findEvaluation(context, id);
  return { ...(await presentEvaluation(context.db, batch)), waiting: await waitingFor(context.db, batch) };
});

/** There are at most 2,000, so a page is an offset. */
export const listScenarioResults = read(evalContracts.scenarios, async (context, { id, limit, page = "0" }) => {
  if (!/^\d{1,6}$/.test(page)) throw badCursor();
  const interrupted = await interruptedIn(context.db, await findEvaluation(context, id));
  return toPage(
    await scenarioRows(context.db, id, Number(page), limit + 1),
    limit,
    () => String(Number(page) + limit),
    (row) => presentScenario(row, interrupted),
  );
});

export const listTrials = read(evalContracts.trials, async (context, { id, scenario }) => {
  await findBatch(context, id);
  return {
    data: (await context.db.trial.findMany({ where: { batchId: id, scenario }, orderBy: { position: "asc" } })).map(
      presentTrial,
    ),
  };
});
