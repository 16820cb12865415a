import type { HumanRequest } from "@/lib/contracts/runs";
import type { Choice } from "@/lib/receipts/control";
import type { Db } from "../platform/database/database";
import type { StoredReceipt } from "../runtime/store";
import { ANSWER_FIELD } from "../sessions/formats/run";
import { ledgerSince } from "./run-stream";

export const ANSWER_PREFIX = "answer:";
export const answerKey = (invocationId: string): string => `${ANSWER_PREFIX}${invocationId}:`;

/** A body as the agent declared it, so that one which passes an answer on does not pass on who gave it. */
export function bodyForAgent({ key, body }: StoredReceipt): string | null {
  if (body === null || !key.startsWith(ANSWER_PREFIX)) return body;
  const { [ANSWER_FIELD]: about, ...declared } = JSON.parse(body) as Record<string, unknown>;
  return about === undefined ? body : JSON.stringify(declared);
}

/** What a run asks of people. A request that has been answered comes back if the run looks at the answer and blocks again. */
export async function openRequests(db: Db, streamId: number): Promise<HumanRequest[]> {
  const { receipts, open, failure } = await ledgerSince(db, streamId, "action.selected");
  if (failure !== undefined) return [];
  const unseen = receipts.slice(receipts.findLastIndex(({ type }) => type === "run.blocked") + 1);
  return [...open.values()].flatMap(({ invocationId, actionId, response, consent }) => {
    const asked = receipts.findLast(
      ({ type, body }) => type === "human.requested" && body.invocationId === invocationId,
    );
    if (!asked || (response !== "requested" && consent !== "asked")) return [];
    if (unseen.some(({ key, seq }) => key.startsWith(answerKey(invocationId)) && seq > asked.seq)) return [];
    const {
      question,
      choices = [],
      receiptTypes = [],
    } = asked.body as { question?: unknown; choices?: Choice[]; receiptTypes?: string[] };
    const about = { question: typeof question === "string" ? question : null, choices, receipt_types: receiptTypes };
    return { invocation_id: invocationId, action_id: actionId, seq: asked.seq, ...about };
  });
}
