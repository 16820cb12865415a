import { once } from "node:events";
import http, { type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { needsSetup, setUpFromSettings, setupToken } from "../access/setup";
import { newSecret } from "../platform/crypto";
import { announceLocalServer } from "../platform/local-server";
import type { Services } from "../platform/services";
import type { Settings } from "../platform/settings";
import { superviseExample } from "../runs/example";
import { createApp, isApiPath } from "./app";
import { startJobs, type Stop } from "./jobs";
import { connectPages } from "./pages";

export interface RunningServer {
  url: string;
  services: Services;
  /** The one-time link, while there is no admin. */
  setupUrl: string | undefined;
  close(): Promise<void>;
}

export interface ServerParts {
  loadPages(url: URL, settings: Settings): Promise<RequestListener>;
  /** From `openServices`. The server closes them. */
  opening: Promise<Services>;
}

const DRAIN_MS = 20_000;

async function listen(server: http.Server, { host, port }: Settings): Promise<URL> {
  await once(server.listen(port, host), "listening").catch((cause: NodeJS.ErrnoException) => {
    const problem = cause.code === "EADDRINUSE" ? "the port is in use. Set PORT to another one" : cause.message;
    throw new Error(`Cannot listen on ${host}:${port}: ${problem}.`, { cause });
  });
  const reachable = host === "0.0.0.0" || host === "::" ? "127.0.0.1" : host.includes(":") ? `[${host}]` : host;
  return new URL(`http://${reachable}:${(server.address() as AddressInfo).port}`);
}

async function drain(server: http.Server): Promise<void> {
  const deadline = setTimeout(() => server.closeAllConnections(), DRAIN_MS);
  // A connection that is kept alive becomes idle only after its last answer.
  const sweep = setInterval(() => server.closeIdleConnections(), 50);
  await new Promise((resolve) => server.close(resolve));
  clearInterval(sweep);
  clearTimeout(deadline);
}

export async function startServer(settings: Settings, { loadPages, opening }: ServerParts): Promise<RunningServer> {
  // A large upload over a slow link may take longer than Node's five minutes.
  // A proxy may reuse a connection for a minute, and gives a 502 if it is closed under it.
  const server = http.createServer({ requestTimeout: 60 * 60 * 1000, keepAliveTimeout: 65_000 });
  // Requests that arrive early wait, so the first healthy answer means ready.
  let beginServing: (handle: RequestListener) => void;
  const ready = new Promise<RequestListener>((resolve) => (beginServing = resolve));
  server.on("request", (request, response) => {
    ready.then((handle) => handle(request, response)).catch(() => response.destroy());
  });

  // If both fail, the database's reason is the one given.
  const loading = listen(server, settings).then(async (url) => ({
    url: url.origin,
    pages: await loadPages(url, settings),
  }));
  await Promise.allSettled([opening, loading]);
  const services = await opening.catch((error: unknown) => {
    server.close().closeAllConnections();
    throw error;
  });

  let stopJobs: Stop | undefined;
  let stopExample: Stop | undefined;
  let withdraw: (() => void) | undefined;
  const close = async (): Promise<void> => {
    withdraw?.();
    services.signals.stopping.abort();
    await stopExample?.();
    await drain(server);
    await stopJobs?.();
    await services.close();
  };

  try {
    const { url, pages } = await loading;
    await setUpFromSettings(services, settings);
    if (settings.runsJobs) stopJobs = await startJobs(services);
    connectPages(services);
    const localKey = newSecret();
    const api = getRequestListener(createApp({ services, localKey }).fetch, { overrideGlobalObjects: false });
    withdraw = announceLocalServer(settings.dataDir, { url, key: localKey, pid: process.pid });
    beginServing!((request, response) => (isApiPath(request.url ?? "") ? api : pages)(request, response));
    stopExample = superviseExample(services, url);
    const setupUrl = (await needsSetup(services.database.db))
      ? `${settings.publicUrl ?? url}/setup/${setupToken(services)}`
      : undefined;
    return { url, services, setupUrl, close };
  } catch (error) {
    server.closeAllConnections();
    await close();
    throw error;
  }
}
