import type { HttpBindings } from "@hono/node-server";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import type { Hono } from "hono";
import { sessionContracts } from "@/lib/contracts/sessions";
import { download, eventStream, type Download, type EventStream } from "@/lib/contracts/contract";
import { admit, invoke } from "../../access/invoke";
import { callerOf, type Api } from "../caller";
import { allOperations } from "../operations";
import { fileResponse } from "./file-response";
import { eventResponse } from "./event-stream";
import { otlpHandler } from "./otlp";
import { requestInput } from "./request-input";
import { splitRoute } from "./schemas";
import { watchStanding } from "./standing";

/** A web `Response` would pass the text through a stream, which slows a small read. */
function sendJson({ outgoing }: HttpBindings, output: unknown): Response {
  const text = JSON.stringify(output);
  outgoing.setHeader("content-type", "application/json").end(text);
  return RESPONSE_ALREADY_SENT;
}

export function addRestRoutes(app: Pick<Hono, "on">, api: Api): void {
  for (const operation of allOperations) {
    const { contract } = operation;
    if (!contract.route) continue;
    const { method, path } = splitRoute(contract.route);
    if (contract === sessionContracts.traces) {
      app.on(method, path, otlpHandler(api));
      continue;
    }
    app.on(method, path.replace(/\{(\w+)\}/g, ":$1"), async (c) => {
      const caller = await callerOf(api, c.req.raw);
      admit(contract, caller);
      const output = await invoke(api.services, operation, caller, await requestInput(contract, c));
      if (contract.output !== eventStream && contract.output !== download)
        return sendJson(c.env as HttpBindings, output);
      const standing = watchStanding(api, c.req.raw, contract, caller);
      return contract.output === eventStream
        ? eventResponse(c, output as EventStream, standing)
        : fileResponse(c, output as Download, standing);
    });
  }
}
