// Moves a batch on. Each step is one transaction that also ends its task, so a trial is started once and counted once.
import type { CommandResult } from "@/lib/contracts/runners";
import { formatNumber } from "@/lib/format";
import { ADMISSION_TYPE } from "@/lib/receipts/control";
import type { Db } from "../../platform/database/database";
import { Prisma, type Batch, type Session, type Task, type Trial } from "../../platform/database/generated/client";
import type { Services } from "../../platform/services";
import { transact, type Work } from "../../platform/work";
import { timeSpanned } from "../../receipts/read";
import { readStream } from "../../receipts/streams";
import { haltRun, STOP_TYPES, TRIAL_KIND } from "../../runs/leased-run";
import { bodyOfReceipt, findRun, lastOfTypes, lockRun, type LockedRun } from "../../runs/run-stream";
import { requireLease } from "../../runs/tasks";
import type { TaskHandler } from "../../runs/worker";
import { BATCH_KIND, lockBatch, nudge, planOf, record, type BatchPlan } from "./batch";
import { errorOf, gradeTrial } from "./grade-trial";
import { settle, type Usage } from "./settle";
import { scenarioOf, sendTurn, startTrial } from "./start-trial";

/** The most scenarios whose trials are written off in one transaction. */
const ABANDONED_AT_ONCE = 250;

/**
 * The receipts that end a wait which is not the agent's: in the queue, between turns, or while a server or runner was
 * away. An action's key ends in the number of its earlier attempts.
 */
const ENDS_A_WAIT = Prisma.sql`type = ANY(${["run.started", "action.selected", ...STOP_TYPES]}::text[])
  OR previous_type = ANY(${[ADMISSION_TYPE, ...STOP_TYPES]}::text[]) OR (type = 'action.started' AND key NOT LIKE '%:0')`;

/** Called on a locked batch that has no unfinished trial. It adds more, or finishes it. */
export type Continuation = (work: Work, batch: Batch, plan: BatchPlan) => Promise<void>;

export async function finishBatch(db: Db, batch: Batch, verdict: string): Promise<void> {
  const { passed, failed, errors, stopped } = batch;
  await record(db, batch, "batch.finished", [{ verdict, passed, failed, errors, stopped }]);
  Object.assign(
    batch,
    await db.batch.update({ where: { id: batch.id }, data: { status: "finished", verdict, finishedAt: new Date() } }),
  );
}

export const finishEvaluation = ({ db }: Pick<Work, "db">, batch: Batch): Promise<void> =>
  finishBatch(db, batch, batch.scenariosPassed === batch.scenarios ? "passed" : "failed");

async function usageOf(db: Db, session: Session): Promise<Usage> {
  const { inputTokens, outputTokens, modelCalls, costNanos, unpricedCalls, toolCalls, streamId } = session;
  return {
    tokens: modelCalls === 0 ? 0 : inputTokens === null ? null : inputTokens + (outputTokens ?? 0),
    costUsd: modelCalls === 0 ? 0 : costNanos === null || unpricedCalls > 0 ? null : costNanos / 1e9,
    latencyMs: await timeSpanned(db, streamId, ENDS_A_WAIT),
    toolCalls,
  };
}

const lockTrialRun = async (db: Db, { workspaceId }: Batch, { sessionId }: Trial): Promise<LockedRun> =>
  lockRun(db, await findRun({ db, actor: { workspaceId } }, sessionId!));

async function evidenceOf(db: Db, batch: Batch, session: Session): Promise<{ usage: Usage; evidence: object }> {
  const { count, hash } = (await readStream(db, session.streamId)).head;
  const usage = await usageOf(db, session);
  const finished = batch.target ? await lastOfTypes(db, session.streamId, ["command.finished"]) : undefined;
  // A command may well have made calls that its output does not show.
  if (bodyOfReceipt<CommandResult>(finished)?.transcript === null) usage.toolCalls = null;
  const isUnknown = batch.target !== null && session.modelCalls === 0;
  return { usage: isUnknown ? { ...usage, tokens: null, costUsd: null } : usage, evidence: { count, head: hash } };
}

function overBudget(
  { tokens, costUsd, unpriced }: Batch,
  { maxTokens = Infinity, maxCostUsd }: BatchPlan,
): string | undefined {
  if (tokens >= maxTokens) return `The budget of ${formatNumber(maxTokens)} tokens was spent.`;
  if (maxCostUsd === undefined) return undefined;
  if (unpriced > 0) return "There is a budget in dollars, and the model’s price is unknown.";
  return costUsd >= maxCostUsd ? `The budget of $${maxCostUsd} was spent.` : undefined;
}

/** Writes off trials that will not run. Returns false if there are more. */
async function abandon(work: Work, batch: Batch): Promise<boolean> {
  const { db } = work;
  const grade = errorOf(`The trial did not finish. ${batch.stopped}`);
  for (const trial of batch.cancelled
    ? await db.trial.findMany({ where: { batchId: batch.id, state: "running" } })
    : []) {
    const locked = await lockTrialRun(db, batch, trial);
    await haltRun(work, locked);
    const ran = await evidenceOf(db, batch, locked.session);
    await settle(db, batch, [{ trial, grade: { ...grade, interrupted: true }, ran }]);
  }
  const pending = await db.trial.findMany({
    where: { batchId: batch.id, state: "pending" },
    orderBy: { position: "asc" },
    take: ABANDONED_AT_ONCE,
  });
  await settle(
    db,
    batch,
    pending.map((trial) => ({ trial, grade })),
  );
  return pending.length < ABANDONED_AT_ONCE;
}

async function advance(work: Work, batch: Batch, plan: BatchPlan, next: Continuation): Promise<void> {
  const { db } = work;
  if (batch.status !== "running") return;
  const where = { batchId: batch.id };
  const running = await db.trial.count({ where: { ...where, state: "running" } });
  const isUnfinished = (): boolean => batch.passed + batch.failed + batch.errors < batch.planned;
  const hasPending = batch.passed + batch.failed + batch.errors + running < batch.planned;
  const spent = hasPending && batch.stopped === null && overBudget(batch, plan);
  if (spent) Object.assign(batch, await db.batch.update({ where: { id: batch.id }, data: { stopped: spent } }));
  if (batch.stopped !== null && !(await abandon(work, batch))) return nudge(work, batch);
  if (!isUnfinished()) await next(work, batch, plan);
  if (!isUnfinished() || batch.stopped !== null) return;
  const due = await db.trial.findMany({
    where: { ...where, state: "pending" },
    orderBy: { position: "asc" },
    take: Math.max(0, plan.concurrency - running),
  });
  for (const trial of due) await startTrial(work, batch, plan, trial);
}

async function endTask(db: Db, { id, lease }: Task): Promise<void> {
  await requireLease(db, null, { id, lease: lease! }, Prisma.sql`FOR UPDATE`);
  await db.task.deleteMany({ where: { id } });
}

/** The server's handlers for trials. `continuations` has one for each kind of batch. */
export function trialHandlers(continuations: Record<string, Continuation>): Record<string, TaskHandler> {
  const onBatch = async (services: Services, task: Task): Promise<void> =>
    transact(services, async (work) => {
      const batch = await lockBatch(work.db, (JSON.parse(task.payloadJson) as { id: string }).id);
      await endTask(work.db, task);
      await advance(work, batch, await planOf(work.db, batch.id), continuations[batch.kind]!);
    });

  const onTrial: TaskHandler = async (services, task, signal) => {
    const { db } = services.database;
    await services.priority.giveWay();
    const found = await db.trial.findFirst({
      where: { sessionId: task.sessionId, state: "running" },
      include: { batch: true },
    });
    const session = await db.session.findUniqueOrThrow({ where: { id: task.sessionId! } });
    if (!found || session.status === "running") return void (await db.task.deleteMany({ where: { id: task.id } }));
    const [plan, scenario] = [await planOf(db, found.batchId), await scenarioOf(db, found)];
    const grade = await gradeTrial(services, { batch: found.batch, trial: found, plan, scenario, session }, signal);
    await transact(services, async (work) => {
      const batch = await lockBatch(work.db, found.batchId);
      // A cancellation may have taken the trial, and its task with it.
      const [trial] = await work.db.trial.findMany({
        where: { batchId: batch.id, position: found.position, state: "running" },
      });
      if (!trial) return void (await work.db.task.deleteMany({ where: { id: task.id } }));
      const locked = await lockTrialRun(work.db, batch, trial);
      await endTask(work.db, task);
      if (grade === "waiting") return;
      if ("nextTurn" in grade) return sendTurn(work, locked, scenario, grade.nextTurn);
      await work.db.session.updateMany({ where: { id: session.id }, data: { status: "terminated" } });
      await settle(work.db, batch, [{ trial, grade, ran: await evidenceOf(work.db, batch, locked.session) }]);
      await advance(work, batch, plan, continuations[batch.kind]!);
    });
  };
  return { [BATCH_KIND]: onBatch, [TRIAL_KIND]: onTrial };
}
