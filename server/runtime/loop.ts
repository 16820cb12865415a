import { messageOf } from "@/lib/errors";
import type { ControlType } from "@/lib/receipts/control";
import { actionsOf } from "./check-spec";
import { invocationsOf, Ledger, type OpenInvocation } from "./ledger";
import { mergeEntries } from "./merge";
import { gatherOutputs, keyed, manifestOf } from "./outputs";
import { controlOf, plan, planRepeat } from "./plan";
import type { Action, AgentSpec, Deps, DurableContext } from "./sdk";
import { policyVersionOf, SCHEDULER_VERSION, select, selectionIdOf } from "./select";
import { Interrupted, type Entry, type Performed, type RemoteCall, type RemoteResult, type RunStore } from "./store";

export interface RunOptions {
  spec: AgentSpec;
  store: RunStore;
  runId: string;
  claimId: string;
  claimOwnerId: string;
  isFork: boolean;
  workspace: string;
  /** Aborted when the lease is lost. Whatever is running is dropped. */
  signal: AbortSignal;
  /** Aborted when the worker is stopping. Whatever is running is stored first. */
  draining?: AbortSignal;
  maxIterations?: number | undefined;
  limitsOwnAttempts?: boolean;
  remote?(call: RemoteCall): Promise<RemoteResult>;
}

export interface Stop {
  status: "completed" | "blocked" | "failed";
  reason?: string;
  /** How many receipts the loop had seen. Any beyond these call for another look. */
  count: number;
}

class Loop {
  private readonly ledger = new Ledger();

  constructor(private readonly options: RunOptions) {}

  async drive(): Promise<Stop> {
    const { ledger, options } = this;
    await ledger.catchUp(options.store);
    const { agentId = options.spec.id, agentVersion = options.spec.version } = ledger.started ?? {};
    if (agentId !== options.spec.id || agentVersion !== options.spec.version) {
      const given = `${options.spec.id} ${options.spec.version}`;
      throw new Error(`This run belongs to ${agentId} ${agentVersion}, and cannot go on with ${given}.`);
    }
    for (;;) {
      if (options.signal.aborted || options.draining?.aborted) throw new Interrupted("The worker is stopping.");
      try {
        const stop = await this.step();
        if (stop) return { ...stop, count: ledger.count };
      } catch (error) {
        if (error instanceof Interrupted) throw error;
        if (ledger.isComplete) return { status: "completed", count: ledger.count };
        await this.append([this.control("run.failed", { error: messageOf(error) })]);
      }
    }
  }

  /** Makes one decision from the receipts. An append that loses a race changes nothing, and the next step decides again. */
  private async step(): Promise<Omit<Stop, "count"> | void> {
    const { ledger } = this;
    const { spec, runId, maxIterations = spec.maxIterations ?? 200 } = this.options;
    if (ledger.started?.runId !== runId) return this.begin();
    if (ledger.failure !== undefined) return { status: "failed", reason: ledger.failure };
    this.refuseErased();
    if (ledger.fault !== undefined) throw new Error(ledger.fault);

    const view = spec.view(ledger.source());
    if (ledger.open.size > 0) return this.advance([...ledger.open.values()], view, []);
    const merged = ledger.isMergeDue ? await mergeEntries(spec, ledger, runId, this.deps()) : [];
    if (merged.length > 0) return void (await this.append(merged));
    if (spec.goal({ view })) {
      if (ledger.isComplete) return { status: "completed" };
      return void (await this.append([this.control("run.completed", { note: "goal satisfied" })]));
    }

    const runnable = actionsOf(spec, this.deps()).filter((action) => !action.when || action.when({ view }));
    const { actions, reason } = select(runnable, spec.maxConcurrency);
    if (reason === "settled") return this.block("no action is runnable and the goal is not met", { selection: reason });
    if (ledger.selections >= maxIterations) throw new Error(`The goal was not met in ${maxIterations} iterations.`);
    const actionIds = actions.map(({ id }) => id);
    const selectionId = selectionIdOf(runId, spec, ledger.head, actionIds);
    const selection = { selectionId, selectedHead: ledger.head, actionIds };
    const selected = this.control("action.selected", { ...selection, reason, policyVersion: SCHEDULER_VERSION });
    return this.advance(invocationsOf(selection, ledger.count), view, [selected]);
  }

  private async begin(): Promise<void> {
    const { spec, runId } = this.options;
    const { started, open } = this.ledger;
    const fields = {
      agentId: spec.id,
      agentVersion: spec.version,
      runtimePolicyVersion: policyVersionOf(spec),
      mergePolicyVersion: spec.mergePolicy?.version,
    };
    const reason = "the run was forked before this action finished";
    await this.append([
      started
        ? this.control("run.forked", { ...fields, parentRunId: started.runId })
        : this.control("run.started", fields),
      ...[...open.values()].map((invocation) => controlOf(runId, invocation, "action.superseded", { reason })),
    ]);
  }

  private async advance(
    invocations: OpenInvocation[],
    view: unknown,
    first: Entry[],
  ): Promise<Omit<Stop, "count"> | void> {
    const { spec } = this.options;
    const actions = actionsOf(spec, this.deps());
    const situation = { ...this.options, view, receiptTypes: Object.keys(spec.receipts) };
    const plans = invocations.map((invocation) => {
      const action = actions.find(({ id }) => id === invocation.actionId);
      if (!action) throw new Error(`'${spec.id}' no longer has the action '${invocation.actionId}'.`);
      return { action, invocationId: invocation.invocationId, ...plan(action, invocation, situation) };
    });
    const entries = [...first, ...plans.flatMap((each) => each.entries)];
    if (entries.length > 0 && !(await this.append(entries))) return;

    const running = plans.flatMap(({ action, invocationId, attempt }) => {
      const invocation = this.ledger.open.get(invocationId)!;
      return attempt ? { action, invocation, result: this.perform(action, invocation) } : [];
    });
    // Handled now, since one may reject while an earlier one is awaited.
    for (const { result } of running) result.catch(() => {});
    const count = this.ledger.count;
    let waiting = plans.find((each) => each.waiting)?.waiting;
    for (const { action, invocation, result } of running) {
      const settled = await result;
      if ("waiting" in settled) waiting ??= settled.waiting;
      else await this.commit(action, invocation, settled);
    }
    if (waiting && entries.length === 0 && this.ledger.count === count) return this.block(waiting);
  }

  private async perform(action: Action, invocation: OpenInvocation): Promise<RemoteResult> {
    const { spec, signal, remote } = this.options;
    const { claimId, claimOwnerId, ...context } = this.contextOf(invocation);
    const { viewCount } = invocation;
    if (action.execution === "remote" && remote) {
      const about = { actionId: action.id, kind: action.kind, targetGroup: action.targetGroup ?? null };
      return remote({ ...context, ...about, viewCount });
    }
    const view = spec.view(this.ledger.source(viewCount));
    const given = { ...context, ...this.deps(), claimId, claimOwnerId, view, signal };
    const performed = await gatherOutputs(spec, (emit) => action.run?.({ ...given, emit }));
    if (signal.aborted) throw new Interrupted("The worker is stopping.");
    return performed;
  }

  /** The manifest, the outputs and the completion are one append, so no result is ever stored in part. */
  private async commit(action: Action, invocation: OpenInvocation, result: Performed | { lost: true }): Promise<void> {
    const { spec, runId } = this.options;
    const control = (type: ControlType, fields: object): Entry => controlOf(runId, invocation, type, { ...fields });
    const entriesNow = (): Entry[] => {
      this.refuseErased();
      if ("lost" in result) return planRepeat(action, invocation, this.options).entries;
      if ("error" in result) return [control("action.failed", { kind: action.kind, error: result.error })];
      const views = action.commitWhen && {
        view: spec.view(this.ledger.source()),
        selectedView: spec.view(this.ledger.source(invocation.selectedCount)),
      };
      if (views && !action.commitWhen!({ ...this.contextOf(invocation), ...views }))
        return [control("action.superseded", { reason: "commit predicate rejected the current receipt-derived view" })];
      return [
        control("action.output.manifest", manifestOf(result.outputs)),
        ...keyed(result.outputs, invocation.invocationId),
        control("action.completed", { kind: action.kind }),
      ];
    };
    while (!(await this.append(entriesNow())));
  }

  /** This worker may still hold what was erased, and its outputs could bring that back. */
  private refuseErased(): void {
    if (this.ledger.hasErasures) throw new Error("Some of this run's receipts have been erased, so it cannot go on.");
  }

  private async block(reason: string, fields: object = {}): Promise<Omit<Stop, "count"> | void> {
    const last = this.ledger.receipts.at(-1);
    const isRecorded = last?.type === "run.blocked" && last.body.reason === reason;
    if (isRecorded || (await this.append([this.control("run.blocked", { reason, ...fields })])))
      return { status: "blocked", reason };
  }

  private async append(entries: Entry[]): Promise<boolean> {
    const { ledger, options } = this;
    const stored = await options.store.append(entries, ledger.head);
    if (stored) for (const receipt of stored) ledger.add(receipt);
    else await ledger.catchUp(options.store);
    return stored !== null;
  }

  private control(type: ControlType, fields: object): Entry {
    const body = JSON.stringify({ type, runId: this.options.runId, ...fields });
    return { type, key: `${type}:${this.ledger.count + 1}`, body };
  }

  private contextOf({ invocationId, selectionId, selectedHead, attempts }: OpenInvocation): DurableContext {
    const { runId, claimId, claimOwnerId } = this.options;
    return { invocationId, selectionId, selectedHead, runId, claimId, claimOwnerId, attempt: attempts };
  }

  private deps(): Deps {
    return { workspace: this.options.workspace, inputs: this.ledger.source().inputs };
  }
}

/** Drives a run from its receipts until it completes, blocks or fails. */
export function runLoop(options: RunOptions): Promise<Stop> {
  return new Loop(options).drive();
}
