import { Transcript } from "../server/testing/transcripts";
import { region } from "./actions";
import { expect, test } from "./fixtures";

const AWKWARD = "Close </script><script>throw 1</script> with $1 and 東京";

test("a link opens a session, the list or the editor with no further request for data", async ({ page, api }) => {
  const session = await api.import(new Transcript().user(`Quoted: \`${AWKWARD}\``));
  const agent = await api.agent(AWKWARD);
  await page.route("**/api/trpc/*", () => {});
  await page.goto(`/sessions/${session}`);
  await expect(region(page, "Timeline")).toContainText(AWKWARD);
  await page.goto("/sessions");
  await expect(region(page, "Sessions")).toContainText("Quoted");
  await page.goto(`/agents/${agent.id}`);
  await expect(page.getByRole("textbox", { name: "Instructions" })).toHaveText(AWKWARD);
});

test("going back does not bring a page’s first data back", async ({ page, api }) => {
  const { id } = await api.agent("The first text");
  await page.goto(`/agents/${id}`);
  const editor = page.getByRole("textbox", { name: "Instructions" });
  await expect(editor).toHaveText("The first text");
  await page.getByRole("navigation").getByRole("link", { name: "Skills" }).click();
  await page.waitForURL("**/skills");
  await api.post(`/v1/agents/${id}`, { system: "The second text" });
  await page.goBack();
  await expect(editor).toHaveText("The second text");
});

test("a document holds no data for someone who is signed out", async ({ api, docket }) => {
  const session = await api.import(new Transcript().user("A private question"));
  const agent = await api.agent("Private instructions");
  for (const link of ["/sessions", `/sessions/${session}`, `/agents/${agent.id}`]) {
    const read = (cookie) => fetch(docket.url + link, { redirect: "manual", headers: { accept: "text/html", cookie } });
    const signedIn = docket.signedIn.cookies.map(({ name, value }) => `${name}=${value}`).join("; ");
    const own = await read(signedIn);
    expect(own.headers.get("cache-control")).toContain("no-store");
    expect(await own.text()).toMatch(/private (question|instructions)/i);
    expect(await (await read("")).text()).not.toMatch(/private (question|instructions)/i);
  }
});

test("scripts are sent compressed and cached for good, and a missing one is not", async ({ docket }) => {
  const [script] = (await (await fetch(`${docket.url}/sign-in`)).text()).match(/\/_next\/static\/[^"]+\.js/);
  const get = (path, encoding) => fetch(docket.url + path, { headers: { "accept-encoding": encoding } });
  const [packed, plain] = [await get(script, "gzip"), await get(script, "identity")];
  expect([packed, plain].map(({ headers }) => headers.get("content-encoding"))).toEqual(["gzip", null]);
  expect(packed.headers.get("cache-control")).toContain("immutable");
  expect(await packed.text()).toBe(await plain.text());
  for (const path of ["/_next/static/chunks/gone.js", "/_next/static/..%2fBUILD_ID"]) {
    const { status, headers } = await get(path, "gzip");
    expect([status, headers.get("cache-control")]).toEqual([404, null]);
  }
});

test("a run’s state comes with its rows", async ({ page, api }) => {
  const { id: agent } = await api.agent("", { harness: "nobody-runs-this" });
  const initial_events = [{ type: "user.message", content: [{ type: "text", text: "Begin" }] }];
  const { id } = await api.post("/v1/sessions", { agent, initial_events });
  await page.route("**/api/trpc/*", () => {});
  await page.goto(`/sessions/${id}`);
  await expect(page.getByRole("status", { name: "State of the run" })).toContainText("Waiting for a runner");
});

test("going back to a list finds the place where it was left", async ({ page, api }) => {
  // Old, so that they push no other test's session off the shared list's first screen.
  const start = "2020-01-01T00:00:00Z";
  for (let n = 0; n < 30; n++) await api.import(new Transcript({ start }).user(`Listed ${n}`));
  await page.goto("/sessions?title=Listed");
  const list = region(page, "Sessions");
  await list.evaluate((element) => element.scrollTo({ top: 400 }));
  await list.locator('[data-index="15"] a').click();
  await expect(region(page, "Timeline")).toBeVisible();
  await page.goBack();
  await expect.poll(() => list.evaluate(({ scrollTop }) => scrollTop)).toBe(400);
  await expect(list.locator('[data-index="24"]')).toBeInViewport();
});

test("a failed edit shows its error before the change", async ({ page, api }) => {
  const edit = { file_path: "/a.ts", old_string: "old\n".repeat(80), new_string: "new\n".repeat(80) };
  const id = await api.import(new Transcript().user("Edit").call("Edit", edit, "It has not been read.", true));
  await page.goto(`/sessions/${id}?event=1`);
  await expect(page.getByRole("heading", { name: "Error" })).toBeInViewport();
  await expect(page.getByRole("heading", { name: "Change" })).toBeInViewport();
});
