import { chromium, type BrowserContextOptions, type CDPSession, type Page } from "@playwright/test";
import { findBrowser } from "../scripts/browser.mjs";
import { admin, type Docket } from "./docket";
import { until } from "./measure";

export interface Visit {
  ms: number;
  /** Uncompressed, up to that moment. */
  scriptBytes: number;
}

export interface Browser {
  /** Opens a link with an empty cache, and times it until the frame after some text appears. */
  visit(url: string, pattern: string): Promise<Visit>;
  inPage<Result>(work: (page: Page) => Promise<Result>): Promise<Result>;
  close(): Promise<void>;
}

const watcher = (pattern: string): string => `
  window.appeared = new Promise((resolve) => {
    const wanted = new RegExp(${JSON.stringify(pattern)});
    const holds = (node) => node.nodeType === 3 ? node.parentNode?.nodeName !== "SCRIPT" && wanted.test(node.data) : [...node.childNodes].some(holds);
    const observer = new MutationObserver((changes) => {
      if (!changes.some(({ type, target, addedNodes }) => type === "characterData" ? holds(target) : [...addedNodes].some(holds))) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => {
        const scripts = performance.getEntriesByType("resource").filter(({ name }) => /\\.js(\\?|$)/.test(name));
        resolve({ ms: performance.now(), scriptBytes: scripts.reduce((sum, { decodedBodySize }) => sum + decodedBodySize, 0) });
      }));
    });
    observer.observe(document, { childList: true, characterData: true, subtree: true });
    setTimeout(() => resolve(null), 180000);
  });`;

/** A new window loads pages of the browser's own, for longer than Docket's take. They would be timed with the visit. */
async function untilIdle(session: CDPSession): Promise<void> {
  let before = -Infinity;
  await until(async () => {
    const { processInfo } = await session.send("SystemInfo.getProcessInfo");
    const seconds = processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0);
    const used = Math.abs(seconds - before);
    before = seconds;
    return used < 0.025;
  }, 400);
}

export async function openBrowser(docket: Docket): Promise<Browser> {
  // The peer's pages name hosts on the internet, and nothing here may leave this machine.
  const args = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
  const browser = await chromium.launch({ executablePath: await findBrowser(), args });
  const session = await browser.newBrowserCDPSession();
  let storageState: BrowserContextOptions["storageState"] = undefined;
  const inPage: Browser["inPage"] = async (work) => {
    const context = await browser.newContext({ storageState, viewport: { width: 1440, height: 900 } });
    const page = await context.newPage();
    await untilIdle(session);
    return work(page).finally(() => context.close());
  };
  storageState = await inPage(async (page) => {
    await page.goto(`${docket.url}/sign-in`, { waitUntil: "networkidle" });
    await page.getByLabel("Email").fill(admin.email);
    await page.getByLabel("Password").fill(admin.password);
    await page.getByRole("button", { name: "Sign in" }).click();
    await page.waitForURL((url) => url.pathname !== "/sign-in");
    return page.context().storageState();
  });
  const visit: Browser["visit"] = (url, pattern) =>
    inPage(async (page) => {
      await page.addInitScript(watcher(pattern));
      await page.goto(url, { waitUntil: "commit" });
      const seen = await page.evaluate<Visit | null>("window.appeared");
      if (!seen) throw new Error(`${url} never showed ${pattern}.`);
      return seen;
    });
  return { visit, inPage, close: () => browser.close() };
}
