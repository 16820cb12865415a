import type { Budget, PinnedAgent } from "@/lib/contracts/admission";
import type { PackedFile, Scenario } from "@/lib/contracts/project";
import { DocketError } from "@/lib/errors";
import { ADMISSION_TYPE } from "@/lib/receipts/control";
import type { RunnableRelease } from "../agents/load-release";
import type { Scope } from "../agents/versions";
import { resolveModel } from "../connections/profiles";
import type { Db } from "../platform/database/database";
import type { McpTool } from "../platform/mcp-request";
import type { Work } from "../platform/work";
import type { Skill } from "../runtime/sdk";
import { appendToRun, bodyOfReceipt, entryOf, lastOfTypes, MODEL, type LockedRun } from "./run-stream";

export interface AdmittedSkill extends Skill {
  /** Null for a proposed skill, which has only its SKILL.md. */
  version_id: string | null;
  /** The whole text is in the model's context from the start. */
  in_context?: boolean;
  /** Its other files, where they cannot be read from a stored version. */
  files?: PackedFile[];
}

export type Fixture = Scenario["fixtures"][number] & {
  /** For a recorded call: its signature, and the calls that had to be made first, with their counts. */
  signature?: string;
  after?: [string, number][];
};

export interface Replay {
  fixtures: Fixture[];
  /** What becomes of a call that no fixture answers. */
  otherwise: "error" | "ask" | "live";
  /** The tools that each MCP server had in the recording, so that it need not be reached. */
  listings?: Record<string, McpTool[]>;
}

/** The body of the receipt that pins a session. Its later turns, restarts and forks read this, never the Agent. */
export interface Admission {
  agent: Omit<PinnedAgent, "system">;
  release_hash: string;
  instructions: string | null;
  skills: AdmittedSkill[];
  /** The Connection of each MCP server. */
  connections: Record<string, string>;
  budget: Budget | null;
  replay?: Replay;
  is_trial?: true;
}

async function connectionsOf(
  { db, actor }: Scope,
  { tools, mcp_servers }: RunnableRelease["release"]["agent"],
): Promise<Admission["connections"]> {
  const found: [string, string][] = [];
  for (const tool of tools) {
    if (tool.type !== "mcp_toolset") continue;
    const name = tool.mcp_server_name;
    const url = mcp_servers.find((server) => server.name === name)?.url;
    const candidates = await db.connection.findMany({
      where: { workspaceId: actor.workspaceId, kind: { not: "git" }, ...(url ? { url } : { name }) },
    });
    const connection = candidates.find((each) => each.name === name) ?? candidates[0];
    if (!connection) {
      const wanted = url ? `with the address ${url}` : "of that name";
      throw new DocketError(
        "invalid_request",
        `The MCP server \`${name}\` needs a Connection ${wanted}. An admin can add one under Settings, Connections.`,
      );
    }
    found.push([name, connection.id]);
  }
  return Object.fromEntries(found);
}

export function admittedSkill(skill: RunnableRelease["release"]["skills"][number]): AdmittedSkill {
  const { name, description, version_id, files } = skill;
  const { content, encoding } = files.find(({ path }) => path === "SKILL.md")!;
  return { name, description, version_id, text: Buffer.from(content, encoding).toString() };
}

/** Resolves a release once, and refuses it if this server could not run it. */
export async function admissionOf(
  scope: Scope & Pick<Work, "services">,
  { agent, release, release_hash }: RunnableRelease,
): Promise<Admission> {
  const { system, metadata, ...core } = release.agent;
  const isModel = core.harness === MODEL;
  if (isModel) await resolveModel(scope, core.model.id);
  const { type, id, version, skills, multiagent, execution_identity } = agent;
  return {
    agent: { type, id, version, ...core, skills, multiagent, execution_identity },
    release_hash,
    instructions: system,
    skills: release.skills.map(admittedSkill),
    connections: isModel ? await connectionsOf(scope, release.agent) : {},
    budget: null,
  };
}

export async function recordLoads(db: Db, sessionId: string, skills: AdmittedSkill[]): Promise<void> {
  const data = skills.flatMap(({ version_id }) => (version_id ? { sessionId, skillVersionId: version_id } : []));
  if (data.length > 0) await db.skillLoad.createMany({ data, skipDuplicates: true });
}

export async function admit(work: Work, locked: LockedRun, admission: Admission): Promise<void> {
  await appendToRun(work, locked, [entryOf(ADMISSION_TYPE, admission)]);
  // An agent in code is handed every skill whole.
  if (locked.run.harness !== MODEL) await recordLoads(work.db, locked.session.id, admission.skills);
}

/** Undefined for a run that was not started as a Session, or whose admission has been erased. */
export async function admissionIn(db: Db, streamId: number): Promise<Admission | undefined> {
  return bodyOfReceipt<Admission>(await lastOfTypes(db, streamId, [ADMISSION_TYPE]));
}
