import { button, checkScreen, dialog, editor, region, replaceText, typeAt } from "./actions";
import { expect, signIn, test } from "./fixtures";

const PAGE =
  "# Support\n\nAnswer briefly, in English, and refund up to 50 euros without asking.\n\n## Tone\n\nBe warm.\n";

async function open({ page, api }, system = PAGE) {
  const { id } = await api.agent(system);
  await page.goto(`/agents/${id}`);
  await expect(editor(page)).toBeVisible();
  const current = () => api.get(`/v1/agents/${id}`);
  const saveElsewhere = async (from, to) => {
    const { version, system } = await current();
    return api.post(`/v1/agents/${id}`, { version, system: system.replace(from, to), message: `Say ${to}` });
  };
  return { id, current, saveElsewhere };
}

test("C1: a draft outlasts another tab, a colleague’s save and a reload", async ({ page, api, context }) => {
  const { saveElsewhere } = await open({ page, api });
  await typeAt(page, "end", "A paragraph of mine.");
  const other = await context.newPage();
  await other.goto(page.url());
  await expect(editor(other)).toContainText("A paragraph of mine.");
  await saveElsewhere("warm", "direct");
  await other.close();
  await page.reload();
  await expect(editor(page)).toContainText("A paragraph of mine.");
  await expect(page.getByText("saved v2")).toBeVisible();
  await checkScreen(page, "editor-stale");
  await button(page, "See what changed").click();
  await expect(dialog(page).locator("ins")).toHaveText("direct");
});

test("a draft outlasts an expired sign-in, and then saves", async ({ page, api, context }) => {
  const { current } = await open({ page, api });
  await typeAt(page, "end", "Kept.");
  await context.clearCookies();
  await signIn(dialog(page));
  await expect(dialog(page)).toBeHidden();

  await context.clearCookies();
  const address = page.url();
  await page.reload({ waitUntil: "networkidle" });
  await expect(page).toHaveURL(/sign-in/);
  await signIn(page, { email: "admin@example.test", password: "not the password" });
  await expect(page.getByText("The email address or the password is wrong.")).toBeVisible();
  await checkScreen(page, "sign-in");
  await signIn(page);
  await expect(page).toHaveURL(address);
  await button(page, "Review and save").click();
  await checkScreen(page, "save");
  await button(page, "Save as v2").click();
  await expect(dialog(page)).toBeHidden();
  expect((await current()).system).toBe(`${PAGE}Kept.`);
});

test("a save that cannot reach the server says so and keeps the text", async ({ page, api }) => {
  const { current } = await open({ page, api });
  await typeAt(page, "end", "Kept.");
  await page.route("**/agents.update", (route) => route.abort(), { times: 1 });
  await page.keyboard.press("ControlOrMeta+s");
  await button(page, "Save as v2").click();
  await expect(dialog(page)).toContainText("cannot be reached");
  await button(page, "Save as v2").click();
  await expect(dialog(page)).toBeHidden();
  expect((await current()).system).toBe(`${PAGE}Kept.`);
});

test("a save that turns out to be stale opens the merge", async ({ page, api }) => {
  const { current, saveElsewhere } = await open({ page, api });
  await replaceText(page, PAGE.replace("English", "Dutch"));
  await page.route("**/agents.update", (route) => saveElsewhere("50", "80").then(() => route.continue()), { times: 1 });
  await page.keyboard.press("ControlOrMeta+s");
  await button(page, "Save as v2").click();
  await button(page, "Save as v3").click();
  await expect(dialog(page)).toBeHidden();
  expect((await current()).system).toBe(PAGE.replace("English", "Dutch").replace("50", "80"));
});

test("only overlaps ask, and a reload and a third save during the merge lose nothing", async ({ page, api }) => {
  const { current, saveElsewhere } = await open({ page, api });
  await replaceText(page, PAGE.replace("briefly", "fully").replace("50", "100").replace("warm", "kind"));
  await saveElsewhere(
    "English, and refund up to 50 euros without asking.\n\n## Tone\n\nBe warm",
    "Dutch, and refund up to 20 euros without asking.\n\n## Tone\n\nBe calm",
  );
  await button(page, "Merge").click();
  await expect(button(page, "Save as v3")).toBeDisabled();
  const overlap = (number) => page.getByRole("group", { name: `Overlap ${number}` });
  await expect(page.getByRole("group", { name: /^Overlap/ })).toHaveCount(2);
  await button(overlap(1), "Edit").click();
  await page.getByLabel("Text for overlap 1").fill("60");
  await checkScreen(page, "merge");

  await saveElsewhere("# Support", "# Help desk");
  await page.reload();
  await button(page, "Merge").click();
  await expect(page.getByLabel("Text for overlap 1")).toHaveValue("60");
  await button(overlap(2), "Both").click();
  await button(page, "Continue to v3").click();
  await button(page, "Save as v4").click();
  await expect(dialog(page)).toBeHidden();
  expect((await current()).system).toBe(
    "# Help desk\n\nAnswer fully, in Dutch, and refund up to 60 euros without asking.\n\n## Tone\n\nBe kind calm.\n",
  );
});

test("with no draft the editor follows a colleague, and undo cannot take their edit back", async ({ page, api }) => {
  const { saveElsewhere } = await open({ page, api });
  await saveElsewhere("warm", "direct");
  await expect(editor(page)).toContainText("Be direct.");
  await editor(page).press("ControlOrMeta+z");
  await expect(editor(page)).toContainText("Be direct.");
  await expect(button(page, "Review and save")).toBeDisabled();
});

test("undo outlasts a look at another tab of the agent", async ({ page, api }) => {
  await open({ page, api });
  await typeAt(page, "end", "A second thought.");
  await button(page, "History").click();
  await expect(editor(page)).toBeHidden();
  // The tab shows a tick before its address is pushed, and going back sooner would leave the app.
  await expect(page).toHaveURL(/tab=history/);
  await page.goBack();
  await expect(editor(page)).toContainText("A second thought.");
  await editor(page).press("ControlOrMeta+z");
  await expect(editor(page)).not.toContainText("A second thought.");
});

test("preview shows no raw HTML and loads no image; find and the estimate work", async ({ page, api }) => {
  await open(
    { page, api },
    `${PAGE}\n<b onclick="x()">bold</b> ![logo](http://127.0.0.1:9/logo.png) [run](javascript:alert(1))\n`,
  );
  await button(page, "Split").click();
  const preview = region(page, "Preview");
  await expect(preview.getByRole("heading", { name: "Tone" })).toBeVisible();
  await expect(preview).toContainText('<b onclick="x()">bold</b> [image: logo] [run](javascript:alert(1))');
  await expect(preview.locator("b, img, a")).toHaveCount(0);
  await expect(page.getByText(/^about \d\d tokens$/)).toBeVisible();
  await page.keyboard.press("ControlOrMeta+f");
  await page.getByRole("textbox", { name: "Find" }).pressSequentially("refund");
  await expect(page.locator(".cm-searchMatch")).toHaveText("refund");
  await checkScreen(page, "editor");
});

test("history compares any two versions old to new, lists their sessions and restores", async ({ page, api }) => {
  const { id, current, saveElsewhere } = await open({ page, api });
  await saveElsewhere("warm", "direct");
  await api.post(`/v1/agents/${id}`, { system: PAGE.replace("warm", "blunt"), description: "Answers tickets" });
  await api.post(
    `/v1/imports?agent_id=${id}&agent_version=1`,
    '{"type":"user","sessionId":"on-v1","message":{"content":"Where is my parcel?"}}',
  );
  await button(page, "History").click();
  await expect(button(page, /^v3/)).toContainText(/admin.*REST.*Unguarded/);
  await button(page, /^v1/).click();
  await page.getByLabel("Compare with").selectOption("3");
  await expect(page).toHaveURL(/against=3/);
  await page.reload();
  await expect(region(page, "Changes").locator("del")).toHaveText("warm");
  await expect(region(page, "Changes").locator("ins")).toHaveText("blunt");
  await expect(page.getByRole("link", { name: /Where is my parcel/ })).toBeVisible();
  await checkScreen(page, "history");
  await button(page, "Restore v1").click();
  await button(page, "Restore as v4").click();
  await expect(button(page, /^v4/)).toContainText("Restored v1");
  expect(await current()).toMatchObject({ version: 4, system: PAGE, description: null });
});

test("keys typed straight after a shortcut reach its dialog, and a save leaves the cursor in place", async ({
  page,
  api,
}) => {
  const { current } = await open({ page, api });
  await typeAt(page, "end", "Mine.");
  await page.keyboard.press("ControlOrMeta+k");
  await page.keyboard.type("theme");
  await expect(page.getByRole("combobox")).toHaveValue("theme");
  await page.keyboard.press("Escape");
  await expect(editor(page)).toBeFocused();
  await page.keyboard.press("ControlOrMeta+s");
  await page.keyboard.type("Why\n");
  await expect(dialog(page)).toBeHidden();
  expect(await current()).toMatchObject({ system: `${PAGE}Mine.`, change: { message: "Why" } });
  await expect(editor(page)).toBeFocused();
  await page.keyboard.type(" More.");
  await expect(editor(page)).toContainText("Mine. More.");
});

const RULES = Array.from({ length: 80 }, (_, n) => `## Rule ${n}\n\nBe warm.\n`).join("\n");

test("a long merge opens at its overlap, and text written there outlasts another choice", async ({ page, api }) => {
  const { saveElsewhere } = await open({ page, api }, RULES);
  await typeAt(page, "end", "Mine.");
  await saveElsewhere(RULES, `${RULES.replaceAll("warm", "calm")}Theirs.`);
  await button(page, "Merge").click();
  await expect(button(page, "Mine")).toBeInViewport();
  await button(page, "Next overlap").click();
  await expect(button(page, "Mine")).toBeFocused();
  await button(page, "Edit").click();
  await page.getByLabel("Text for overlap 1").fill("Ours.");
  await button(page, "Theirs").click();
  await button(page, "Edit").click();
  await expect(page.getByLabel("Text for overlap 1")).toHaveValue("Ours.");
});

test("the preview follows the editor and its own heading links", async ({ page, api }) => {
  await open({ page, api }, `[Jump](#rule-40) [Guide](docs/guide.md)\n\n${RULES}`);
  await button(page, "Split").click();
  const preview = region(page, "Preview");
  await expect(preview.getByRole("link")).toHaveText(["Jump"]);
  await preview.getByRole("link").click();
  await expect(preview.getByRole("heading", { name: "Rule 40" })).toBeInViewport();
  await typeAt(page, "end", "Last words.");
  await expect(preview.getByText("Last words.")).toBeInViewport();
});

test("new typing withdraws the offer to bring a discarded draft back", async ({ page, api }) => {
  await open({ page, api });
  await typeAt(page, "end", "Old.");
  await button(page, "Discard the draft").click();
  await expect(button(page, "Undo")).toBeVisible();
  await typeAt(page, "end", "New.");
  await expect(button(page, "Undo")).toBeHidden({ timeout: 3000 });
});

test("a draft whose version is gone, as after a restore from a backup, still saves", async ({ page, api }) => {
  const { id, current } = await open({ page, api });
  await typeAt(page, "end", "Kept.");
  await page.evaluate((id) => {
    const key = Object.keys(localStorage).find((key) => key.endsWith(id));
    localStorage[key] = JSON.stringify({ ...JSON.parse(localStorage[key]), baseVersion: 5 });
  }, id);
  await page.reload();
  await button(page, "Review and save").click();
  await button(page, "Save as v2").click();
  await expect(dialog(page)).toBeHidden();
  expect((await current()).system).toBe(`${PAGE}Kept.`);
});
