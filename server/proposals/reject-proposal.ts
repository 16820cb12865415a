import { proposalContracts } from "@/lib/contracts/proposals";
import { reviewContracts } from "@/lib/contracts/review";
import { DocketError, notFound } from "@/lib/errors";
import { write, type Context } from "../access/operation";
import { cancelBatch, lockBatch } from "../evals/trials/batch";
import type { Batch } from "../platform/database/generated/client";
import { loadProposal, lockProposal, lockProposals, requireVersion } from "./proposal-resource";
import { recordHistory } from "./review/history";

/** Call it before locking the proposals, which is the order in which a verification takes its locks. */
async function lockVerifications({ db, actor }: Context, ids: string[]): Promise<Batch[]> {
  const where = { proposalId: { in: ids }, workspaceId: actor.workspaceId, status: "running" };
  const locked: Batch[] = [];
  for (const { id } of await db.batch.findMany({ where, select: { id: true }, orderBy: { id: "asc" } }))
    locked.push(await lockBatch(db, id));
  return locked;
}

async function reject(context: Context, ids: string[], reason: string, verifications: Batch[]): Promise<void> {
  const { db, actor } = context;
  await db.proposal.updateMany({
    where: { id: { in: ids } },
    data: {
      status: "rejected",
      reasonJson: JSON.stringify(reason),
      decidedById: actor.principalId,
      version: { increment: 1 },
    },
  });
  await recordHistory(db, ids, { kind: "rejected", text: reason, actorId: actor.principalId });
  for (const batch of verifications)
    if (batch.status === "running" && ids.includes(batch.proposalId!))
      await cancelBatch(context, batch, `${actor.name} rejected the proposal.`);
}

export const rejectProposal = write(proposalContracts.reject, async (context, { id, expected_version, reason }) => {
  const verifications = await lockVerifications(context, [id]);
  const proposal = await lockProposal(context, id);
  if (proposal.status === "rejected") {
    const isRetry =
      proposal.version === expected_version + 1 &&
      proposal.reason === reason &&
      proposal.decided_by?.id === context.actor.principalId;
    if (isRetry) return proposal;
    throw new DocketError("conflict", `${proposal.decided_by?.name} has already rejected this proposal.`);
  }
  if (proposal.status === "merged")
    throw new DocketError("conflict", "This proposal has been merged. Revert it in git.");
  requireVersion(proposal, expected_version);
  await reject(context, [id], reason, verifications);
  return loadProposal(context, id);
});

export const rejectProposals = write(reviewContracts.rejectMany, async (context, { proposals, reason }) => {
  const seen = new Map(proposals.map(({ id, expected_version }) => [id, expected_version]));
  const verifications = await lockVerifications(context, [...seen.keys()]);
  await lockProposals(context, [...seen.keys()]);
  const found = await context.db.proposal.findMany({
    where: { id: { in: [...seen.keys()] }, workspaceId: context.actor.workspaceId },
    select: { id: true, version: true, status: true },
  });
  const missing = proposals.find(({ id }) => !found.some((row) => row.id === id));
  if (missing) throw notFound("proposal", missing.id);
  const ids = found
    .filter(({ id, version, status }) => seen.get(id) === version && !["merged", "rejected"].includes(status))
    .map(({ id }) => id);
  await reject(context, ids, reason, verifications);
  for (const id of ids) seen.delete(id);
  return { ids, left: [...seen.keys()] };
});
