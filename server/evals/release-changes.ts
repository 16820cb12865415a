// What two evaluations ran on. It is read from their plans, since a draft has no version to compare.
import type { Comparison } from "@/lib/contracts/evals";
import type { PackedFile } from "@/lib/contracts/project";
import { canonicalJson } from "@/lib/receipts/format";
import { SKILL_ENTRY } from "@/lib/skill-file";
import { loadRelease } from "../agents/load-release";
import { filesOf } from "../agents/skills/store";
import type { Scope } from "../agents/versions";
import { sha256 } from "../platform/crypto";
import type { Db } from "../platform/database/database";
import type { Batch } from "../platform/database/generated/client";
import { admittedSkill, type Admission, type AdmittedSkill } from "../runs/admission";
import { planOf } from "./trials/batch";

interface Tested {
  agent: Pick<Admission["agent"], "name" | "model" | "harness" | "tools" | "mcp_servers">;
  instructions: string | null;
  skills: AdmittedSkill[];
}

export async function testedBy(scope: Scope, { id, kind, agentId, agentVersion }: Batch): Promise<Tested> {
  if (kind !== "reported") return (await planOf(scope.db, id)).admission;
  // An upload's plan holds only the instructions, but it is always of a stored version.
  const { release } = await loadRelease(scope, { id: agentId!, version: agentVersion!, allowUnapproved: true });
  return { agent: release.agent, instructions: release.agent.system, skills: release.skills.map(admittedSkill) };
}

function partsOf({ agent: { name, model, harness, tools, mcp_servers }, skills }: Tested): Map<string, string> {
  const settings = [
    `Name: ${name}`,
    `Model: ${model.id}`,
    `Harness: ${harness}`,
    ...tools.map((tool) => `Tool: ${canonicalJson(tool)}`).sort(),
    ...mcp_servers.map((server) => `MCP server ${server.name}: ${server.url}`).sort(),
  ];
  return new Map([
    ["Settings", settings.join("\n")],
    ...skills.map(({ name, text }) => [`Skill ${name}`, text] as const),
  ]);
}

const shownText = ({ encoding, content }: PackedFile): string =>
  encoding === "base64" ? `This file is not text. Its SHA-256 is ${sha256(Buffer.from(content, encoding))}.` : content;

async function otherFilesOf(db: Db, { name, version_id, files }: AdmittedSkill): Promise<[string, string][]> {
  return (files ?? (version_id ? await filesOf(db, version_id) : []))
    .filter(({ path }) => path !== SKILL_ENTRY)
    .map((file) => [`Skill ${name}/${file.path}`, shownText(file)]);
}

/** A skill that was added or removed shows only its SKILL.md. */
export async function changesBetween(db: Db, before: Tested, after: Tested): Promise<Comparison["changes"]> {
  const [earlier, later] = [partsOf(before), partsOf(after)];
  for (const was of before.skills) {
    const now = after.skills.find(({ name }) => name === was.name);
    if (!now || (now.version_id && now.version_id === was.version_id)) continue;
    for (const [name, text] of await otherFilesOf(db, was)) earlier.set(name, text);
    for (const [name, text] of await otherFilesOf(db, now)) later.set(name, text);
  }
  return [...new Set([...earlier.keys(), ...later.keys()])]
    .sort()
    .map((name) => ({ name, before: earlier.get(name) ?? null, after: later.get(name) ?? null }))
    .filter((part) => part.before !== part.after);
}
