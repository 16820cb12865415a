import { DocketError } from "@/lib/errors";
import { ModelFailure } from "../connections/call-model";
import { requireProfile } from "../connections/profiles";
import { newId } from "../platform/crypto";
import type { Db } from "../platform/database/database";
import type { Proposal } from "../platform/database/generated/client";
import { despiteOutage, outageOf } from "../platform/database/outage";
import { log } from "../platform/log";
import type { Services } from "../platform/services";
import type { Work } from "../platform/work";
import { enqueue, offerOf } from "../runs/tasks";
import type { TaskHandler } from "../runs/worker";
import { extractSkill } from "./extract-skill";
import { draftWithModel } from "./model-draft";
import { groupProposal } from "./review/grouping";

const AUTHORING_QUEUE = "author-proposal";
export const AUTHORING_KIND = "author";

async function author(services: Services, id: string, signal: AbortSignal): Promise<void> {
  const { database } = services;
  const { db } = database;
  const waiting = { id, status: "authoring" } as const;
  const proposal = await db.proposal.findFirst({
    where: waiting,
    include: { sources: { include: { session: true }, orderBy: { position: "asc" } } },
  });
  if (!proposal) return;
  const sources = proposal.sources.map(({ sessionId, session }) => ({ sessionId, streamId: session.streamId }));
  try {
    const extracted = await despiteOutage(signal, () => extractSkill(db, sources));
    const model = proposal.profileKey && (await requireProfile({ db, services, actor: proposal }, proposal.profileKey));
    const draft = model
      ? await draftWithModel(services, model, sources, JSON.parse(proposal.instructionsJson) as string | null, signal)
      : extracted;
    if (!draft)
      throw new DocketError(
        "conflict",
        "No tool call succeeded in this session, so there is nothing that worked to write down.",
      );
    const store = async (db: Db): Promise<void> => {
      const data = {
        status: "drafted",
        revision: 1,
        name: draft.name,
        evidenceJson: JSON.stringify(extracted?.evidence ?? []),
      } as const;
      const { count } = await db.proposal.updateMany({ where: waiting, data });
      if (count === 0) return;
      await db.proposalRevision.create({
        data: { proposalId: id, revision: 1, entryJson: JSON.stringify(draft.entry) },
      });
      await groupProposal(db, id, draft.entry);
    };
    await despiteOutage(signal, () => database.transaction(store));
  } catch (err) {
    signal.throwIfAborted();
    const isKnown = err instanceof DocketError || err instanceof ModelFailure;
    // The job is tried again.
    if (!isKnown && outageOf(err)) throw err;
    if (!isKnown) log.error({ err, proposal: id }, "authoring failed");
    const reason = isKnown ? err.message : "Docket failed while reading the session. The server’s log has the cause.";
    await db.proposal.updateMany({
      where: waiting,
      data: { status: "authoring_failed", reasonJson: JSON.stringify(reason) },
    });
  }
}

/** A model can take minutes, which needs a lease that is renewed. An extractive draft is a short job. */
export async function queueAuthoring(work: Work, { id, workspaceId, profileKey }: Proposal): Promise<void> {
  const { queue } = work.services;
  const task = {
    id: newId("author"),
    workspaceId,
    sessionId: null,
    kind: AUTHORING_KIND,
    offer: offerOf.server,
    repeatable: true,
  };
  if (profileKey) return enqueue(work, { ...task, payload: { id } });
  await queue.send(work.db, AUTHORING_QUEUE, id);
  work.afterCommit(() => queue.wake(AUTHORING_QUEUE));
}

export const authorWithModel: TaskHandler = async (services, task, signal) => {
  await author(services, (JSON.parse(task.payloadJson) as { id: string }).id, signal);
  await services.database.db.task.deleteMany({ where: { id: task.id } });
};

/** Starts the worker, and queues again whatever a stopped server left unfinished. */
export async function startAuthoring(services: Services): Promise<void> {
  const { queue, database } = services;
  await queue.work(AUTHORING_QUEUE, (id) => author(services, id, services.signals.stopping.signal));
  for (const { id } of await database.db.proposal.findMany({
    where: { status: "authoring", profileKey: null },
    select: { id: true },
  })) {
    await queue.send(database.db, AUTHORING_QUEUE, id);
  }
}
