import { isObject } from "@/lib/text/json";
import { newId } from "../platform/crypto";
import type { Db } from "../platform/database/database";
import { append } from "../receipts/append";
import { lockStreamNamed } from "../receipts/streams";
import type { Actor } from "./actor";

export const AUDIT_STREAM = "audit";

// Only these fields are recorded, so that no secret or instruction text can reach the log by accident.
const RECORDED = new Set([
  ...["owner", "adopt", "release_hash", "skill_source", "acted_as", "skill_version_id", "finding", "ids"],
  ...["id", "version", "expected_version", "from_version", "status", "reason"],
  ...["email", "role", "scopes", "principal_id", "method"],
  ...["agent_id", "agent_version", "session_ids", "source_session_ids", "added"],
  ...["seq", "days", "erased"],
]);

export interface AuditBody {
  principal: string;
  /** As it was at the time, so that an export can be read by itself. Earlier receipts have only the id. */
  principal_name?: string;
  key: string | undefined;
  via: string;
  input: Record<string, unknown>;
  output: Record<string, unknown>;
}

function recorded(value: unknown): Record<string, unknown> {
  return isObject(value) ? Object.fromEntries(Object.entries(value).filter(([name]) => RECORDED.has(name))) : {};
}

export async function audit(db: Db, actor: Actor, operation: string, input: unknown, output: unknown): Promise<void> {
  const body: AuditBody = {
    principal: actor.principalId,
    principal_name: actor.name,
    key: actor.key?.id,
    via: actor.via,
    input: recorded(input),
    output: recorded(output),
  };
  const stream = await lockStreamNamed(db, actor.workspaceId, AUDIT_STREAM);
  await append(db, stream, [{ ts: Date.now(), type: operation, key: newId("op"), body: JSON.stringify(body) }]);
}
