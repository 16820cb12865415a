// A batch is the trials of one evaluation or one verification. Its own stream records the plan, each verdict and the end.
import { MAX_TRIALS, TARGET_PREFIX } from "@/lib/contracts/evals";
import type { Scenario } from "@/lib/contracts/project";
import type { Rubric } from "@/lib/contracts/verification";
import { DocketError, notFound } from "@/lib/errors";
import { formatNumber } from "@/lib/format";
import type { Actor } from "../../access/actor";
import type { Scope } from "../../agents/versions";
import { newId, sha256 } from "../../platform/crypto";
import type { Db } from "../../platform/database/database";
import type { Batch, Prisma } from "../../platform/database/generated/client";
import type { Work } from "../../platform/work";
import { append } from "../../receipts/append";
import { createStream, lockStream } from "../../receipts/streams";
import type { AdmittedSkill, Admission, Replay } from "../../runs/admission";
import { missingRunner } from "../../runs/runners/call-runner";
import { enqueue, offerOf } from "../../runs/tasks";
import { MODEL } from "../../runs/run-stream";

export type ArmName = "with" | "without" | "offered";

/** Fixed before any trial. */
export interface BatchPlan {
  admission: Admission;
  commit?: string | undefined;
  live: boolean;
  concurrency: number;
  maxTokens?: number;
  maxCostUsd?: number | undefined;
  /** For a verification: the proposed skill, and how its task is replayed and graded. */
  skill?: AdmittedSkill;
  rubric?: Rubric;
  recording?: Omit<Replay, "otherwise">;
}

export const BATCH_KIND = "batch";

export const harnessFor = (own: string, target: string | null | undefined): string =>
  target ? TARGET_PREFIX + target : own;

export async function record(db: Db, batch: Pick<Batch, "streamId">, type: string, bodies: object[]): Promise<void> {
  const entries = bodies.map((body) => ({
    ts: Date.now(),
    type,
    key: newId("step"),
    body: JSON.stringify({ type, ...body }),
  }));
  await append(db, await lockStream(db, batch.streamId), entries);
}

/** Holds the batch until the transaction ends. */
export async function lockBatch(db: Db, id: string): Promise<Batch> {
  await db.$executeRaw`SELECT 1 FROM batches WHERE id = ${id} FOR NO KEY UPDATE`;
  return db.batch.findUniqueOrThrow({ where: { id } });
}

export async function findBatch({ db, actor }: Scope, id: string): Promise<Batch> {
  const batch = await db.batch.findFirst({ where: { id, workspaceId: actor.workspaceId } });
  if (!batch) throw notFound("evaluation", id);
  return batch;
}

export async function planOf(db: Db, batchId: string): Promise<BatchPlan> {
  return JSON.parse((await db.batchPlan.findUniqueOrThrow({ where: { batchId } })).planJson) as BatchPlan;
}

/** What a scenario asks and checks. Two results are comparable only if this is the same. */
function digestOf({ turns, expect, fixtures, outcome }: Scenario): string {
  return sha256(JSON.stringify([turns, expect, fixtures, outcome])).slice(0, 32);
}

type NewBatch = Omit<Prisma.BatchCreateManyInput, "id" | "workspaceId" | "streamId" | "requestedById" | "scenarios">;

export async function createBatch(
  db: Db,
  actor: Pick<Actor, "workspaceId" | "principalId">,
  fields: NewBatch,
  plan: object,
  scenarios: Scenario[],
): Promise<Batch> {
  const isVerification = fields.kind === "verification";
  const [id, { workspaceId }] = [newId(isVerification ? "ver" : "eval"), actor];
  const streamId = await createStream(db, workspaceId, `${isVerification ? "verifications" : "evals"}/${id}`);
  const batch = await db.batch.create({
    data: { ...fields, id, workspaceId, streamId, requestedById: actor.principalId, scenarios: scenarios.length },
  });
  const planJson = JSON.stringify(plan);
  await db.batchPlan.createMany({ data: { batchId: id, planJson } });
  await db.batchScenario.createMany({
    data: scenarios.map((scenario) => ({
      batchId: id,
      name: scenario.name,
      digest: digestOf(scenario),
      minPassRate: scenario.min_pass_rate,
      scenarioJson: JSON.stringify(scenario),
    })),
  });
  const { kind, releaseHash, target, entryHash, attempt } = batch;
  const digests = scenarios.map((scenario) => [scenario.name, digestOf(scenario)]);
  await record(db, batch, "batch.planned", [
    { kind, releaseHash, target, entryHash, attempt, planHash: sha256(planJson), scenarios: digests },
  ]);
  return batch;
}

export function refuseTooMany(trials: number): void {
  if (trials > MAX_TRIALS)
    throw new DocketError(
      "too_large",
      `This would be ${formatNumber(trials)} trials, and the limit is ${formatNumber(MAX_TRIALS)}.`,
    );
}

/** Adds trials to a locked batch. They start in this order. */
export async function addTrials(db: Db, batch: Batch, trials: { scenario: string; arm?: ArmName }[]): Promise<void> {
  const [names, arms] = [trials.map(({ scenario }) => scenario), trials.map(({ arm }) => arm ?? "")];
  await db.$executeRaw`
    WITH added AS (
      INSERT INTO trials (batch_id, position, scenario, arm)
      SELECT ${batch.id}, ${batch.planned}::int + nth, scenario, nullif(arm, '')
      FROM unnest(${names}::text[], ${arms}::text[]) WITH ORDINALITY AS given(scenario, arm, nth) RETURNING scenario
    )
    UPDATE batch_scenarios SET planned = planned + more FROM (SELECT scenario, count(*) AS more FROM added GROUP BY 1) counted
    WHERE batch_id = ${batch.id} AND name = scenario`;
  await db.batch.updateMany({ where: { id: batch.id }, data: { planned: (batch.planned += trials.length) } });
}

/** Has the server's worker start what can be started, or end the batch. */
export function nudge(work: Work, { id, workspaceId }: Batch): Promise<void> {
  const task = {
    id: newId("batch"),
    workspaceId,
    sessionId: null,
    kind: BATCH_KIND,
    offer: offerOf.server,
    repeatable: true,
  };
  return enqueue(work, { ...task, payload: { id } });
}

/** Ends a locked batch: trials under way are halted, and no more start. */
export async function cancelBatch(work: Work, batch: Batch, reason: string): Promise<void> {
  await work.db.batch.updateMany({ where: { id: batch.id }, data: { cancelled: true, stopped: reason } });
  await nudge(work, batch);
}

export async function waitingFor(db: Db, { status, workspaceId, harness }: Batch): Promise<string | null> {
  const missing =
    status === "running" && harness !== MODEL && (await missingRunner(db, workspaceId, offerOf.agent(harness)));
  if (!missing) return null;
  return harness.startsWith(TARGET_PREFIX)
    ? `The trials are waiting for a runner that offers the command target ${harness.slice(TARGET_PREFIX.length)}.`
    : `The trials are ${missing}.`;
}

export function trustStatement({ harness, target, live, passed, failed }: Batch): string {
  const tools = live
    ? "MCP tools ran live, unless a fixture answered the call. Custom tools did not run."
    : "Tool results came from fixtures or a recording, so this does not show that the real tools work.";
  if (harness === MODEL)
    return `Docket ran every trial itself, and derived each result from its hash-chained receipts. ${tools}`;
  const what = target ? `the command target ${target}` : `the agent ${harness}`;
  if (passed + failed === 0) return `The trials are for a runner with ${what}. None has passed or failed.`;
  return `A runner executed the trials, with ${what}. Docket derived each result from the receipts that it sent, so they can be trusted as far as that runner can.`;
}
