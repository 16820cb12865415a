import { hardWonSession } from "../server/testing/transcripts";
import { button, checkScreen, dialog, editor, region, typeAt } from "./actions";
import { expect, test } from "./fixtures";

test("the palette, shortcuts and lists work without a mouse", async ({ page, api }) => {
  const { id } = await api.agent("Text", { name: "Invoice checker", description: "Compares invoices with orders" });
  await page.goto("/agents");
  await expect(region(page, "Agents")).toContainText("Invoice checker");
  await checkScreen(page, "agents");
  await page.keyboard.press("j");
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(`/agents/${id}`);
  await page.keyboard.press("g");
  await page.keyboard.press("s");
  await expect(page).toHaveURL("/sessions");

  await page.keyboard.press("?");
  await expect(dialog(page)).toContainText("Import transcripts");
  await checkScreen(page, "shortcuts");
  await page.keyboard.press("Escape");
  await page.keyboard.press("ControlOrMeta+k");
  await expect(page.getByRole("combobox")).toBeFocused();
  await checkScreen(page, "palette");
  await page.keyboard.type("invoice ch");
  await expect(page.getByRole("option", { name: "Invoice checker", selected: true })).toBeVisible();
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(`/agents/${id}`);
});

test("the server draws each person’s page with their own name", async ({ page, api, browser, docket }) => {
  await page.goto("/agents");
  const { path } = await api.post("/v1/invites", { email: "reader@example.test", role: "viewer" });
  const reader = await browser.newPage({ storageState: undefined });
  await reader.goto(docket.url + path);
  await reader.getByLabel("Your name").fill("Only reading");
  await reader.getByLabel("Password").fill("another password");
  await button(reader, "Join").click();
  await reader.waitForURL("**/agents");
  const html = await (await reader.request.get(reader.url())).text();
  expect(html.match(/<nav.*<main/s)[0]).toContain("Only reading");
  await reader.close();
});

test("a page shows that it is loading, says why it failed, and recovers", async ({ page }) => {
  const held = new Promise((resolve) => page.route("**/sessions.list*", resolve, { times: 1 }));
  await page.goto("/sessions?title=nothing+has+this+title");
  await expect(page.getByRole("status", { name: "Loading" })).toBeVisible();
  await checkScreen(page, "loading");
  await page.route("**/sessions.list*", (route) => route.abort());
  await (await held).abort();
  await expect(page.getByText("cannot be reached")).toBeVisible();
  await checkScreen(page, "failing");
  await page.unrouteAll();
  await button(page, "Try again").click();
  await expect(page.getByText("No session matches")).toBeVisible();

  await page.goto("/sessions/sess_unknown");
  await expect(page.getByText("There is no session sess_unknown")).toBeVisible();
});

test("a link that is followed while the server is away opens when it is back", async ({ page, api }) => {
  const { id } = await api.agent("Worth the wait.", { name: "Patient" });
  await page.goto("/agents");
  const row = region(page, "Agents").getByRole("link", { name: /^Patient/ });
  await expect(row).toBeVisible();
  await page.route("**/*", (route) => route.abort("connectionrefused"));
  await row.click();
  const notice = page.getByText("No connection to Docket’s server");
  await expect(notice).toBeVisible();
  await checkScreen(page, "server-away");
  await page.unrouteAll();
  await expect(page).toHaveURL(`/agents/${id}`);
  await expect(editor(page)).toHaveText("Worth the wait.");
  await expect(notice).toBeHidden();
});

test("a tab whose script or data cannot be had waits for the server, and the draft stays", async ({ page, api }) => {
  const { id } = await api.agent("# Heading\n");
  await page.goto(`/agents/${id}`);
  await typeAt(page, "end", "A draft.");
  const notice = page.getByText("No connection to Docket’s server");
  const cutOff = () => page.route("**/*", (route) => route.abort("connectionrefused"));
  await cutOff();
  const failureOf = (isIt) => page.waitForEvent("requestfailed", isIt);
  const probeFailed = () => failureOf((request) => request.url().endsWith("/healthz"));
  await probeFailed();
  await expect(notice).toBeVisible();
  await Promise.all([failureOf((request) => request.resourceType() === "script"), button(page, "Split").click()]);
  // Next.js tries a script once more by itself, within the time between two probes.
  await probeFailed();
  await probeFailed();
  await expect(editor(page)).toContainText("A draft.");
  await button(page, "Start a session").click();
  await page.unrouteAll();
  await expect(page.getByRole("heading", { name: "Heading" })).toBeVisible();
  await expect(notice).toBeHidden();
  // Had the first click opened its dialog late, that would be in the way.
  await button(page, "Start a session").click();
  await expect(dialog(page)).toBeVisible();

  await page.goto("/agents");
  await expect(region(page, "Agents")).toBeVisible();
  await cutOff();
  await page.getByLabel("Filter by name").fill("no agent has this name");
  await expect(page.getByText("cannot be reached")).toBeVisible();
  await expect(notice).toBeVisible();
  await page.unrouteAll();
  await expect(page.getByText("No agent has that name")).toBeVisible();
});

test("a key is shown once, works within its scopes and stops when revoked", async ({ page, docket }) => {
  await page.goto("/settings");
  await expect(page.getByText("admin (you)")).toBeVisible();
  await checkScreen(page, "members");
  await button(page, "API keys").click();
  await button(page, "New key").click();
  await dialog(page).getByLabel("Name", { exact: true }).fill("Dashboard");
  await checkScreen(page, "new-key");
  await button(page, "Create key").click();
  const secret = await dialog(page).getByText(/^dk_/).textContent();
  await button(page, "Done").click();
  await expect(page.getByText(secret)).toBeHidden();

  const status = async (method) =>
    (await fetch(`${docket.url}/v1/agents`, { method, headers: { "x-api-key": secret } })).status;
  expect([await status("GET"), await status("POST")]).toEqual([200, 403]);
  await button(page, "Revoke Dashboard").click();
  await button(dialog(page), "Revoke").click();
  await expect(page.getByText("Revoked", { exact: true })).toBeVisible();
  expect(await status("GET")).toBe(401);
});

test("an edit of a proposal is checked, outlasts a reload and becomes a revision", async ({ page, api }) => {
  const { id } = await api.post("/v1/skill-proposals", { source_session_ids: [await api.import(hardWonSession())] });
  await page.goto(`/proposals?id=${id}`);
  await expect(region(page, "Source events")).toContainText("git push");
  await checkScreen(page, "proposal");
  await page.keyboard.press("e");
  const text = page.getByRole("textbox", { name: "SKILL.md" });
  await text.fill("---\nname: Bad Name\ndescription: Pushes a new branch.\n---\nSet the upstream.");
  await page.keyboard.press("ControlOrMeta+s");
  await expect(page.getByText("name must be")).toBeVisible();
  await checkScreen(page, "proposal-edit");
  await page.reload();
  await expect(text).toContainText("Bad Name");
  await text.fill("---\nname: push-branch\ndescription: Pushes a new branch.\n---\nSet the upstream.");
  await button(page, "Save revision").click();
  await expect(region(page, "Skill")).toContainText("admin wrote revision 2");
  await expect(region(page, "Proposals")).toContainText("push-branch");
});
