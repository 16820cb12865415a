import pLimit from "p-limit";
import { sessionContracts } from "@/lib/contracts/sessions";
import { DocketError, messageOf } from "@/lib/errors";
import { isObject } from "@/lib/text/json";
import { longWrite } from "../../access/operation";
import { linkUnlinked, resolveLink } from "../../sessions/link-session";
import { parseDocuments, readWhole } from "../documents";
import { Importing } from "../importing";
import { shareConversations } from "./place-traces";
import { protobufSpans } from "./protobuf";
import { OTLP_FORMAT, spanRecords } from "./span-records";
import { jsonSpans } from "./stored-span";

/** Decoded spans take several times the memory of their bytes. One request is decoded while another is stored. */
const decoding = pLimit(2);

async function decode(body: Buffer, encoding: "json" | "protobuf"): ReturnType<typeof spanRecords> {
  try {
    if (encoding === "protobuf") return await spanRecords(protobufSpans(body));
    const [request = {}, ...more] = parseDocuments(body);
    if (!isObject(request) || more.length > 0) throw new Error("it must be one JSON object");
    return await spanRecords(jsonSpans(request));
  } catch (error) {
    if (error instanceof DocketError) throw error;
    throw new DocketError(
      "invalid_request",
      `The body is not an OTLP trace request in ${encoding}: ${messageOf(error)}.`,
    );
  }
}

export const receiveTraces = longWrite(sessionContracts.traces, async (context, { file, encoding, ...agent }) => {
  const link = await resolveLink(context, agent);
  const body = await readWhole(file, "An OTLP request, after decompression,");
  const importing = new Importing(context, { format: OTLP_FORMAT });
  const store = async (): Promise<void> => {
    const batch = await decode(body, encoding);
    shareConversations(batch.records);
    await importing.add(batch);
  };
  await context.services.priority.urgent(() => decoding(store));
  const { session_ids, skipped_count, skipped: reasons } = importing.result;
  await linkUnlinked(context, session_ids, link);
  if (skipped_count === 0) return {};
  const errorMessage = reasons
    .slice(0, 5)
    .map(({ line, reason }) => `Span ${line}: ${reason}`)
    .join(" ");
  return { partialSuccess: { rejectedSpans: String(skipped_count), errorMessage } };
});
