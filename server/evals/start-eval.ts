import type { z } from "zod";
import type { ProjectRequest } from "@/lib/contracts/agent-projects";
import type { Agent } from "@/lib/contracts/agents";
import { evalContracts, TARGET_PREFIX } from "@/lib/contracts/evals";
import type { Scenario } from "@/lib/contracts/project";
import { DocketError } from "@/lib/errors";
import { authorize } from "../access/actor";
import { write, type Context } from "../access/operation";
import { loadChangedRelease, loadRelease, type RunnableRelease } from "../agents/load-release";
import { compileRequest } from "../agents/projects/read-request";
import { findVersion } from "../agents/versions";
import { refusalOf } from "../compiler/refusal";
import { requireProfile } from "../connections/profiles";
import { admissionOf, type Admission } from "../runs/admission";
import { MODEL } from "../runs/run-stream";
import { findEvaluation } from "./read-evals";
import { presentEvaluation } from "./report";
import {
  addTrials,
  cancelBatch,
  createBatch,
  findBatch,
  harnessFor,
  lockBatch,
  nudge,
  refuseTooMany,
  type BatchPlan,
} from "./trials/batch";

type Request = z.output<typeof evalContracts.start.input>;
type Subject = RunnableRelease & { isStored: boolean };

export async function versionWithHash(
  { db, actor }: Context,
  releaseHash: string,
  agentId?: string,
): Promise<{ id: string; version: number } | undefined> {
  const row = await db.agentVersion.findFirst({
    where: { releaseHash, agentId, agent: { workspaceId: actor.workspaceId } },
    orderBy: { createdAt: "desc" },
    select: { agentId: true, version: true },
  });
  return row ? { id: row.agentId, version: row.version } : undefined;
}

/** A project is the version that has its hash, or else a draft of the agent that has its name, or of none. */
async function subjectOfProject(context: Context, project: ProjectRequest): Promise<Subject> {
  const agentId = project.agent_id;
  const { db, actor } = context;
  const compiled = await compileRequest(context, project);
  if (!compiled.ok) throw refusalOf(compiled.diagnostics);
  const { release, release_hash } = compiled;
  const stored = await versionWithHash(context, release_hash, agentId);
  if (stored) return { ...(await loadRelease(context, { ...stored, allowUnapproved: true })), isStored: true };

  const namesakes = agentId
    ? [{ id: agentId }]
    : await db.agent.findMany({
        where: { workspaceId: actor.workspaceId, name: release.agent.name, archivedAt: null },
        take: 2,
      });
  const base = namesakes.length === 1 ? await findVersion(context, "summary", namesakes[0]!.id) : undefined;
  const unsaved = {
    type: "agent",
    id: "unsaved",
    version: 1,
    multiagent: null,
    execution_identity: { type: "service_account" },
  };
  const skills = release.skills.map((skill) => ({ ...skill, skill_id: "", version_id: "", usable: true }));
  return {
    agent: { ...(base ?? unsaved), skills: [] } as unknown as Agent,
    release: { ...release, skills },
    release_hash,
    isStored: base !== undefined,
  };
}

async function subjectOf(context: Context, { agent_id, version, system, files, removed }: Request): Promise<Subject> {
  if (files && ((version !== undefined && !removed) || system !== undefined))
    throw new DocketError(
      "invalid_request",
      "`files` cannot be used with `system`, nor with `version` unless `removed` is given.",
    );
  if (removed && !files) throw new DocketError("invalid_request", "`removed` needs `files`.");
  if (files || system !== undefined) authorize(context.actor, "agents:write");
  if (files) return subjectOfProject(context, { files, agent_id, version, removed });
  if (!agent_id) throw new DocketError("invalid_request", "Name an `agent_id`, or send a project as `files`.");
  const request = { id: agent_id, version, allowUnapproved: true };
  return {
    ...(await (system === undefined
      ? loadRelease(context, request)
      : loadChangedRelease(context, request, { system }))),
    isStored: true,
  };
}

interface TrialOptions {
  target?: string | undefined;
  commit?: string | undefined;
  live_tools: boolean;
}

/** What the trials of a release are pinned to. Refuses whatever would only fail in each of them. */
export async function admissionForTrials(
  context: Context,
  runnable: RunnableRelease,
  options: TrialOptions,
  scenarios: Scenario[],
): Promise<Admission> {
  const { release } = runnable;
  if (options.commit && !options.target) throw new DocketError("invalid_request", "`commit` needs a `target`.");
  if (options.live_tools && context.actor.via === "mcp")
    throw new DocketError("forbidden", "Only a person can allow live tools, which MCP cannot do.");
  if (options.live_tools) authorize(context.actor, "agents:write");
  const harness = harnessFor(release.agent.harness, options.target);
  // As a harness it would run, and its check would go unread.
  if (!options.target && harness.startsWith(TARGET_PREFIX))
    throw new DocketError(
      "invalid_request",
      `${harness} is a command target. Choose it with the target ${harness.slice(TARGET_PREFIX.length)}.`,
    );
  if (harness !== MODEL && scenarios.some(({ outcome }) => outcome)) await requireProfile(context, "primary");
  const admission = await admissionOf(context, {
    ...runnable,
    release: { ...release, agent: { ...release.agent, harness } },
  });
  // A skill that is not stored brings its other files along. A command target writes them all out.
  const skills = admission.skills.map((skill, index) => {
    const files = release.skills[index]!.files.filter(({ path }) => path !== "SKILL.md");
    return {
      ...skill,
      version_id: skill.version_id || null,
      ...((options.target || !skill.version_id) && files.length > 0 && { files }),
    };
  });
  if (JSON.stringify(skills).length > 4_000_000)
    throw new DocketError(
      "too_large",
      "Skills of more than 4 MB cannot be carried into trials in this way. Apply the project first, and use no command target.",
    );
  return { ...admission, skills };
}

export const startEval = write(evalContracts.start, async (context, input) => {
  const { db, actor } = context;
  authorize(actor, "agents:read");
  const subject = await subjectOf(context, input);
  const { agent, release, release_hash, isStored } = subject;
  const { scenarios } = release;
  if (scenarios.length === 0)
    throw new DocketError(
      "invalid_request",
      `${release.agent.name} has no scenarios, so nothing can pass. Add one as scenarios/NAME.json, or from one of its sessions.`,
    );
  const repeats = scenarios.map(({ trials }) => input.trials ?? trials);
  refuseTooMany(repeats.reduce((sum, each) => sum + each));

  const plan: BatchPlan = {
    admission: await admissionForTrials(context, subject, input, scenarios),
    commit: input.commit,
    live: input.live_tools,
    concurrency: input.concurrency,
    maxTokens: input.max_tokens,
    maxCostUsd: input.max_cost_usd,
  };
  const about = {
    agentId: isStored ? agent.id : null,
    agentVersion: isStored ? agent.version : null,
    agentName: release.agent.name,
  };
  const how = { harness: plan.admission.agent.harness, target: input.target, live: input.live_tools };
  const fields = {
    kind: "eval",
    ...about,
    ...how,
    releaseHash: release_hash,
    isDraft: release_hash !== agent.release_hash,
  };
  const batch = await createBatch(db, actor, fields, plan, scenarios);
  // Round by round, so that a budget that runs out has tried every scenario alike.
  const rounds = Array.from({ length: Math.max(...repeats) }, (_, round) =>
    scenarios.filter((_, index) => round < repeats[index]!),
  );
  await addTrials(
    db,
    batch,
    rounds.flat().map(({ name }) => ({ scenario: name })),
  );
  await nudge(context, batch);
  return presentEvaluation(db, await findEvaluation(context, batch.id));
});

export const cancelEval = write(evalContracts.cancel, async (context, { id }) => {
  if ((await findBatch(context, id)).kind === "verification") authorize(context.actor, "proposals:write");
  const batch = await lockBatch(context.db, id);
  if (batch.status !== "running") throw new DocketError("conflict", "It has already finished.");
  await cancelBatch(context, batch, `${context.actor.name} cancelled it.`);
  return { id };
});
