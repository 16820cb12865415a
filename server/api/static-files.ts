import fs from "node:fs";
import type { RequestListener } from "node:http";
import path from "node:path";
import { getMimeType } from "hono/utils/mime";
import { packageRoot } from "../platform/package-root";

export const STATIC_PATH = "/_next/static/";

/** Scripts, styles and fonts. The build has compressed them, which Next.js would do again for each request. */
export function staticFiles(): RequestListener {
  const root = path.join(packageRoot, ".next/static");
  const names = fs.readdirSync(root, { recursive: true, encoding: "utf8" });
  const files = new Map(names.map((name) => [STATIC_PATH + name.replaceAll(path.sep, "/"), path.join(root, name)]));
  return ({ url, headers }, response) => {
    const name = url!.split("?")[0]!;
    const packed = headers["accept-encoding"]?.includes("gzip") ? files.get(`${name}.gz`) : undefined;
    const file = packed ?? files.get(name);
    if (!file) return void response.writeHead(404).end();
    fs.readFile(file, (error, body) => {
      if (error) return void response.writeHead(404).end();
      response.writeHead(200, {
        "content-type": getMimeType(name) ?? "application/octet-stream",
        "content-length": body.length,
        ...(packed && { "content-encoding": "gzip" }),
        // Each name holds a hash of its content.
        "cache-control": "public, max-age=31536000, immutable",
        vary: "accept-encoding",
        "x-content-type-options": "nosniff",
      });
      response.end(body);
    });
  };
}
