import { isDeepStrictEqual } from "node:util";
import type { Scenario } from "@/lib/contracts/project";
import type { Proposal } from "@/lib/contracts/proposals";
import { TASK, verificationContracts, type Rubric } from "@/lib/contracts/verification";
import { DocketError } from "@/lib/errors";
import { parseSkill, type Skill } from "@/lib/skill-file";
import { judgeTask, thresholdOf, VERDICT_WORDS } from "@/lib/verification-rule";
import { requireActingAs } from "../../access/act-as";
import { authorize } from "../../access/actor";
import { longWrite, type Context } from "../../access/operation";
import { admissionForTrials } from "../../evals/start-eval";
import { createBatch, nudge, record, refuseTooMany, type BatchPlan } from "../../evals/trials/batch";
import { sha256 } from "../../platform/crypto";
import { takeTurns } from "../../platform/database/database";
import type { Batch } from "../../platform/database/generated/client";
import { transact } from "../../platform/work";
import { lockStream } from "../../receipts/streams";
import { loadProposal, lockProposal, requireVersion } from "../proposal-resource";
import { recordHistory } from "../review/history";
import { scanProposal } from "../review/scan";
import { recordingFor, withControl } from "./conditions";
import { planVerification } from "./plan";
import { addRound, standingOf } from "./rounds";

const CONCURRENCY = 4;

function taskScenario({ turns, contains, outcome }: Rubric): Scenario {
  return {
    name: TASK,
    description: null,
    fixtures: [],
    trials: 1,
    min_pass_rate: 1,
    expect: { contains },
    turns: turns.map((input) => ({ input, expect: {} })),
    outcome:
      outcome === null
        ? null
        : { description: "Do what the user asked.", rubric: { type: "text", content: outcome }, max_iterations: 1 },
  };
}

/** False for a repeat of the request that began the verification in progress. */
function requireVerifiable(proposal: Proposal, expected: number): boolean {
  const { status, version } = proposal;
  if (status === "verifying" && version === expected + 1) return false;
  requireVersion(proposal, expected);
  if (status === "drafted" || status === "verification_failed") return true;
  const advice = status === "authoring" ? " Wait until it is drafted." : status === "stale" ? " Rebase it first." : "";
  throw new DocketError("conflict", `This proposal is ${status.replace("_", " ")}, so it cannot be verified.${advice}`);
}

/**
 * The same text under the same conditions has four rounds in all, whichever proposal holds it. Asking again goes on
 * with those that are left, and never starts afresh, or a useless text would pass in the end by luck.
 */
async function earlierTry({ db }: Context, sourceSessionId: string, conditions: string): Promise<Batch | undefined> {
  const earlier = await db.batch.findFirst({ where: { sourceSessionId, conditions }, orderBy: { attempt: "desc" } });
  if (!earlier) return undefined;
  if (earlier.status === "running") throw new DocketError("conflict", "This very text is being verified already.");
  const onTask = judgeTask((await standingOf(db, earlier.id)).task, thresholdOf(earlier.attempt!));
  const isOpen = earlier.verdict === "not_enough_evidence";
  if (onTask === null && isOpen) return earlier;
  if (onTask === "helps" && (isOpen || earlier.verdict === "helps")) return undefined;
  const verdict = VERDICT_WORDS[earlier.verdict as keyof typeof VERDICT_WORDS].toLowerCase();
  throw new DocketError(
    "conflict",
    `This text has had its trials under this rubric, in attempt ${earlier.attempt}: ${verdict}. Revise the text or amend the rubric.`,
  );
}

export const verifyProposal = longWrite(verificationContracts.start, async (context, input) => {
  const { actor, services } = context;
  const { id, expected_version, target } = input;
  authorize(actor, "sessions:write");
  const principal = await requireActingAs(context, input.principal ?? actor.principalId, "proposals:write");
  const seen = await loadProposal(context, id);
  if (!requireVerifiable(seen, expected_version)) return seen;
  if ((await scanProposal(context, seen)).findings.some(({ kind }) => kind === "secret"))
    throw new DocketError("conflict", "The text holds a secret, which trials would send on. Edit it out first.");

  const {
    source,
    runnable,
    lacks,
    expected,
    rubric: derived,
    commit: recorded,
  } = await planVerification(context, seen, target);
  if (lacks.length > 0) throw new DocketError("conflict", lacks.map(({ message }) => message).join(" "), { lacks });
  const rubric = input.rubric ?? derived!;
  if (!isDeepStrictEqual(rubric, derived)) authorize(actor, "proposals:decide");
  if (target && rubric.turns.length > 1)
    throw new DocketError(
      "invalid_request",
      "A command target takes one message, so `rubric.turns` can have only one.",
    );
  refuseTooMany(expected.most_trials);

  const { agent, release, release_hash } = runnable!;
  const scenarios = [taskScenario(rubric), ...release.scenarios];
  const admission = await admissionForTrials(context, runnable!, input, scenarios);
  const { name, description } = parseSkill(seen.entry!) as Skill;
  const [live, commit] = [input.live_tools, input.commit ?? (target && recorded) ?? undefined];
  const plan: BatchPlan = {
    admission: await withControl(context, admission, { name, description }, source),
    rubric,
    live,
    commit,
    concurrency: CONCURRENCY,
    skill: { name, description, text: seen.entry!, version_id: null },
    recording: await recordingFor(context, admission, source, live),
  };
  const entryHash = sha256(seen.entry!);
  const conditions = sha256(JSON.stringify([entryHash, rubric, release_hash, target, commit, live]));

  return transact(services, async (work) => {
    const { db } = work;
    const locked = { ...context, ...work };
    const proposal = await lockProposal(locked, id);
    if (!requireVerifiable(proposal, expected_version)) return proposal;
    await takeTurns(db, `attempts ${source.id}`);
    // An erasure that began since the recording was read would miss this copy of it.
    await lockStream(db, source.streamId);
    if ((await db.session.count({ where: { id: source.id, erased: 0 } })) === 0)
      throw new DocketError("conflict", "The source session has just been erased.");
    const holder = { proposalId: id, revision: proposal.revision! };
    let batch = await earlierTry(locked, source.id, conditions);
    if (batch) {
      const reopened = { status: "running", verdict: null, stopped: null, cancelled: false, finishedAt: null };
      batch = await db.batch.update({ where: { id: batch.id }, data: { ...holder, ...reopened } });
      await record(db, batch, "batch.resumed", [holder]);
    } else {
      const attempt = 1 + (await db.batch.count({ where: { sourceSessionId: source.id } }));
      const fields = {
        kind: "verification",
        agentId: agent.id,
        agentVersion: agent.version,
        agentName: agent.name,
        releaseHash: release_hash,
        harness: admission.agent.harness,
        target,
        live,
        ...holder,
        sourceSessionId: source.id,
        entryHash,
        conditions,
        attempt,
      };
      batch = await createBatch(db, { ...actor, principalId: principal.id }, fields, plan, scenarios);
    }
    await addRound(db, batch);
    await nudge(work, batch);
    await db.proposal.update({ where: { id }, data: { status: "verifying", version: { increment: 1 } } });
    await recordHistory(db, [id], { kind: "verifying", text: `Attempt ${batch.attempt}`, actorId: actor.principalId });
    return loadProposal(locked, id);
  });
});
