import { setImmediate } from "node:timers/promises";
import type { ImportResult } from "@/lib/contracts/sessions";
import { MiB } from "@/lib/limits";
import type { Context } from "../access/operation";
import { packAll } from "../receipts/pack-all";
import { interpret } from "../sessions/formats/interpret";
import { keysOf } from "../sessions/timeline/keys";
import type { Skipped } from "./json-lines";
import { RECORDS_BETWEEN_PAUSES, type Batch, type Format, type SourceRecord } from "./source-record";
import { storeRecords } from "./store-records";

const LISTED_SKIPS = 1000;
const TRANSACTION = { records: 1000, characters: 2 * MiB };

export function* transactionsOf(records: SourceRecord[]): Generator<SourceRecord[]> {
  let [start, characters] = [0, 0];
  for (let end = 1; end <= records.length; end++) {
    characters += records[end - 1]!.text.length;
    if (end < records.length && end - start < TRANSACTION.records && characters < TRANSACTION.characters) continue;
    yield records.slice(start, end);
    [start, characters] = [end, 0];
  }
}

async function readAll(records: SourceRecord[]): Promise<void> {
  for (const [index, record] of records.entries()) {
    record.reading = interpret(record.type, record.value);
    record.keys = keysOf(record.reading);
    if (index % RECORDS_BETWEEN_PAUSES === 0) await setImmediate();
  }
}

/** What can be done before a transaction, while the database is free to serve others. */
async function prepare(records: SourceRecord[]): Promise<void> {
  const [packed] = await Promise.all([packAll(records.map(({ text }) => text)), readAll(records)]);
  records.forEach((record, index) => (record.packed = packed[index]));
}

/** Stores the records of one file or request in short transactions, and keeps count. */
export class Importing {
  private readonly sessionIds = new Set<string>();
  private readonly counts = { added: 0, already_stored: 0, skipped_count: 0 };
  private readonly skipped: Skipped[] = [];

  constructor(
    private readonly context: Context,
    private readonly format: Format,
  ) {}

  async add({ records, skipped }: Batch): Promise<void> {
    const { services, actor } = this.context;
    this.skip(skipped);
    for (const some of transactionsOf(records)) {
      await prepare(some);
      const { sessionIds, added, conflicts } = await services.priority.inTurn(() =>
        services.database.transaction((db) => storeRecords(db, actor.workspaceId, this.format, some)),
      );
      // A whole file can be one batch, which would otherwise hold on to all of these.
      for (const record of some) record.packed = record.reading = record.keys = undefined;
      for (const id of sessionIds) this.sessionIds.add(id);
      this.skip(conflicts);
      this.counts.added += added;
      this.counts.already_stored += some.length - added - conflicts.length;
    }
  }

  get result(): ImportResult {
    const skipped = this.skipped.toSorted((a, b) => a.line - b.line);
    return { format: this.format.format, session_ids: [...this.sessionIds], ...this.counts, skipped };
  }

  private skip(skipped: Skipped[]): void {
    for (const each of skipped) if (++this.counts.skipped_count <= LISTED_SKIPS) this.skipped.push(each);
  }
}
