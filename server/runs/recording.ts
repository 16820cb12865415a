// Answers tool calls from a scenario's fixtures or from what an earlier session recorded, so that no effect is repeated.
import { isDeepStrictEqual } from "node:util";
import { DocketError } from "@/lib/errors";
import { MiB } from "@/lib/limits";
import { isObject, printJson } from "@/lib/text/json";
import { shortHash } from "../platform/crypto";
import type { McpTool } from "../platform/mcp-request";
import type { Services } from "../platform/services";
import { readOfTypes } from "../receipts/read";
import type { Fixture, Replay } from "./admission";
import { bodyOfReceipt } from "./run-stream";
import { readTurns, type ToolCall } from "./transcript";

const MAX_BYTES = 8 * MiB;
const MAX_PREREQUISITES = 20;

const sorted = (value: unknown): unknown =>
  Array.isArray(value)
    ? value.map(sorted)
    : isObject(value)
      ? Object.keys(value)
          .sort()
          .map((key) => [key, sorted(value[key])])
      : [value];

/** The same for two calls of one tool with the same arguments, in any key order. */
export const signatureOf = ({ name, input }: Pick<ToolCall, "name" | "input">): string =>
  shortHash(name, printJson(sorted(input ?? {})));

export function hasArguments(input: unknown, wanted: Record<string, unknown> = {}): boolean {
  return Object.entries(wanted).every(([name, value]) => isObject(input) && isDeepStrictEqual(input[name], value));
}

/**
 * One call can have several results, such as an edit that fails until the file has been read. A later result is
 * given only once the calls that succeeded in between have been made or, if there were none, the earlier tries.
 */
function fixturesFrom(calls: ToolCall[]): Fixture[] {
  const fixtures: Fixture[] = [];
  const earlier = new Map<string, { index: number; count: number }>();
  for (const call of calls) {
    if (!call.result) continue;
    const signature = signatureOf(call);
    const previous = earlier.get(signature);
    let after: Fixture["after"] = [];
    if (previous) {
      const between = fixtures
        .slice(previous.index + 1)
        .filter((each) => !each.is_error)
        .map((each) => each.signature!);
      const own: Fixture["after"] =
        between.length > 0 ? [...new Set(between)].map((each) => [each, 1]) : [[signature, previous.count]];
      after = [...fixtures[previous.index]!.after!, ...own].slice(-MAX_PREREQUISITES);
    }
    earlier.set(signature, { index: fixtures.length, count: (previous?.count ?? 0) + 1 });
    fixtures.push({ tool: call.name, signature, after, result: call.result.text, is_error: call.result.failed });
  }
  return fixtures.reverse();
}

/** The results that a session recorded after its first `skip` receipts. */
export async function recordingOf(services: Services, streamId: number, skip = 0): Promise<Omit<Replay, "otherwise">> {
  const calls = (await readTurns(services, streamId)).flatMap((turn) => turn.calls);
  const fixtures = fixturesFrom(calls.filter(({ result }) => (result?.seq ?? 0) > skip));
  if (fixtures.reduce((bytes, { result }) => bytes + Buffer.byteLength(String(result)), 0) > MAX_BYTES)
    throw new DocketError(
      "too_large",
      `A session with more than ${MAX_BYTES / MiB} MiB of tool results cannot be replayed.`,
    );
  const listed = await readOfTypes(services.database.db, streamId, { types: ["mcp.listed"], limit: 256 });
  const bodies = listed.flatMap((receipt) => bodyOfReceipt<{ server: string; tools: McpTool[] }>(receipt) ?? []);
  return { fixtures, listings: Object.fromEntries(bodies.map(({ server, tools }) => [server, tools])) };
}

/** How often each signature has been called, and each fixture used. */
export type Tally = Map<string | number, number>;

/** The index of the first fixture that fits, or -1. `names` are the ways in which a scenario may name the tool. */
export function findFixture(
  fixtures: Fixture[],
  call: Pick<ToolCall, "name" | "input">,
  names: string[],
  tally: Tally,
): number {
  const signature = signatureOf(call);
  return fixtures.findIndex((fixture, index) =>
    fixture.signature
      ? fixture.signature === signature && fixture.after!.every(([needed, count]) => (tally.get(needed) ?? 0) >= count)
      : names.includes(fixture.tool) &&
        hasArguments(call.input, fixture.arguments) &&
        (tally.get(index) ?? 0) < (fixture.times ?? Infinity),
  );
}
