import type { AuthOptions } from "next-auth";
import type { Viewer } from "@/lib/contracts/access";
import type { Router } from "./trpc/router";

export type Reader = ReturnType<Router["createCaller"]>;

/**
 * What pages need from the server. Next.js evaluates its own copies of modules, so the launcher opens the
 * database once and hands these over through a global.
 */
export interface Bridge {
  authOptions(headers: Headers): AuthOptions;
  viewerFor(cookieHeader: string | null): Promise<Viewer | null>;
  /** Calls operations as the person who is signed in. */
  readerFor(cookieHeader: string | null): Reader;
}

/** Holds the path and query of the page asked for, which Next.js does not tell a layout. */
export const PAGE_HEADER = "x-docket-page";

/** Holds the value without which the page’s policy runs no inline script. */
export const NONCE_HEADER = "x-docket-nonce";

const holder = globalThis as { docketBridge?: Bridge };

export function provideBridge(value: Bridge): void {
  holder.docketBridge = value;
}

export function bridge(): Bridge {
  if (!holder.docketBridge) throw new Error("Start Docket with `npm start` or `docket serve`, not with `next`.");
  return holder.docketBridge;
}
