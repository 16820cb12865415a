import type { RequestListener } from "node:http";
import path from "node:path";
import { getRequestListener } from "@hono/node-server";
import { serveStatic } from "@hono/node-server/serve-static";
import { Hono } from "hono";
import { packageRoot } from "../platform/package-root";

export const STATIC_PATH = "/_next/static/";

/** Scripts, styles and fonts. The build has compressed them, which Next.js would do again for each request. */
export function staticFiles(): RequestListener {
  const app = new Hono();
  app.use(async (c, next) => {
    await next();
    c.res.headers.set("x-content-type-options", "nosniff");
    // Each name holds a hash of its content.
    if (c.res.ok) c.res.headers.set("cache-control", "public, max-age=31536000, immutable");
  });
  const root = path.join(packageRoot, ".next/static");
  app.get("*", serveStatic({ root, precompressed: true, rewriteRequestPath: (url) => url.slice(STATIC_PATH.length) }));
  return getRequestListener(app.fetch, { overrideGlobalObjects: false });
}
