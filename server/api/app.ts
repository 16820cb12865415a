import type { HttpBindings } from "@hono/node-server";
import { Hono, type Context } from "hono";
import { DocketError, errorCodes } from "@/lib/errors";
import { newId } from "../platform/crypto";
import { log } from "../platform/log";
import type { Api } from "./caller";
import { failureOf } from "./failure";
import { handleMcp } from "./mcp/handler";
import { openApiDocument } from "./rest/openapi";
import { addRestRoutes } from "./rest/routes";
import { handleTrpc, TRPC_PATH } from "./trpc/handler";

type Env = { Bindings: HttpBindings; Variables: { requestId: string } };
type App = Hono<Env>;

/** These paths never reach Next.js, which keeps them fast and their bodies unbuffered. */
export function isApiPath(url: string): boolean {
  return /^\/(v1|mcp|api\/trpc|healthz|openapi\.json)([/?]|$)/.test(url);
}

/** Names the route and not the address, which can hold a token or a search. */
function logRequest(c: Context<Env>, duration: number): void {
  const { status } = c.res;
  const route = /^\/api\/trpc\/[\w.]{1,80}$/.test(c.req.path) ? c.req.path : c.req.routePath;
  const entry = { requestId: c.var.requestId, method: c.req.method, route, status, ms: Math.round(duration) };
  log[status < 400 ? "debug" : "info"](entry, "request");
}

export function createApp(api: Api): App {
  const app: App = new Hono({ strict: false });
  app.use(async (c, next) => {
    c.set("requestId", newId("req"));
    c.env.outgoing
      .setHeader("request-id", c.var.requestId)
      .setHeader("cache-control", "no-store")
      .setHeader("x-content-type-options", "nosniff");
    const began = performance.now();
    await next();
    logRequest(c, performance.now() - began);
  });

  app.get("/healthz", async (c) => {
    await api.services.database.pool.query("SELECT 1").catch(() => {
      throw new DocketError("unavailable", "The database does not answer.");
    });
    return c.json({ status: "ok" });
  });
  app.get("/openapi.json", (c) => c.json(openApiDocument()));
  app.all(`${TRPC_PATH}/*`, (c) => handleTrpc(api, c.req.raw, c.var.requestId));
  app.all("/mcp", (c) => handleMcp(api, c.req.raw, c.var.requestId));
  addRestRoutes(app as unknown as Hono, api);
  app.all("*", (c) => {
    throw new DocketError(
      "not_found",
      `There is no route ${c.req.method} ${c.req.path}. /openapi.json lists them all.`,
    );
  });

  app.onError((error, c) => {
    const { code, message, details } = failureOf(error, c.var.requestId);
    const { status, type } = errorCodes[code];
    // SDKs retry a 409 unless told not to, and a stale write stays stale.
    if (status === 409) c.header("x-should-retry", "false");
    if (status === 503) c.header("retry-after", "1");
    return c.json({ type: "error", error: { type, code, message, ...details }, request_id: c.var.requestId }, status);
  });
  return app;
}
