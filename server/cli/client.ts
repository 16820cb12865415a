import http, { type IncomingMessage } from "node:http";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import type { Page } from "@/lib/contracts/contract";
import { findLocalServer } from "../platform/local-server";
import { readSettings } from "../platform/settings";
import { CliError, exitCodeFor, exitCodes } from "./errors";

type Query = Record<string, string | number | undefined>;

interface Request {
  query?: Query;
  json?: unknown;
  /** Prefer the data folder's key to DOCKET_API_KEY, which a server's own settings often hold. */
  asOwner?: boolean;
  signal?: AbortSignal;
  file?: { size: number; stream: Readable };
}

function findServer(asOwner = false): { url: URL; key: string; isLocalKey: boolean } {
  const { url, apiKey, dataDir } = readSettings();
  if (url !== undefined && !(/^https?:\/\//.test(url) && URL.canParse(url))) {
    throw new CliError(`DOCKET_URL must look like http://127.0.0.1:3000, not "${url}".`, exitCodes.usage);
  }
  const local = findLocalServer(dataDir);
  const address = url ?? local?.url;
  if (!address) {
    throw new CliError(
      `No Docket server is running on ${dataDir}. Start one with \`docket serve\`, or set DOCKET_URL and DOCKET_API_KEY.`,
      exitCodes.transient,
    );
  }
  // The data folder's key goes to the server that wrote it and to no other.
  const localKey = new URL(address).origin === local?.url ? local.key : undefined;
  const key = asOwner ? (localKey ?? apiKey) : (apiKey ?? localKey);
  if (!key)
    throw new CliError(`Set DOCKET_API_KEY to a key for ${address}. Create one there under Settings.`, exitCodes.auth);
  return { url: new URL(address), key, isLocalKey: key === localKey };
}

const pathOn = (server: URL, path: string): string => server.pathname.replace(/\/$/, "") + path;

/** A page of the server, to print. Only its path if that is a local one which has stopped. */
export function linkTo(page: string): string {
  const { url, dataDir } = readSettings();
  const server = URL.parse(url ?? findLocalServer(dataDir)?.url ?? "");
  // The origin leaves out any password, which must not reach a CI log.
  return server ? server.origin + pathOn(server, page) : page;
}

const AS_LOCAL_CLI =
  " The CLI is acting as “Local CLI”. Set DOCKET_API_KEY to a key of your own, or change that service’s role under Settings.";

async function refusal(response: IncomingMessage, origin: string, isLocalKey: boolean): Promise<CliError> {
  const status = response.statusCode!;
  try {
    const { error } = JSON.parse(await text(response)) as { error: { message: string; code: string } };
    const advice = status === 403 && isLocalKey ? AS_LOCAL_CLI : "";
    return new CliError(error.message + advice, exitCodeFor(status), error.code);
  } catch {
    return new CliError(`${origin} answered ${status}, and not as Docket does. Check DOCKET_URL.`, exitCodeFor(status));
  }
}

/** Uses node:http rather than fetch, which gives up on an import that takes five minutes. */
export async function send(
  method: "GET" | "POST",
  path: string,
  { query = {}, json, file, asOwner, signal }: Request = {},
): Promise<IncomingMessage> {
  const server = findServer(asOwner);
  const url = new URL(pathOn(server.url, path), server.url);
  for (const [name, value] of Object.entries(query)) if (value !== undefined) url.searchParams.set(name, String(value));
  const body = Buffer.from(json === undefined ? "" : JSON.stringify(json));
  const headers = {
    authorization: `Bearer ${server.key}`,
    "user-agent": "docket-cli",
    "content-type": file ? "application/octet-stream" : "application/json",
    "content-length": file?.size ?? body.length,
  };
  const transport = url.protocol === "https:" ? await import("node:https") : http;

  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    const request = transport.request(url, { method, headers, signal }, resolve);
    request.on("error", (error: NodeJS.ErrnoException) =>
      reject(
        new CliError(
          `Cannot reach Docket at ${url.origin} (${error.code ?? error.message}). Start it with \`docket serve\`.`,
          exitCodes.transient,
        ),
      ),
    );
    const source = file?.stream ?? Readable.from([body]);
    source.on("error", (error) => {
      reject(error);
      request.destroy();
    });
    source.pipe(request);
  });
  if (response.statusCode === 200) return response;
  const error = await refusal(response, url.origin, server.isLocalKey);
  // The server may refuse before the upload has ended.
  file?.stream.destroy();
  if (file) response.socket?.destroy();
  throw error;
}

export async function call<Output>(...args: Parameters<typeof send>): Promise<Output> {
  return JSON.parse(await text(await send(...args))) as Output;
}

/** Follows pages until it has `limit` items or there are no more. */
export async function list<Item>(path: string, limit: number, query: Query = {}): Promise<Page<Item>> {
  const all: Page<Item> = { data: [], next_page: null };
  do {
    const size = Math.min(100, limit - all.data.length);
    const page = await call<Page<Item>>("GET", path, {
      query: { ...query, limit: size, page: all.next_page ?? undefined },
    });
    Object.assign(all, page, { data: [...all.data, ...page.data] });
  } while (all.next_page && all.data.length < limit);
  return all;
}
