// What two evaluations ran on. It is read from their plans, since a draft has no version to compare.
import type { Comparison } from "@/lib/contracts/evals";
import { canonicalJson } from "@/lib/receipts/format";
import { loadRelease } from "../agents/load-release";
import type { Scope } from "../agents/versions";
import type { Batch } from "../platform/database/generated/client";
import type { Admission } from "../runs/admission";
import { planOf } from "./trials/batch";

interface Tested {
  agent: Pick<Admission["agent"], "name" | "model" | "harness" | "tools" | "mcp_servers">;
  instructions: string | null;
  skills: { name: string; text: string }[];
}

export async function testedBy(scope: Scope, { id, kind, agentId, agentVersion }: Batch): Promise<Tested> {
  if (kind !== "reported") return (await planOf(scope.db, id)).admission;
  // An upload's plan holds only the instructions, but it is always of a stored version.
  const { release } = await loadRelease(scope, { id: agentId!, version: agentVersion!, allowUnapproved: true });
  const skills = release.skills.map(({ name, files }) => {
    const { content, encoding } = files.find(({ path }) => path === "SKILL.md")!;
    return { name, text: Buffer.from(content, encoding).toString() };
  });
  return { agent: release.agent, instructions: release.agent.system, skills };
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

export function changesBetween(before: Tested, after: Tested): Comparison["changes"] {
  const [earlier, later] = [partsOf(before), partsOf(after)];
  return [...new Set([...earlier.keys(), ...later.keys()])]
    .map((name) => ({ name, before: earlier.get(name) ?? null, after: later.get(name) ?? null }))
    .filter((part) => part.before !== part.after);
}
