import { runContracts, type Step } from "@/lib/contracts/runs";
import { isControlType } from "@/lib/receipts/control";
import { oneLine } from "@/lib/text/characters";
import { read } from "../access/operation";
import { badCursor } from "../platform/paging";
import { readStream } from "../receipts/streams";
import type { StoredReceipt } from "../runtime/store";
import { ANSWER_PREFIX } from "./requests";
import { bodyOfReceipt, findRun, readAfter } from "./run-stream";

const PAGE_RECEIPTS = 500;

const STATES: Record<string, Step["state"]> = {
  "action.started": "open",
  "human.requested": "waiting",
  "human.responded": "open",
  "action.completed": "completed",
  "action.failed": "failed",
  "action.superseded": "superseded",
  "merge.applied": "completed",
  "merge.skipped": "superseded",
  "merge.failed": "failed",
};

/** The loop begins the key of each receipt of an action or a merge with its id. */
const ownerOf = ({ key }: StoredReceipt): string | undefined =>
  /agent_(?:action_invocation|merge)_[0-9a-f]{32}/.exec(key)?.[0];

function groupSteps(receipts: StoredReceipt[]): Step[] {
  const steps: Step[] = [];
  const owned = new Map<string | undefined, Step>();
  // Steps with an answer that the loop has yet to accept. If it blocks instead, they wait again.
  const answered = new Set<Step>();
  let selected: StoredReceipt | undefined;
  let forkedAt = 0;
  for (const receipt of receipts) {
    const { seq, ts, type } = receipt;
    if (type === "run.forked") forkedAt = seq;
    if (type === "action.selected") {
      selected = receipt;
      continue;
    }
    if (type === "run.blocked") {
      for (const each of answered) each.state = "waiting";
      answered.clear();
    }
    const owner = ownerOf(receipt);
    let step = owned.get(owner);
    if (!step) {
      step = { name: type, kind: null, state: null, summary: "", ts, duration_ms: null, receipts: [] };
      if (selected) step.receipts.push({ seq: selected.seq, type: selected.type });
      selected = undefined;
      steps.push(step);
      if (owner) owned.set(owner, step);
    }
    step.receipts.push({ seq, type });
    const isControl = isControlType(type);
    const body = (isControl ? bodyOfReceipt<Record<string, string>>(receipt) : undefined) ?? {};
    const said = body.error ?? body.reason ?? body.note ?? body.question;
    if (said !== undefined) step.summary = oneLine(String(said), 300);
    if (!owner) continue;
    step.name = body.actionId ?? body.mergePolicyId ?? step.name;
    step.kind = body.mergePolicyId ? "merge" : (body.kind ?? step.kind ?? "human");
    const isAnswer = receipt.key.startsWith(ANSWER_PREFIX);
    step.state = isAnswer ? "open" : (STATES[type] ?? step.state);
    if (isAnswer) answered.add(step);
    else answered.delete(step);
    // A fork can cut an action short long after it began.
    step.duration_ms = step.receipts[0]!.seq < forkedAt ? null : ts - step.ts;
    if (type === "action.completed")
      step.summary = oneLine(
        [...new Set(step.receipts.map((each) => each.type))].filter((each) => !isControlType(each)).join(", "),
        300,
      );
  }
  if (selected)
    steps.push({
      name: selected.type,
      kind: null,
      state: null,
      summary: "",
      ts: selected.ts,
      duration_ms: null,
      receipts: [selected].map(({ seq, type }) => ({ seq, type })),
    });
  return steps;
}

export const getSteps = read(runContracts.steps, async (context, { id, page = "0" }) => {
  if (!/^\d{1,9}$/.test(page)) throw badCursor();
  const { streamId } = await findRun(context, id);
  const { count } = (await readStream(context.db, streamId)).head;
  const receipts: StoredReceipt[] = [];
  // A page ends before a selection, so that no action is split between two.
  let end = -1;
  while (end <= 0 && receipts.length < 4 * PAGE_RECEIPTS) {
    const more = await readAfter(context.db, streamId, receipts.at(-1)?.seq ?? Number(page));
    receipts.push(...more);
    if (more.length === 0 || more.at(-1)!.seq >= count) return { data: groupSteps(receipts), next_page: null };
    end = receipts.findLastIndex(({ type }) => type === "action.selected");
  }
  const kept = end > 0 ? receipts.slice(0, end) : receipts;
  return { data: groupSteps(kept), next_page: String(kept.at(-1)!.seq) };
});
