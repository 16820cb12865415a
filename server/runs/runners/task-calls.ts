import { taskContracts } from "@/lib/contracts/runners";
import type { Lease } from "@/lib/contracts/runs";
import { DocketError } from "@/lib/errors";
import { limits } from "@/lib/limits";
import { isControlType, receiptTypeFault } from "@/lib/receipts/control";
import { isObject, scanJson } from "@/lib/text/json";
import { workerCall, type Context } from "../../access/operation";
import type { Task } from "../../platform/database/generated/client";
import type { Entry } from "../../runtime/store";
import { ANSWER_FIELD } from "../../sessions/formats/run";
import { appendLeased, finishRun, runOfTask, type LeasedRun } from "../leased-run";
import { bodyForAgent } from "../requests";
import { readAfter } from "../run-stream";
import { LEASE_LOST, offerOf, requireLease, UNLEASED } from "../tasks";
import { callRunner, resultTopic } from "./call-runner";

const CALL_WAIT_MS = 20_000;

export async function leasedRun({ db, actor }: Context, { id, lease }: Lease, task?: Task): Promise<LeasedRun> {
  task ??= await requireLease(db, actor, { id, lease });
  if (task.kind !== "run") throw new DocketError("forbidden", "This lease is not for a whole run.");
  return { id, lease, actor, run: await runOfTask(db, task) };
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** A runner writes the loop's receipts and its agent's, never a person's decision or one of Docket's own. */
function checkEntry({ type, body }: Entry): void {
  const fault = isControlType(type) && type !== "action.decided" ? undefined : receiptTypeFault(type);
  if (fault) throw new DocketError("invalid_request", `The receipt type '${type}' ${fault}.`);
  if (scanJson(body).depth > limits.jsonDepth)
    throw new DocketError("invalid_request", `JSON can nest at most ${limits.jsonDepth} levels deep.`);
  const fields = parsed(body);
  if (!body.isWellFormed() || !isObject(fields))
    throw new DocketError("invalid_request", `The body of '${type}' must be a JSON object.`);
  if (ANSWER_FIELD in fields)
    throw new DocketError("invalid_request", `The field '${ANSWER_FIELD}' is reserved for Docket.`);
}

export const readTask = workerCall(taskContracts.read, async ({ db, actor }, input) => {
  const task = await requireLease(db, actor, input);
  if (task.kind === "mcp") throw new DocketError("forbidden", "This lease is for one tool call, not for its session.");
  const receipts = await readAfter(db, (await runOfTask(db, task)).streamId, input.after);
  return {
    data: receipts.map((receipt) => {
      const { seq, ts, type, key, hash } = receipt;
      return { seq, ts, type, key, hash, body: bodyForAgent(receipt) };
    }),
  };
});

export const appendTask = workerCall(taskContracts.append, async (context, input) => {
  const leased = await leasedRun(context, input);
  input.entries.forEach(checkEntry);
  const receipts = await appendLeased(context.services, leased, input.entries, input.head);
  return { data: receipts && receipts.map(({ seq, ts, type, key, hash }) => ({ seq, ts, type, key, hash })) };
});

export const callTask = workerCall(taskContracts.call, async (context, { call, ...lease }) => {
  const { sessionId, harness, version } = (await leasedRun(context, lease)).run;
  const task = {
    id: `${sessionId.slice(-16)}-${call.invocationId.slice(-32)}-${call.attempt}`,
    workspaceId: context.actor.workspaceId,
    sessionId,
    kind: "action",
    offer: offerOf.agent(harness, version, call.targetGroup),
    payload: { harness, call },
  };
  // A new selection means that the results of earlier ones are in the receipts.
  await context.db.task.deleteMany({
    where: { sessionId, collected: true, kind: "action", NOT: { payloadJson: { contains: String(call.selectionId) } } },
  });
  return { result: await callRunner(context.services, task, CALL_WAIT_MS) };
});

export const finishTask = workerCall(taskContracts.finish, async (context, { result, ...lease }) => {
  const { db, actor, services } = context;
  const task = await requireLease(db, actor, lease);
  if (task.kind === "run") await finishRun(services, await leasedRun(context, lease, task), result.count);
  else {
    const { count } = await db.task.updateMany({
      where: lease,
      data: { ...UNLEASED, resultJson: JSON.stringify(result) },
    });
    if (count === 0) throw new DocketError("not_found", LEASE_LOST);
    services.signals.publish(resultTopic(task.id));
  }
  return {};
});
