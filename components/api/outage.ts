import { createStore } from "../ui/store";

const PROBE_MS = 1000;

export const serverAway = createStore(false);

async function answers(): Promise<boolean> {
  return (await fetch("/healthz", { cache: "no-store" }).catch(() => undefined))?.ok === true;
}

async function watch(): Promise<boolean> {
  while (!(await answers())) {
    serverAway.set(true);
    await new Promise((resolve) => setTimeout(resolve, PROBE_MS));
  }
  const wasAway = serverAway.get();
  serverAway.set(false);
  return wasAway;
}

let watching: Promise<boolean> | undefined;

/** Resolves once the server answers. True if it had been away, so that what failed is worth another try. */
export function outlastOutage(): Promise<boolean> {
  return (watching ??= watch().finally(() => (watching = undefined)));
}
