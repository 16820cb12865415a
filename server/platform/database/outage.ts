import { setTimeout } from "node:timers/promises";
import type pg from "pg";
import { isObject } from "@/lib/text/json";
import { log } from "../log";

const RETRY_MS = 1000;

// SQLSTATE classes and Node's and Prisma's codes. node-postgres gives a dropped connection only a message.
const SIGNS = {
  disk: /^(53100|ENOSPC|EDQUOT)$|No space left on device/,
  database:
    /^(08...|57P0[123]|53300|ECONN(REFUSED|RESET)|P10(01|02|08|17)|P2024|DatabaseNotReachable|ConnectionClosed)$|^Connection terminated|^timeout exceeded when trying to connect|is not queryable$|is not currently accepting connections|Unable to start a transaction in the given time/,
};

/** Every code and message in an error and in those that it wraps. */
function cluesOf(error: unknown, depth = 0): unknown[] {
  if (!isObject(error) || depth > 5) return [];
  const { code, originalCode, kind, message, cause, meta, driverAdapterError } = error;
  return [
    code,
    originalCode,
    kind,
    message,
    ...[cause, meta, driverAdapterError].flatMap((inner) => cluesOf(inner, depth + 1)),
  ];
}

/** Whether an error means that the disk is full or the database is away, either of which passes. */
export function outageOf(error: unknown): keyof typeof SIGNS | undefined {
  const clues = cluesOf(error).filter((clue) => typeof clue === "string");
  return (["disk", "database"] as const).find((outage) => clues.some((clue) => SIGNS[outage].test(clue)));
}

/** Repeats a step of background work, which must only use the database, until an outage has passed. */
export async function despiteOutage<Result>(signal: AbortSignal, step: () => Promise<Result>): Promise<Result> {
  for (; ; await setTimeout(RETRY_MS, undefined, { signal })) {
    try {
      return await step();
    } catch (error) {
      if (!outageOf(error)) throw error;
    }
  }
}

/** A connection that drops between two queries emits an error, which would otherwise end the process. */
export function withErrorsHandled(pool: pg.Pool): pg.Pool {
  return pool
    .on("error", (error) => log.warn({ cause: error.message }, "a database connection was lost"))
    .on("connect", (client) => client.on("error", () => {}));
}
