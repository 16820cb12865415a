import { isObject, type JsonObject } from "@/lib/text/json";
import { shortHash } from "../platform/crypto";
import type { Reading } from "../sessions/formats/reading";
import type { Keys } from "../sessions/timeline/keys";
import type { JsonRecord, Skipped } from "./json-lines";

export interface SourceSession {
  id: string;
  parentId: string | null;
  /** Tells apart unrelated recordings with one id. */
  variant?: string;
  /** Its parent's, where the file holds both. */
  parentVariant?: string | undefined;
  /** What a parent in another file may call it, and what it calls its own subagents in other files. */
  names?: string[];
  references?: string[];
  /** The Docket session that it was exported from, which receives it if this workspace has it. */
  exportedAs?: string | undefined;
}

/** What every reader turns a record into: a receipt to be, and the session that it belongs to. */
export interface SourceRecord extends JsonRecord {
  session: SourceSession;
  /** The id that its tool gave it. Without one, its content is its identity. */
  id: string | undefined;
  ts: number;
  type: string;
  /** The key of an exported receipt, which it keeps. */
  key?: string;
  traceId?: string;
  packed?: Buffer | undefined;
  reading?: Reading | undefined;
  keys?: Keys | undefined;
}

export interface Batch {
  records: SourceRecord[];
  skipped: Skipped[];
}

export interface Format {
  format: string;
  /** What must be equal for two records with one id to be the same event. By default, all of them. */
  contentOf?(record: JsonObject): unknown;
}

/** Reads a file of lines. It sees the first records through `survey`, and then every record in order through `place`. */
export interface Reader extends Format {
  /** Returns true once it has seen enough. */
  survey(record: JsonObject): boolean;
  readonly recognised: boolean;
  place(record: JsonRecord): SourceRecord;
}

/** A file that has been checked, ready to store. */
export interface Source extends Format {
  batches: AsyncIterable<Batch> | Batch[];
}

/** A pause lets the server answer others, and hand the database its next statement. */
export const RECORDS_BETWEEN_PAUSES = 8;

export const storableId = (id: string): string => (/^[\w.:@|=+-]{1,128}$/.test(id) ? id : shortHash(id));

const inKeyOrder = (_: string, value: unknown): unknown =>
  isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;

/** Text to hash, which is the same for a copy that another program wrote with its keys in another order. */
export const sortedJson = (value: unknown): string => JSON.stringify(value, inKeyOrder);

export function timeOf({ timestamp }: JsonObject): number | undefined {
  const match =
    typeof timestamp === "string" ? /^(\d{4}-\d\d-\d\d)[T ]([\d:.]+)(Z|[+-]\d\d:?\d\d)?$/i.exec(timestamp) : null;
  // A time without a zone is UTC, never this server's zone: it goes into a hash.
  const time = match ? Date.parse(`${match[1]}T${match[2]}${match[3] ?? "Z"}`) : NaN;
  return isStorableTime(time) ? time : undefined;
}

export const isStorableTime = (time: number): boolean =>
  Number.isInteger(time) && time >= 0 && time < Date.UTC(9999, 0);
