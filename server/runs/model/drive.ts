import { DocketError } from "@/lib/errors";
import { filesOf } from "../../agents/skills/store";
import { resolveModel } from "../../connections/profiles";
import type { Db } from "../../platform/database/database";
import { despiteOutage } from "../../platform/database/outage";
import { runLoop } from "../../runtime/loop";
import type { AgentSpec } from "../../runtime/sdk";
import { Interrupted, type RunStore } from "../../runtime/store";
import { recordLoads, type AdmittedSkill } from "../admission";
import { previewWriter } from "../events/previews";
import { appendLeased, finishRun, interruptTopic, runOfTask } from "../leased-run";
import { readAfter } from "../run-stream";
import { LEASE_LOST } from "../tasks";
import type { TaskHandler } from "../worker";
import { McpServers } from "./mcp-servers";
import { modelSpec, type ModelDeps } from "./spec";

async function readSkillFile(
  db: Db,
  { text, version_id, files: carried = [] }: AdmittedSkill,
  path = "SKILL.md",
): Promise<string> {
  const files = version_id ? await filesOf(db, version_id) : carried;
  const others = files.map((file) => file.path).filter((each) => each !== "SKILL.md");
  const listed = others.length > 0 ? `Other files of this skill: ${others.join(", ")}` : "";
  if (path === "SKILL.md") return listed ? `${text}\n\n${listed}` : text;
  const file = files.find((each) => each.path === path.replace(/^\.\//, ""));
  if (!file) throw new Error(`The skill has no file ${path}. ${listed}`);
  if (file.encoding === "base64" || file.content.length > 1_000_000)
    throw new Error(`${path} is not text, or is too long to load.`);
  return file.content;
}

/** Anything but a refusal of the entries themselves is the store's trouble, and no reason to fail the run. */
function asInterruption(error: unknown): never {
  if (error instanceof DocketError && error.message !== LEASE_LOST) throw error;
  throw new Interrupted("The run cannot be stored.", { cause: error });
}

export const driveModelRun: TaskHandler = async (services, task, signal) => {
  const { db } = services.database;
  const run = await runOfTask(db, task);
  const { sessionId, runId } = run;
  const leased = { id: task.id, lease: task.lease!, actor: null, run };
  const store: RunStore = {
    read: (seq) => readAfter(db, run.streamId, seq).catch(asInterruption),
    append: (entries, head) => appendLeased(services, leased, entries, head).catch(asInterruption),
  };
  const previews = previewWriter(services, sessionId);
  const deps: ModelDeps = {
    model: (name) => despiteOutage(signal, () => resolveModel({ db, services, actor: task }, name)),
    mcp: new McpServers(services, task.workspaceId, sessionId),
    preview: previews.write,
    readSkill: (skill, path) =>
      despiteOutage(signal, async () => {
        const text = await readSkillFile(db, skill, path);
        await recordLoads(db, sessionId, [skill]);
        return text;
      }),
    async interruptible(lost, work) {
      const either = new AbortController();
      const abort = (): void => either.abort();
      const unsubscribe = services.signals.subscribe(interruptTopic(sessionId), abort);
      lost.addEventListener("abort", abort);
      try {
        return await work(either.signal);
      } finally {
        previews.flush();
        unsubscribe();
        lost.removeEventListener("abort", abort);
      }
    },
  };
  try {
    const claim = { claimId: task.lease!, claimOwnerId: task.holderId! };
    const spec = modelSpec(deps) as AgentSpec;
    const { count } = await runLoop({
      spec,
      store,
      runId,
      ...claim,
      isFork: run.parentId !== null,
      workspace: "",
      limitsOwnAttempts: true,
      signal,
      draining: services.signals.stopping.signal,
    });
    await finishRun(services, leased, count);
  } catch (error) {
    const cause = error instanceof Interrupted ? error.cause : error;
    if (!(cause instanceof DocketError && cause.message === LEASE_LOST)) throw error;
  } finally {
    await deps.mcp.close();
  }
};
