import { ADMISSION_TYPE, isControlType, receiptTypeFault, type ControlType } from "@/lib/receipts/control";
import { ERASURE_TYPE } from "@/lib/receipts/format";
import type { ChainReceipt, Inputs, Invocation, Receipts, ViewSource } from "./sdk";
import { invocationIdOf } from "./select";
import type { RunStore, StoredReceipt } from "./store";

/** A selected action that has not yet completed, failed or been superseded. */
export interface OpenInvocation extends Invocation {
  actionId: string;
  selectedCount: number;
  /** Like `selectedCount`, but for a human action it includes the response. */
  viewCount: number;
  attempts: number;
  /** Its attempts since the run last got any further, or a person let it go on. */
  fruitless: number;
  response: "not_requested" | "requested" | "received";
  /** A person has been asked whether the next attempt may start, and may have answered. */
  consent: "not_asked" | "asked" | "given" | "refused";
}

export function invocationsOf(
  { selectionId, selectedHead, actionIds }: Omit<Invocation, "invocationId"> & { actionIds: string[] },
  selectedCount: number,
): OpenInvocation[] {
  return actionIds.map((actionId, index) => ({
    selectionId,
    selectedHead,
    actionId,
    selectedCount,
    viewCount: selectedCount,
    invocationId: invocationIdOf(selectionId, actionId, index),
    attempts: 0,
    fruitless: 0,
    response: "not_requested",
    consent: "not_asked",
  }));
}

const freeze = (_: string, value: unknown): unknown => Object.freeze(value);

/** A run's receipts and what they say of its progress. Each receipt is folded in once, so a pass costs the same at any length. */
export class Ledger {
  readonly receipts: ChainReceipt[] = [];
  readonly open = new Map<string, OpenInvocation>();
  started: { runId: string; agentId: string; agentVersion: string } | undefined;
  /** Why an action or a merge failed, which the run has yet to record. */
  fault: string | undefined;
  failure: string | undefined;
  isComplete = false;
  hasErasures = false;
  selections = 0;
  /** True while receipts have arrived that no merge has considered. */
  isMergeDue = false;
  mergedCandidate: unknown;
  private readonly byType = new Map<string, ChainReceipt[]>();

  get count(): number {
    return this.receipts.length;
  }

  get head(): string | null {
    return this.receipts.at(-1)?.hash ?? null;
  }

  async catchUp(store: Pick<RunStore, "read">, upTo = Infinity): Promise<void> {
    while (this.count < upTo) {
      const page = await store.read(this.count);
      if (page.length === 0) return;
      // Remote actions share a ledger, and two may have read the same page.
      for (const stored of page) if (stored.seq > (this.receipts.at(-1)?.seq ?? 0)) this.add(stored);
    }
  }

  add({ seq, ts, type, key, hash, body }: StoredReceipt): void {
    // Frozen, so that an agent cannot make its view differ from the one that a resumed run would fold.
    const receipt: ChainReceipt = Object.freeze({ seq, ts, type, key, hash, body: JSON.parse(body ?? "{}", freeze) });
    this.receipts.push(receipt);
    if (!this.byType.get(type)?.push(receipt)) this.byType.set(type, [receipt]);
    if (body === null || type === ERASURE_TYPE) this.hasErasures = true;
    else if (isControlType(type)) this.follow(type, receipt);
    else if (!receiptTypeFault(type)) [this.isMergeDue, this.isComplete] = [true, false];
  }

  /** What a view sees of the first `count` receipts. */
  source(count = this.count): ViewSource<Receipts> {
    const seen = (type: string): [ChainReceipt[], number] => {
      const all = this.byType.get(type) ?? [];
      return [all, all.findLastIndex(({ seq }) => seq <= count) + 1];
    };
    const on: ViewSource<Receipts>["on"] = (type) => {
      const [all, length] = seen(type);
      return {
        all: () => all.slice(0, length).map(({ body }) => body),
        last: () => all[length - 1]?.body,
        exists: () => length > 0,
      };
    };
    const { instructions = null, skills = [] } = (on(ADMISSION_TYPE).last() ?? {}) as Partial<Inputs>;
    return { on, chain: () => this.receipts.slice(0, count), inputs: { instructions, skills } };
  }

  private follow(type: ControlType, { seq, body }: ChainReceipt): void {
    const invocation = this.open.get(body.invocationId as string);
    switch (type) {
      case "run.started":
      case "run.forked":
        this.started = body as Ledger["started"];
        this.fault = this.failure = undefined;
        this.isComplete = false;
        this.selections = 0;
        break;
      case "run.completed":
        this.isComplete = true;
        this.selections = 0;
        break;
      case "run.failed":
        this.failure = String(body.error);
        break;
      case "action.selected":
        this.isComplete = false;
        this.selections++;
        for (const opened of invocationsOf(body as Parameters<typeof invocationsOf>[0], seq - 1))
          this.open.set(opened.invocationId, opened);
        break;
      case "action.started":
        if (!invocation) break;
        invocation.attempts++;
        invocation.fruitless = invocation.consent === "given" ? 1 : invocation.fruitless + 1;
        invocation.consent = "not_asked";
        break;
      case "human.requested":
        if (invocation) Object.assign(invocation, body.consent ? { consent: "asked" } : { response: "requested" });
        break;
      case "human.responded":
        if (invocation && !body.consent) Object.assign(invocation, { response: "received", viewCount: seq });
        break;
      case "action.decided":
        if (invocation?.consent === "asked") invocation.consent = body.run === true ? "given" : "refused";
        break;
      case "action.failed":
        this.fault ??= `Action '${String(body.actionId)}' failed: ${String(body.error)}`;
        this.open.delete(body.invocationId as string);
        break;
      case "action.completed":
      case "action.superseded":
        this.open.delete(body.invocationId as string);
        for (const other of this.open.values()) other.fruitless = 0;
        break;
      case "merge.applied":
      case "merge.skipped":
        this.isMergeDue = false;
        this.mergedCandidate = body.candidateId;
        break;
      case "merge.failed":
        this.fault ??= `The merge failed: ${String(body.error)}`;
        break;
      default:
    }
  }
}
