import { parse as parseCookies } from "hono/utils/cookie";
import { decode } from "next-auth/jwt";
import { DocketError } from "@/lib/errors";
import { actorForKey, actorForLocalCli, actorForSignIn } from "../access/authenticate";
import type { Actor } from "../access/actor";
import type { Caller } from "../access/invoke";
import { secretsMatch } from "../platform/crypto";
import type { Services } from "../platform/services";

export interface Api {
  services: Services;
  /** The key that the CLI reads from the data folder. */
  localKey: string;
}

export function signInCookie({ secrets }: Services): { name: string; secret: string } {
  // Browsers share cookies between ports, so each Docket on a machine needs its own name.
  return { name: `docket.session.${secrets.derive("cookie name").slice(0, 8)}`, secret: secrets.derive("sign-in") };
}

export async function signedInPerson(services: Services, cookieHeader: string | null): Promise<Actor | null> {
  const { name, secret } = signInCookie(services);
  const token = parseCookies(cookieHeader ?? "", name)[name];
  const claims = await decode({ token, secret }).catch(() => null);
  return claims?.sub ? actorForSignIn(services.database.db, claims.sub) : null;
}

/** Browsers attach the cookie to requests from other ports of the same host too. */
function refuseOtherOrigin({ method, headers }: Request): void {
  if (method === "GET" || method === "HEAD") return;
  const [site, origin] = [headers.get("sec-fetch-site"), headers.get("origin")];
  const isOwn = site
    ? site === "same-origin"
    : origin === null || origin.replace(/^https?:\/\//, "") === headers.get("host");
  if (!isOwn) throw new DocketError("forbidden", "This request came from another site.");
}

/** Turns an API key or a sign-in cookie into a caller. */
export async function identify({ services, localKey }: Api, request: Request): Promise<Caller> {
  const { headers } = request;
  const idempotencyKey = headers.get("idempotency-key") || undefined;
  const key = /^Bearer +(.+)$/i.exec(headers.get("authorization") ?? "")?.[1] ?? headers.get("x-api-key");
  if (key) {
    const via = headers.get("user-agent")?.startsWith("docket-cli") ? "cli" : "rest";
    const { db } = services.database;
    return {
      via,
      idempotencyKey,
      actor: await (secretsMatch(key, localKey) ? actorForLocalCli(db, via) : actorForKey(db, key, via)),
    };
  }
  refuseOtherOrigin(request);
  const actor = await signedInPerson(services, headers.get("cookie"));
  return { via: actor || headers.has("sec-fetch-site") ? "browser" : "rest", idempotencyKey, actor };
}

/** The same, ahead of any batch that waits for the database. */
export function callerOf(api: Api, request: Request): Promise<Caller> {
  return api.services.priority.interactive(() => identify(api, request));
}
