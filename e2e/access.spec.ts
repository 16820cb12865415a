import fs from "node:fs";
import { expect, test } from "@playwright/test";
import { checkExport } from "../server/testing/check-export";
import { freePort } from "../server/testing/postgres";
import { button, checkScreen, dialog, region } from "./actions";
import { admin, freshServer, signIn } from "./fixtures";
import { startProvider } from "./oidc-provider";

const KEY = "test-key-for-the-access-tests-0123456789";
const people = {
  invited: { email: "Invited@example.test", email_verified: true, name: "Invited Person" },
  stranger: { email: "stranger@example.test", email_verified: true },
  unverified: { email: admin.email, email_verified: false },
};
let docket, provider;

test.beforeAll(async () => {
  const PORT = String(await freePort());
  provider = await startProvider(`http://127.0.0.1:${PORT}`, people);
  docket = await freshServer({
    PORT,
    DOCKET_ADMIN_EMAIL: admin.email,
    DOCKET_ADMIN_PASSWORD: admin.password,
    DOCKET_API_KEY: KEY,
    ...provider.settings,
  });
});
test.afterAll(async () => {
  provider?.close();
  await docket?.stop();
});

async function post(route, body = {}) {
  const response = await fetch(docket.url + route, {
    method: "POST",
    headers: { "x-api-key": KEY, "content-type": "application/json" },
    body: JSON.stringify(body),
  });
  expect(response.status).toBe(200);
  return response.json();
}

async function visit(browser, path, credentials) {
  const page = await (await browser.newContext({ baseURL: docket.url })).newPage();
  await page.goto(path, { waitUntil: "networkidle" });
  if (credentials) {
    await signIn(page, credentials);
    await page.waitForURL((url) => url.pathname !== "/sign-in");
  }
  return page;
}

test("single sign-on admits only invited people with a verified address, until they are removed", async ({
  browser,
}) => {
  const signOn = async (subject) => {
    const page = await visit(browser, "/sessions");
    await button(page, "Continue with Test ID").click();
    await page.getByLabel("Subject").fill(subject);
    await page.keyboard.press("Enter");
    return page;
  };
  const refused = await signOn("stranger");
  await expect(refused.getByText("Your address has not been invited.")).toBeVisible();
  await checkScreen(refused, "sign-in-refused");
  await expect((await signOn("unverified")).getByText("did not send a verified email")).toBeVisible();

  await post("/v1/invites", { email: "invited@example.test", role: "reviewer" });
  const page = await signOn("invited");
  await page.waitForURL("**/sessions");
  const me = await (await page.request.get("/v1/me")).json();
  expect(me).toMatchObject({ name: "Invited Person", role: "reviewer", account: { has_password: false } });
  await post(`/v1/principals/${me.id}/remove`);
  expect((await page.request.get("/v1/me")).status()).toBe(401);
});

test("a person has several workspaces, every tab follows a switch, and each has its own audit log", async ({
  browser,
}) => {
  const { id } = await post("/v1/agents", { name: "First’s agent", model: "primary" });
  const page = await visit(browser, "/agents", admin);
  await expect(page.getByText("First’s agent")).toBeVisible();
  const tab = await page.context().newPage();
  await tab.goto("/settings?tab=workspaces");
  await button(tab, "New workspace").click();
  await dialog(tab).getByLabel("Name").fill("Research");
  await button(tab, "Create workspace").click();
  await expect(button(page, /Research/)).toBeVisible();
  await expect(page.getByText("First’s agent")).toBeHidden();
  await tab.close();

  await page.goto("/settings?tab=workspaces");
  await checkScreen(page, "workspaces");
  await button(page, "Services").click();
  await button(page, "Add a service").click();
  await dialog(page).getByLabel("Name").fill("Nightly");
  await button(page, "Add service").click();
  await expect(button(page, "Remove Nightly")).toBeVisible();

  await page.getByRole("link", { name: "Audit log" }).click();
  await expect(region(page, "Entry")).toContainText("principals.create");
  await expect(region(page, "Audit log")).not.toContainText("agents.create");
  await button(page, "Verify the chain").click();
  await expect(button(page, "Chain verified")).toBeVisible();
  await checkScreen(page, "audit");
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("link", { name: "Export" }).click(),
  ]);
  const types = checkExport(fs.readFileSync(await download.path(), "utf8")).map(({ type }) => type);
  expect(types).toEqual(["workspaces.create", "principals.create"]);

  await test.step("someone who has an account joins with it", async () => {
    const colleague = { email: "colleague@example.test", password: "another password" };
    const first = await post("/v1/invites", { email: colleague.email, role: "viewer" });
    await post("/api/trpc/invites.accept", {
      token: first.path.split("/")[2],
      name: "C",
      password: colleague.password,
    });
    const second = await page.request.post("/v1/invites", { data: { email: colleague.email, role: "editor" } });
    const theirs = await visit(browser, (await second.json()).path);
    await theirs.getByLabel("Password").fill(colleague.password);
    await button(theirs, "Join").click();
    await button(theirs, /Research/).click();
    await theirs.getByRole("menuitem", { name: "Docket" }).click();
    await expect(theirs.getByText("First’s agent")).toBeVisible();
  });

  await test.step("a link into the other workspace offers to look there", async () => {
    await page.goto(`/agents/${id}`);
    await expect(page.getByText(`There is no agent ${id} in this workspace.`)).toBeVisible();
    await checkScreen(page, "not-found");
    await button(page, "Look in Docket").click();
    await expect(page.getByRole("heading", { name: "First’s agent" })).toBeVisible();
  });
});

test("a new password signs other browsers out, and guesses are limited", async ({ browser }) => {
  const person = { email: "changer@example.test", password: "the old password" };
  const { path } = await post("/v1/invites", { email: person.email, role: "viewer" });
  await post("/api/trpc/invites.accept", { token: path.split("/")[2], name: "Changer", password: person.password });
  const other = await visit(browser, "/agents", person);
  const page = await visit(browser, "/settings?tab=account", person);
  await button(page, "Change password").click();
  await page.getByLabel("Current password").fill(person.password);
  await page.getByLabel("New password").fill("the new password");
  await checkScreen(page, "password");
  await button(dialog(page), "Change password").click();
  await expect(page.getByText("Your password has been changed")).toBeVisible();
  expect([(await page.request.get("/v1/me")).status(), (await other.request.get("/v1/me")).status()]).toEqual([
    200, 401,
  ]);

  await other.goto("/sign-in", { waitUntil: "networkidle" });
  const { csrfToken } = await (await other.request.get("/api/auth/csrf")).json();
  // An address that the client names for itself must not earn it more guesses.
  const guess = (n) =>
    other.request.post("/api/auth/callback/credentials", {
      form: { ...person, csrfToken, json: "true" },
      headers: { "x-forwarded-for": `192.0.2.${n}`, "x-docket-address": `192.0.2.${n}` },
    });
  await Promise.all(Array.from({ length: 10 }, (_, n) => guess(n)));
  await signIn(other, { ...person, password: "the new password" });
  await expect(other.getByText("too many wrong passwords. Try again in 15 minutes.")).toBeVisible();
});

test("a page runs no script but its own", async ({ browser }) => {
  const page = await visit(browser, "/sign-in");
  const violated = await page.evaluate(
    () =>
      new Promise((resolve) => {
        document.addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective));
        document.body.insertAdjacentHTML("beforeend", "<img src='data:,' onerror='document.title = 1'>");
      }),
  );
  expect(violated).toBe("script-src-attr");
});
