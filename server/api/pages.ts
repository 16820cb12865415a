import { randomBytes } from "node:crypto";
import type { IncomingMessage, RequestListener } from "node:http";
import { invoke } from "../access/invoke";
import { getMe } from "../access/principals";
import { newId } from "../platform/crypto";
import { packageRoot } from "../platform/package-root";
import type { Services } from "../platform/services";
import { configureWebFramework, type Settings } from "../platform/settings";
import { ADDRESS_HEADER, authOptions } from "./auth-options";
import { NONCE_HEADER, PAGE_HEADER, provideBridge } from "./bridge";
import { signedInPerson } from "./caller";
import { STATIC_PATH, staticFiles } from "./static-files";
import { router } from "./trpc/router";

const FORM_BYTES = 64 * 1024;

export function connectPages(services: Services): void {
  provideBridge({
    authOptions: (headers) => authOptions(services, headers),
    async viewerFor(cookieHeader) {
      const actor = await signedInPerson(services, cookieHeader);
      return actor && invoke(services, getMe, { actor, via: "browser" }, {});
    },
    readerFor(cookieHeader) {
      const caller = signedInPerson(services, cookieHeader).then((actor) => ({ actor, via: "browser" as const }));
      return router.createCaller({ services, requestId: newId("req"), caller: () => caller });
    },
  });
}

/** Pages load nothing from another host and run no script but their own, whatever a transcript holds or links to. */
const contentSecurityPolicy = (nonce: string): string =>
  [
    "default-src 'self'",
    `script-src 'self' 'nonce-${nonce}'`,
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join("; ");

/** Each proxy appends the address that it saw. Whatever stands before those came from the client. */
export function clientAddress({ headers, socket }: IncomingMessage, proxies: number): string {
  const forwarded = String(headers["x-forwarded-for"] ?? "").match(/[^\s,]+/g) ?? [];
  const hops = [...forwarded, socket.remoteAddress ?? "unknown"];
  return (hops.at(-1 - proxies) ?? hops[0]!).slice(0, 64);
}

/** Loads the built Next.js app. */
export async function loadPages(url: URL, { publicUrl, proxies }: Settings): Promise<RequestListener> {
  configureWebFramework(publicUrl ?? url.origin);
  const { default: next } = await import("next");
  const app = next({ dev: false, dir: packageRoot, hostname: url.hostname, port: Number(url.port) });
  await app.prepare();
  const handle = app.getRequestHandler();
  const sendFile = staticFiles();
  return (request, response) => {
    if (request.url?.startsWith(STATIC_PATH)) return sendFile(request, response);
    // Next.js would hold a body of any size in memory, and the only ones that pages take are sign-in forms.
    if (request.headers["transfer-encoding"]) return void response.writeHead(411, { connection: "close" }).end();
    if (Number(request.headers["content-length"]) > FORM_BYTES)
      return void response.writeHead(413, { connection: "close" }).end();
    const nonce = randomBytes(16).toString("hex");
    const policy = contentSecurityPolicy(nonce);
    // Next.js takes the nonce for its scripts from the request's policy.
    Object.assign(request.headers, {
      "content-security-policy": policy,
      [NONCE_HEADER]: nonce,
      [PAGE_HEADER]: request.url,
      [ADDRESS_HEADER]: clientAddress(request, proxies),
    });
    response.setHeader("Content-Security-Policy", policy);
    response.setHeader("Referrer-Policy", "same-origin");
    response.setHeader("X-Content-Type-Options", "nosniff");
    void handle(request, response);
  };
}
