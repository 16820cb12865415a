// OTLP/HTTP has its own encodings, error body and rules for retrying, so it has its own route to the shared path.
import { Readable } from "node:stream";
import type { ReadableStream as WebStream } from "node:stream/web";
import { createGunzip } from "node:zlib";
import type { Context } from "hono";
import { DocketError, errorCodes } from "@/lib/errors";
import { limits } from "@/lib/limits";
import { admit, invoke } from "../../access/invoke";
import { encodeMessage } from "../../imports/otlp/protobuf";
import { receiveTraces } from "../../imports/otlp/receive-traces";
import { identify, type Api } from "../caller";
import { failureOf } from "../failure";
import { urlInput } from "./request-input";

const PROTOBUF = "application/x-protobuf";
const ENCODINGS = new Map([
  [PROTOBUF, "protobuf"],
  ["application/protobuf", "protobuf"],
  ["application/json", "json"],
]);

/** What may be held in memory at once, waiting for the database. */
const IN_FLIGHT = { requests: 64, bytes: limits.documentBytes };

const overloaded = (): DocketError =>
  new DocketError("unavailable", "Docket is receiving traces faster than it can store them. Send these again shortly.");

async function* decompressed({ body, headers }: Request): AsyncGenerator<Uint8Array> {
  const encoding = headers.get("content-encoding")?.toLowerCase() ?? "identity";
  if (encoding !== "gzip" && encoding !== "identity")
    throw new DocketError("unsupported_media_type", "Content-Encoding must be gzip, or left out.");
  if (!body) return;
  // Ending the upload early would close the connection, and the sender would retry instead of reading the refusal.
  if (encoding === "identity") return yield* body.values({ preventCancel: true });
  const [source, gunzip] = [Readable.fromWeb(body as WebStream), createGunzip({ chunkSize: 256 * 1024 })];
  try {
    yield* source.on("error", (error) => gunzip.destroy(error)).pipe(gunzip);
  } catch {
    throw new DocketError("invalid_request", "The body is not complete gzip data.");
  } finally {
    source.unpipe().resume();
  }
}

export function otlpHandler(api: Api): (c: Context) => Promise<Response> {
  const inFlight = { requests: 0, bytes: 0 };
  return async (c) => {
    const request = c.req.raw;
    const encoding = ENCODINGS.get(request.headers.get("content-type")?.split(";")[0]!.trim().toLowerCase() ?? "");
    const respond = (name: "Response" | "Status", fields: object, status: number): Response =>
      new Response(encoding === "protobuf" ? Buffer.from(encodeMessage(name, fields)) : JSON.stringify(fields), {
        status,
        headers: {
          "content-type": encoding === "protobuf" ? PROTOBUF : "application/json",
          ...(status === 503 && { "retry-after": "1" }),
        },
      });

    let held = 0;
    async function* metered(): AsyncGenerator<Uint8Array> {
      for await (const chunk of decompressed(request)) {
        held += chunk.length;
        inFlight.bytes += chunk.length;
        // A request that is too large by itself is refused for good, by the operation.
        if (inFlight.bytes > IN_FLIGHT.bytes && held <= limits.documentBytes) throw overloaded();
        yield chunk;
      }
    }

    try {
      if (++inFlight.requests > IN_FLIGHT.requests) throw overloaded();
      const caller = await identify(api, request);
      admit(receiveTraces.contract, caller);
      if (!encoding)
        throw new DocketError("unsupported_media_type", `Content-Type must be ${PROTOBUF} or application/json.`);
      const input = { ...urlInput(receiveTraces.contract, c), file: metered(), encoding };
      return respond("Response", await invoke(api.services, receiveTraces, caller, input), 200);
    } catch (error) {
      const { code, message } = failureOf(error, c.get("requestId") as string);
      // Senders drop their spans on a 500. The likely cause is the database, and sending again is always safe.
      return respond("Status", { message }, code === "internal" ? 503 : errorCodes[code].status);
    } finally {
      inFlight.requests--;
      inFlight.bytes -= held;
    }
  };
}
