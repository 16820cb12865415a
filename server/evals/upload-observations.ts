import { createHash } from "node:crypto";
import { evalContracts, type CheckResult } from "@/lib/contracts/evals";
import type { Observation } from "@/lib/contracts/observations";
import { ChainCheck } from "@/lib/receipts/chain-check";
import { DocketError } from "@/lib/errors";
import { authorize } from "../access/actor";
import { longRead, longWrite, type Context } from "../access/operation";
import { loadRelease } from "../agents/load-release";
import { refusalOf } from "../compiler/refusal";
import { sha256 } from "../platform/crypto";
import { pagesOf } from "../receipts/read";
import { readStream, type Stream } from "../receipts/streams";
import { admissionIn } from "../runs/admission";
import { streamOfSession } from "../sessions/session-resource";
import { bindObservations } from "./bind-observations";
import { findEvaluation } from "./read-evals";
import { presentEvaluation } from "./report";
import { versionWithHash } from "./start-eval";
import { finishEvaluation } from "./trials/advance";
import { addTrials, createBatch, lockBatch } from "./trials/batch";
import { settle, type Graded } from "./trials/settle";

const SETTLED_AT_ONCE = 100;

/** The SHA-256 of the range's receipt hashes, each followed by a line feed. Null if the chain is broken. */
async function digestOfRange({ services }: Context, stream: Stream, from: number, to: number): Promise<string | null> {
  const [digest, chain] = [createHash("sha256"), new ChainCheck(sha256)];
  for await (const page of pagesOf(services, stream))
    for (const receipt of page)
      if (chain.add(receipt) && receipt.seq >= from && receipt.seq <= to) digest.update(`${receipt.hash}\n`);
  return chain.verdict(stream.head).ok ? `sha256:${digest.digest("hex")}` : null;
}

export const getDigest = longRead(evalContracts.digest, async (context, { id, from_sequence, to_sequence: given }) => {
  const stream = await readStream(context.db, await streamOfSession(context, id));
  const to_sequence = given ?? stream.head.count;
  if (from_sequence > to_sequence || to_sequence > stream.head.count)
    throw new DocketError("invalid_request", `The range must lie within the session’s ${stream.head.count} receipts.`);
  const digest = await digestOfRange(context, stream, from_sequence, to_sequence);
  if (!digest) throw new DocketError("conflict", "This session’s chain is broken, so it has no digest.");
  return { from_sequence, to_sequence, digest };
});

interface Finding {
  sessionId: string | null;
  /** `unknown` leaves the claim as it is. `contradicted` makes it an error. */
  standing: "confirmed" | "unknown" | "contradicted";
  message: string;
}

interface CitedSession {
  streamId: number;
  pinnedVersion: { releaseHash: string } | null;
}

async function citedSessions({ db, actor }: Context, observations: Observation[]): Promise<Map<string, CitedSession>> {
  const sessions = await db.session.findMany({
    where: {
      id: { in: observations.map(({ source_report }) => source_report.session) },
      workspaceId: actor.workspaceId,
    },
    select: { id: true, streamId: true, pinnedVersion: { select: { releaseHash: true } } },
  });
  return new Map(sessions.map((session) => [session.id, session]));
}

async function reread(
  context: Context,
  { source_report: { session: id, events } }: Observation,
  session: CitedSession | undefined,
  releaseHash: string,
): Promise<Finding> {
  const { db } = context;
  if (!session)
    return {
      sessionId: null,
      standing: "unknown",
      message: "Its session is not in Docket, so nothing could be confirmed.",
    };
  const found = (standing: Finding["standing"], message: string): Finding => ({ sessionId: id, standing, message });
  const stream = await readStream(db, session.streamId);
  if (events.to_sequence > stream.head.count)
    return found("contradicted", `It cites receipt ${events.to_sequence}, and the session has ${stream.head.count}.`);
  const digest = await digestOfRange(context, stream, events.from_sequence, events.to_sequence);
  if (digest !== events.digest)
    return found(
      "contradicted",
      digest ? "The digest does not match the session’s receipts." : "The session’s chain is broken.",
    );
  const pinned = (await admissionIn(db, session.streamId))?.release_hash;
  if ((pinned ?? session.pinnedVersion?.releaseHash ?? releaseHash) !== releaseHash)
    return found("contradicted", "The session ran on another release.");
  return pinned
    ? found("confirmed", "The cited receipts match the digest and this release.")
    : found("unknown", "The cited receipts match the digest, but do not say which release ran.");
}

function gradeOf(observed: Observation & Finding, position: number): Graded {
  const { name, passed, standing, message, sessionId, source_report, cost_tokens, latency_ms } = observed;
  const seq = sessionId && standing !== "contradicted" ? source_report.events.to_sequence : null;
  const checks: CheckResult[] = [
    { passed: standing !== "contradicted", seq, message },
    { passed, seq, message: `The caller reports that it ${passed ? "passed" : "failed"}.` },
  ];
  const state = standing === "contradicted" ? "error" : passed ? "passed" : "failed";
  const usage = { tokens: cost_tokens, costUsd: null, latencyMs: latency_ms, toolCalls: null };
  return {
    trial: { position, scenario: name, arm: null, sessionId },
    grade: { state, checks },
    ran: { usage, evidence: { standing, ...source_report.events } },
  };
}

export const uploadObservations = longWrite(evalContracts.upload, async (context, document) => {
  const { actor, services } = context;
  for (const permission of ["agents:read", "sessions:read"] as const) authorize(actor, permission);
  const { release_hash } = document;
  const stored = await versionWithHash(context, release_hash);
  if (!stored)
    throw new DocketError("not_found", `No agent’s version has the release ${release_hash}. Apply the project first.`);
  const { agent, release } = await loadRelease(context, { ...stored, allowUnapproved: true });
  const plan = {
    kind: "docket-eval-plan",
    version: 1,
    release_hash,
    agent: agent.name,
    scenarios: release.scenarios,
  } as const;
  const bound = bindObservations(plan, { path: "observations.json", bytes: Buffer.from(JSON.stringify(document)) });
  if ("diagnostics" in bound) throw refusalOf(bound.diagnostics);
  const observed: (Observation & Finding)[] = [];
  const sessions = await citedSessions(context, bound.evidence.scenarios);
  for (const observation of bound.evidence.scenarios) {
    const session = sessions.get(observation.source_report.session);
    observed.push({ ...observation, ...(await reread(context, observation, session, release_hash)) });
  }

  const { id } = await services.database.transaction(async (db) => {
    const fields = {
      kind: "reported",
      agentId: agent.id,
      agentVersion: agent.version,
      agentName: agent.name,
      harness: agent.harness,
      releaseHash: release_hash,
      confirmed: observed.filter(({ standing }) => standing === "confirmed").length,
    };
    const batch = await createBatch(
      db,
      actor,
      fields,
      { admission: { instructions: agent.system }, observations: document },
      release.scenarios,
    );
    await addTrials(
      db,
      batch,
      observed.map(({ name }) => ({ scenario: name })),
    );
    return batch;
  });
  for (let from = 0; from < observed.length; from += SETTLED_AT_ONCE) {
    await services.priority.giveWay();
    await services.database.transaction(async (db) => {
      const batch = await lockBatch(db, id);
      if (batch.status !== "running") return;
      const some = observed.slice(from, from + SETTLED_AT_ONCE);
      await settle(
        db,
        batch,
        some.map((each, index) => gradeOf(each, from + index + 1)),
      );
      if (from + SETTLED_AT_ONCE >= observed.length) await finishEvaluation({ db }, batch);
    });
  }
  return presentEvaluation(context.db, await findEvaluation(context, id));
});
