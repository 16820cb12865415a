import { oneLine } from "@/lib/text/characters";
import type { ModelCall, Session, SpanNode, TimelineEvent } from "../../platform/database/generated/client";
import { listPrice } from "../../platform/prices";
import type { Reading } from "../formats/reading";
import type { Keys } from "./keys";

export interface ReadReceipt {
  seq: number;
  ts: number;
  reading: Reading;
  /** The length of its body. */
  size?: number | undefined;
  /** `keysOf(reading)`, if the caller has them. */
  keys?: Keys | undefined;
}

const TOKEN_COLUMNS = [
  ["input_tokens", "inputTokens"],
  ["cache_read_tokens", "cacheReadTokens"],
  ["cache_write_tokens", "cacheWriteTokens"],
  ["output_tokens", "outputTokens"],
] as const;

export const UNKNOWN_USAGE = {
  costNanos: null,
  inputTokens: null,
  cacheReadTokens: null,
  cacheWriteTokens: null,
  outputTokens: null,
};

const USAGE_COLUMNS = Object.keys(UNKNOWN_USAGE) as (keyof typeof UNKNOWN_USAGE)[];

const KEYS = ["callKey", "matchKey"] as const;
type Key = (typeof KEYS)[number];

/** A session's derived rows while new receipts are folded in. It starts from the stored rows that they mention. */
export class Draft {
  readonly changedEvents = new Set<TimelineEvent>();
  readonly modelCalls = new Map<string, ModelCall>();
  readonly nodes = new Map<string, SpanNode>();
  readonly openFailures: Map<string | null, number>;
  /** The session as it was stored. */
  readonly before: Session;
  /** For spans: the earliest time at which an event was added or moved. */
  unsortedFrom = Infinity;
  private readonly keyed = {
    callKey: new Map<string, TimelineEvent[]>(),
    matchKey: new Map<string, TimelineEvent[]>(),
  };

  constructor(readonly session: Session) {
    this.before = { ...session };
    this.openFailures = new Map(JSON.parse(session.openFailuresJson) as [string, number][]);
  }

  /** The events with this key, the latest to be filed first. A key that very many share gives only the last few. */
  find(name: Key, key: string): TimelineEvent[] {
    return (this.keyed[name].get(key) ?? [])
      .slice(-100)
      .filter((event) => event[name] === key)
      .reverse();
  }

  file(event: TimelineEvent, keys: Partial<TimelineEvent> = event): void {
    for (const name of KEYS) {
      const key = keys[name];
      if (key && !this.keyed[name].get(key)?.push(event)) this.keyed[name].set(key, [event]);
    }
  }

  add(fields: Partial<TimelineEvent> & Pick<TimelineEvent, "kind" | "seq" | "part" | "at">): TimelineEvent {
    const event: TimelineEvent = {
      streamId: this.session.streamId,
      position: this.session.events++,
      kind: fields.kind,
      seq: fields.seq,
      part: fields.part,
      at: fields.at,
      endAt: null,
      sidechain: false,
      name: null,
      preview: "",
      clipped: false,
      images: 0,
      failed: false,
      refused: false,
      callKey: null,
      modelCallKey: null,
      resultSeq: null,
      resultPart: null,
      resultAt: null,
      resultPreview: null,
      traceKey: null,
      spanId: null,
      parentSpanId: null,
      matchKey: null,
      witness: null,
    };
    return this.change(event, fields);
  }

  change(event: TimelineEvent, fields: Partial<TimelineEvent>): TimelineEvent {
    if (fields.failed !== undefined) this.session.failedEvents += Number(fields.failed) - Number(event.failed);
    if (fields.traceKey) this.unsortedFrom = Math.min(this.unsortedFrom, event.at, fields.at ?? Infinity);
    this.file(Object.assign(event, fields), fields);
    this.changedEvents.add(event);
    return event;
  }

  modelCall(key: string, at: number): ModelCall {
    const { streamId } = this.session;
    if (!this.modelCalls.has(key))
      this.modelCalls.set(key, { streamId, key, at, hasEvent: false, callers: 0, reporters: 0, ...UNKNOWN_USAGE });
    return this.modelCalls.get(key)!;
  }

  /** Gives a call the figures that a receipt reports, and keeps those that it leaves out. */
  report(call: ModelCall, { model, tokens, costUsd }: NonNullable<Reading["modelCall"]>): void {
    const known = { ...tokens };
    for (const [name, column] of TOKEN_COLUMNS) known[name] = call[column] = tokens[name] ?? call[column];
    const cost = costUsd === undefined ? listPrice(model ?? this.session.model, known, call.at) : costUsd;
    call.costNanos = cost === null ? null : Math.round(cost * 1e9);
  }

  /** Adds a call's tokens and cost to the totals, or takes them out. */
  countUsage(call: ModelCall, sign: 1 | -1): void {
    const { session } = this;
    for (const column of USAGE_COLUMNS)
      if (call[column] !== null) session[column] = (session[column] ?? 0) + sign * call[column];
    if (call.costNanos === null && (call.inputTokens || call.outputTokens)) session.unpricedCalls += sign;
  }

  entitle(text: string): void {
    this.session.title = oneLine(text, 200) || this.session.title;
  }

  countOutcome({ name, failed, refused }: TimelineEvent): void {
    const open = this.openFailures.get(name) ?? 0;
    if (failed || refused) {
      this.session.failedToolCalls++;
      this.openFailures.set(name, open + 1);
    } else {
      this.session.recoveredFailures += open;
      this.openFailures.delete(name);
    }
  }
}
