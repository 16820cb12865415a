// Several spans tell of one message or tool call, in any order. Each gets one event, from its best witness.
import { oneLine } from "@/lib/text/characters";
import type { TimelineEvent } from "../../platform/database/generated/client";
import { Witness, type Fact, type SpanPlace } from "../formats/reading";
import type { Draft, ReadReceipt } from "./draft";
import type { Keys } from "./keys";
import { previewOfResult, shownOf } from "./previews";
import { countSpan } from "./span-usage";

type Of<Kind> = Fact & { kind: Kind };
type Message = Exclude<Fact, { callId: string }>;
type Origin = Pick<TimelineEvent, "seq" | "part" | "at" | "endAt" | "traceKey" | "spanId" | "parentSpanId" | "witness">;

const isEcho = (event: TimelineEvent): boolean => event.witness === Witness.history;

class SpanFold {
  /** The event that stands for the span itself. */
  private own: TimelineEvent | undefined;
  /** The tool call that the span carried out. */
  private executed: TimelineEvent | undefined;

  constructor(
    private readonly draft: Draft,
    private readonly span: SpanPlace,
    private readonly seq: number,
    private readonly keys: Keys,
  ) {}

  run(facts: Fact[]): void {
    facts.forEach((fact, part) => {
      if (fact.kind === "tool_call") this.addCall(fact, part);
      else if (fact.kind === "tool_result") this.addResult(fact, part);
      else if (fact.kind !== "span") this.addMessage(fact, part);
    });
    const { span, draft } = this;
    if (!this.own) {
      const part = facts.findIndex(({ kind }) => kind === "span");
      this.own = draft.add({
        ...this.origin(part, Witness.own),
        kind: span.role !== "model" ? "span" : span.failure === null ? "model" : "error",
        name: oneLine((facts[part] as Message).name!, 128),
        preview: oneLine(span.failure ?? "", 280),
        failed: span.failure !== null,
      });
    }
    this.own.modelCallKey = this.keys.modelCall;
  }

  private origin(part: number, witness: number = Witness.history, at = this.span.start): Origin {
    const { id, parentId, end, role } = this.span;
    const isOwn = witness === Witness.own;
    // A model call's messages lie beside it, and an agent's inside it.
    const parentSpanId = isOwn || role === "model" ? parentId : id;
    // What an agent was given takes no time, and so precedes a call that begins in the same millisecond.
    const isGiven = witness < Witness.output && role !== "model" && role !== "tool";
    return {
      seq: this.seq,
      part,
      at,
      endAt: isGiven ? at : end,
      traceKey: this.keys.trace,
      spanId: isOwn ? id : null,
      parentSpanId,
      witness,
    };
  }

  private inTrace = (event: TimelineEvent): boolean => event.traceKey === this.keys.trace;
  private isLater = (event: TimelineEvent): boolean => event.seq !== this.seq && event.at >= this.span.start;
  private overlaps = (event: TimelineEvent): boolean => event.at < this.span.end && event.endAt! > this.span.start;

  private addMessage(fact: Message, part: number): void {
    const { draft, span } = this;
    const matchKey = this.keys.matches[part]!;
    const told = draft.find("matchKey", matchKey);
    const laterEcho = told.find((event) => isEcho(event) && this.isLater(event));
    const put = (event: TimelineEvent | undefined, origin: Origin): TimelineEvent => {
      const fields = Object.assign(origin, shownOf(fact), { kind: fact.kind, matchKey });
      return event ? draft.change(event, fields) : draft.add(fields);
    };

    if (fact.witness !== Witness.output) {
      const same = fact.witness === Witness.history ? told : told.filter(this.inTrace);
      if (same.some((event) => event.at <= span.start && (!isEcho(event) || event !== laterEcho))) return;
      // Exporters round a start down to a millisecond, so a turn can seem to begin before the last one has ended.
      if (fact.witness === Witness.history && same.some((event) => !isEcho(event) && event.at < span.start + 1)) return;
      if (fact.witness === Witness.history && laterEcho?.at === span.start) return;
      put((fact.witness === Witness.input ? same[0] : undefined) ?? laterEcho, this.origin(part, fact.witness));
    } else if (span.role !== "model") {
      // An agent's answer is usually that of its last model call.
      if (!told.some((event) => this.inTrace(event) && !isEcho(event) && event.endAt! >= span.start))
        put(laterEcho, this.origin(part, Witness.output, span.end));
    } else {
      const near = told.filter((event) => this.inTrace(event) && !isEcho(event) && event.parentSpanId !== null);
      if (told.some((event) => this.isWrapperOrWrapped(event))) return;
      const isOwn = fact.kind === "assistant" && !this.own && span.failure === null;
      const answer = near.find((event) => event.spanId === null && event.at === event.endAt && this.isLater(event));
      const event = put(answer ?? laterEcho, this.origin(part, isOwn ? Witness.own : Witness.output));
      if (isOwn) this.own = event;
    }
  }

  /** Whether the event is the output of a model span around or inside this one. Siblings are separate calls. */
  private isWrapperOrWrapped(event: TimelineEvent): boolean {
    const isOutput = event.witness! >= Witness.output && event.at !== event.endAt;
    return isOutput && this.inTrace(event) && this.overlaps(event) && event.parentSpanId !== this.span.parentId;
  }

  /** The event of the same call, if another span has told of it. */
  private findCall(
    fact: Of<"tool_call">,
    part: number,
    name: string | null,
    preview: string,
  ): TimelineEvent | undefined {
    const { draft, keys, span } = this;
    const told = draft.find("callKey", keys.calls[part]!);
    if (fact.witness === Witness.history) return told[0];
    // Some providers number their calls from the start again in each step.
    const isAnother = (event: TimelineEvent): boolean =>
      event.name !== null &&
      event.witness === fact.witness &&
      !this.overlaps(event) &&
      (event.name !== name || event.preview !== preview);
    const same = told.find(
      (event) => (isEcho(event) && this.isLater(event)) || (this.inTrace(event) && !isAnother(event)),
    );
    if (same || (fact.witness === Witness.own && fact.callId !== span.id)) return same;
    const unpaired = draft.find("matchKey", keys.matches[part]!).filter(({ witness }) => witness !== fact.witness);
    return unpaired.findLast((event) => event.preview === preview) ?? unpaired.at(-1);
  }

  private addCall(fact: Of<"tool_call">, part: number): void {
    const { draft, span, keys } = this;
    const { name, preview } = shownOf(fact);
    const isOwn = fact.witness === Witness.own;
    const origin = this.origin(part, fact.witness, fact.witness === Witness.output ? span.end : span.start);
    const callKey = keys.calls[part]!;
    const awaitsPair = fact.witness === Witness.output || (isOwn && fact.callId === span.id);
    const matchKey = awaitsPair ? keys.matches[part]! : null;

    let event = this.findCall(fact, part, name, preview);
    const wasCounted = event !== undefined && !isEcho(event);
    if (!event) event = draft.add(Object.assign(origin, { kind: "tool", name, preview, callKey, matchKey }));
    else if (fact.witness! > event.witness! || (isEcho(event) && event.at > span.start)) {
      // A tool span may leave out the arguments that the model's request has.
      const content =
        fact.input === undefined && event.name !== null ? { seq: event.seq, part: event.part } : { preview };
      draft.change(event, { ...origin, name, ...content, matchKey: wasCounted ? null : matchKey });
    } else {
      if (fact.witness === Witness.output && event.witness === Witness.own)
        draft.change(event, { callKey, matchKey: null, ...(event.preview === "" && { seq: this.seq, part, preview }) });
      // A second span of one call stays in the tree, and may still bring its result.
      if (isOwn) this.executed = event;
      return;
    }
    if (isOwn) this.own = this.executed = event;
    if (!wasCounted && !isEcho(event)) {
      draft.session.toolCalls++;
      if (event.failed) draft.countOutcome(event);
    }
  }

  private addResult(fact: Of<"tool_result">, part: number): void {
    const { draft, span } = this;
    const callKey = this.keys.calls[part]!;
    const told = draft.find("callKey", callKey);
    const isOwn = fact.witness === Witness.own;
    const event =
      this.executed ??
      told.find(this.inTrace) ??
      told.find(({ at }) => at <= span.start) ??
      told.find(isEcho) ??
      draft.add({ ...this.origin(part), kind: "tool", callKey });
    const newlyFailed = fact.failed && !event.failed;
    const hasContent = fact.body.text !== "" || fact.body.images.length > 0;
    if (
      event.resultSeq === null ||
      newlyFailed ||
      (hasContent && (event.resultPreview === "" || (isOwn && !event.failed)))
    ) {
      draft.change(event, {
        resultSeq: this.seq,
        resultPart: part,
        resultAt: isOwn ? span.end : span.start,
        resultPreview: previewOfResult(fact),
        images: fact.body.images.length,
        failed: fact.failed || event.failed,
      });
    }
    if (!isEcho(event) && (newlyFailed || (event === this.own && !event.failed))) draft.countOutcome(event);
  }
}

export function foldSpan(draft: Draft, { seq, reading }: ReadReceipt, span: SpanPlace, keys: Keys): void {
  countSpan(draft, span, reading.modelCall, keys);
  new SpanFold(draft, span, seq, keys).run(reading.facts);
}
