import type { TimelineEvent } from "@/lib/contracts/sessions";
import { DocketError } from "@/lib/errors";
import type { Db } from "../../platform/database/database";
import { Prisma } from "../../platform/database/generated/client";
import { readReceipt } from "../../receipts/read";
import { readingOf } from "../formats/interpret";
import type { Body, Fact } from "../formats/reading";
import { argumentsOf } from "./previews";
import { selectEvents } from "./select-events";

export interface LoadedEvent {
  event: TimelineEvent;
  /** A call's arguments as they were sent. */
  input: unknown;
  fields: { name: string; body: Body }[];
  result: Body | null;
}

async function loadFact(db: Db, streamId: number, seq: number, part: number): Promise<Fact | undefined> {
  const receipt = await readReceipt(db, streamId, seq);
  return receipt && readingOf(receipt).facts[part];
}

/** An event with its full content, read from its receipts. */
export async function loadEvent(db: Db, streamId: number, position: number): Promise<LoadedEvent> {
  const [located] = await selectEvents(db, streamId, Prisma.sql`e.position = ${position}`);
  if (!located) throw new DocketError("not_found", `This session has no event ${position}.`);
  const { event, part, resultPart } = located;
  const isResultAlone = event.kind === "tool" && event.name === null;
  const fact = isResultAlone ? undefined : await loadFact(db, streamId, event.seq, part);
  const result = event.result ? await loadFact(db, streamId, event.result.seq, resultPart!) : undefined;
  return {
    event,
    input: fact?.kind === "tool_call" ? fact.input : undefined,
    fields: !fact ? [] : fact.kind === "tool_call" ? argumentsOf(fact.input) : [{ name: "text", body: fact.body }],
    result: result?.kind === "tool_result" ? result.body : null,
  };
}
