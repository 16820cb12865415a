import { actionsOf } from "./check-spec";
import type { Ledger } from "./ledger";
import type { RunOptions } from "./loop";
import { gatherOutputs } from "./outputs";
import type { Performed, RemoteCall, RunStore } from "./store";

type Worker = Pick<RunOptions, "spec" | "claimId" | "claimOwnerId" | "workspace" | "signal">;

/** Performs one action for a run that another process drives, on a view folded from the receipts. */
export async function performRemote(
  worker: Worker,
  store: Pick<RunStore, "read">,
  call: RemoteCall,
  ledger: Ledger,
): Promise<Performed> {
  const { spec, claimId, claimOwnerId, workspace, signal } = worker;
  const { actionId, kind, viewCount, targetGroup, ...context } = call;
  await ledger.catchUp(store, viewCount);
  return gatherOutputs(spec, (emit) => {
    const { agentId, agentVersion } = ledger.started ?? {};
    if (agentId !== spec.id || agentVersion !== spec.version)
      throw new Error(`the runner has ${spec.id} ${spec.version}, and the run needs ${agentId} ${agentVersion}`);
    if (call.selectedHead !== null && !ledger.receipts.findLast(({ hash }) => hash === call.selectedHead))
      throw new Error("the runner's copy of the run lacks the receipt at which the action was selected");
    const source = ledger.source(viewCount);
    const [view, deps] = [spec.view(source), { workspace, inputs: source.inputs }];
    const action = actionsOf(spec, deps).find(({ id }) => id === actionId);
    if (action?.kind !== kind || action.execution !== "remote")
      throw new Error("the runner's copy of the agent has no such remote action");
    if (kind !== "human" && action.when && !action.when({ view }))
      throw new Error("the runner's copy of the agent finds that it is not runnable");
    return action.run?.({ ...context, ...deps, claimId, claimOwnerId, view, signal, emit });
  });
}
