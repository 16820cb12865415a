import { isDeepStrictEqual } from "node:util";
import type { Agent, AgentConfig } from "@/lib/contracts/agents";
import { DocketError } from "@/lib/errors";
import type { Context } from "../access/operation";
import { takeTurns } from "../platform/database/database";
import { refuseUnknownTools } from "./apply-changes";
import { configOf, findVersion, insertVersion } from "./versions";

export interface Update {
  id: string;
  /** The version that the writer saw. */
  version?: number | undefined;
  message?: string | null | undefined;
  from_version?: number;
  /** The source as which a reconciler writes. A direct write has none. */
  owner?: string | undefined;
  /** Made without `version` by a writer who replaces whole fields. */
  unguarded?: boolean;
}

/** The current version, which no other transaction can replace until this one ends. */
export async function lockAgent(context: Context, id: string): Promise<Agent> {
  await takeTurns(context.db, id);
  return findVersion(context, "whole", id);
}

export function refuseArchived({ name, archived_at }: Agent): void {
  if (archived_at) throw new DocketError("conflict", `${name} is archived, so it cannot be changed.`);
}

export function refuseOtherWriter({ actor }: Context, { name, owner }: Agent, source: string | undefined): void {
  if (!owner || (owner.name === source && owner.principal.id === actor.principalId)) return;
  const advice = source === undefined ? "Change it in that source" : "An agent has one reconciler";
  throw new DocketError(
    "conflict",
    `${name} is owned by “${owner.name}”, applied as ${owner.principal.name}. ${advice}, unless the owner or an admin transfers or releases it. Nothing was changed.`,
    { owner },
  );
}

function refuseStale(current: Agent, base: number | undefined): void {
  if (base === undefined || base === current.version) return;
  throw new DocketError(
    "version_conflict",
    `This change is based on version ${base}, but the current one is version ${current.version}, saved by ${current.change.author.name}. Nothing was changed.`,
    { current_version: current.version },
  );
}

/** The one way in which an agent gets its next version. */
export async function advance(
  context: Context,
  update: Update,
  nextConfig: (current: AgentConfig) => AgentConfig | Promise<AgentConfig>,
): Promise<Agent> {
  const { id, message, unguarded } = update;
  const current = await lockAgent(context, id);
  refuseArchived(current);
  refuseOtherWriter(context, current, update.owner);
  const config = await nextConfig(configOf(current));
  // Tested before staleness, so that retrying a save whose answer was lost is safe.
  if (isDeepStrictEqual(config, configOf(current))) return current;
  refuseStale(current, update.version);
  refuseUnknownTools(config);
  return insertVersion(context, {
    agentId: id,
    version: current.version + 1,
    config,
    message,
    unguarded,
    restoredFrom: update.from_version,
    createdAt: new Date(),
  });
}
