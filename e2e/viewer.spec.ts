import { refundTrace } from "../server/testing/spans";
import { hardWonSession, Transcript } from "../server/testing/transcripts";
import { button, checkScreen, dialog, region } from "./actions";
import { expect, test } from "./fixtures";

const rowsOf = (page, name) => region(page, name).getByRole("listitem");

test("a conversation of traces is filtered, searched, and drawn as a waterfall that zooms", async ({ page, api }) => {
  await api.import(refundTrace({ conversation: "waterfall" }));
  const id = await api.import(
    refundTrace({ conversation: "waterfall", question: "注文を返金して", start: "2026-03-02T11:00:00Z" }),
  );
  await page.goto(`/sessions/${id}`);
  await expect(rowsOf(page, "Timeline")).toHaveCount(10);
  await button(page, "Show 6 other spans").click();
  await expect(region(page, "Timeline")).toContainText("POST /chat/completions");
  await page.getByLabel("Tool", { exact: true }).selectOption("find_order");
  await expect(page).toHaveURL(/tool=find_order/);
  await page.reload();
  await expect(rowsOf(page, "Timeline")).toHaveText([/find_order/, /find_order/]);
  await button(page, "Clear").click();
  await page.locator("[data-failed]").last().click();
  await expect(region(page, "Details")).toContainText("Policy service timed out");

  await page.keyboard.press("2");
  await expect(page.getByText("59m 55s idle")).toBeVisible();
  const barOf = (name) =>
    rowsOf(page, "Waterfall").filter({ hasText: name }).last().locator("[data-bar]").boundingBox();
  const [order, policy] = [await barOf("find_order"), await barOf("read_policy")];
  expect(policy.x).toBeLessThan(order.x + order.width);
  expect(policy.width / order.width).toBeCloseTo(2040 / 650, 1);
  await checkScreen(page, "waterfall-event");
  await page.keyboard.press("z");
  await expect.poll(async () => (await barOf("read_policy")).width).toBeGreaterThan(3 * policy.width);
  await page.keyboard.press("0");
  await page.keyboard.press("Escape");
  await checkScreen(page, "waterfall");
  await button(page, "What lies under invoke_agent support").first().click();
  await expect(rowsOf(page, "Waterfall")).toHaveCount(8);

  await page.keyboard.press("/");
  await page.keyboard.insertText("返金");
  await expect(region(page, "Search results").locator("mark")).toHaveText(["返金", "返金"]);
  await page.goto("/sessions?q=返金&source=otlp&failed=true");
  await expect(rowsOf(page, "Search results")).toHaveCount(2);
  await checkScreen(page, "search");
  await region(page, "Search results")
    .getByRole("link", { name: /^Assistant/ })
    .click();
  await expect(region(page, "Details")).toContainText("Done: 注文を返金して");
});

test("tool calls read as commands, diffs and trees, and take notes, marks and links", async ({
  page,
  api,
  context,
}) => {
  const transcript = new Transcript()
    .user("Fix the limit")
    .call(
      "Bash",
      { command: "npm test", description: "Run the tests" },
      "\u001b[32m✓ adds\u001b[0m\n\u001b[1;31m✗ refunds\u001b[0m",
    )
    .call(
      "Edit",
      {
        file_path: "/repo/limit.ts",
        old_string: "const limit = 50;\nexport { limit };",
        new_string: "const limit = 75;\nexport { limit };",
      },
      "Updated.",
    )
    .call("apply_patch", "*** Begin Patch\n*** Update File: a.ts\n@@\n-old line\n+new line\n*** End Patch", "Done")
    .call("lookup", { id: 7 }, '{"order":{"id":12345678901234567890123,"price":1.50,"tags":["a",null]}}');
  await page.goto(`/sessions/${await api.import(transcript)}?event=1`);
  const details = region(page, "Details");
  const colourOf = (text) => details.getByText(text).evaluate((element) => getComputedStyle(element).color);
  expect(await colourOf("✓ adds")).not.toBe(await colourOf("✗ refunds"));
  await checkScreen(page, "tool-command");
  await page.keyboard.press("j");
  await expect(details.locator("del, ins")).toHaveText(["50", "75"]);
  await page.keyboard.press("j");
  await expect(details).toContainText("−old line+new line");
  await page.keyboard.press("j");
  await expect(details).toContainText("id: 12345678901234567890123price: 1.50");

  await page.keyboard.press("Shift+B");
  await expect(button(page, "Mark as bad")).toHaveAttribute("aria-pressed", "true");
  await page.keyboard.press("n");
  await dialog(page).getByLabel("Note").fill("Wrong order");
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(rowsOf(page, "Timeline").last()).toContainText("Bad1 note");
  await checkScreen(page, "tool-json");
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await button(page, "Copy a link to this event").click();
  await page.goto(await page.evaluate(() => navigator.clipboard.readText()));
  await expect(details).toContainText("Wrong order");
});

test("two sessions line up side by side, from their start or from a receipt", async ({ page, api }) => {
  const a = await api.import(hardWonSession({ quietCalls: 2 }));
  const other = new Transcript().user("Publish it the short way").assistant("I will check the **working tree** first.");
  const b = await api.import(
    other.call("Bash", { command: "git push -u origin release" }, "Done").assistant("The branch is published."),
  );
  await page.goto(`/sessions/${a}`);
  await button(page, "More actions").click();
  await page.getByRole("menuitem", { name: /^Compare/ }).click();
  await page.getByLabel("Filter by title").fill("short way");
  await page.getByRole("link", { name: /short way/ }).click();
  await expect(rowsOf(page, "Comparison").last()).toHaveText(/is published.*is published/s);
  await page.setViewportSize({ width: 390, height: 844 });
  const overflowing = (times) =>
    times.filter((time) => time.getBoundingClientRect().right > time.closest(".min-w-0").getBoundingClientRect().right)
      .length;
  await expect.poll(() => rowsOf(page, "Comparison").locator("time").evaluateAll(overflowing)).toBe(0);
  await page.setViewportSize({ width: 1440, height: 900 });
  await rowsOf(page, "Comparison").getByText("git push -u").click();
  await expect(region(page, "Details of A")).toContainText("git push");
  await checkScreen(page, "compare");
  await button(page, "Difference").click();
  await expect(region(page, "Changes")).toContainText("-u origin release");
  await page.goto(`/sessions/compare?a=${a}&b=${b}&from=3`);
  await expect(rowsOf(page, "Comparison").first()).toContainText("page-1.md");
});

test("home charts sessions by agent version, lists what waits, and leads to the filtered list", async ({
  page,
  api,
}) => {
  const agent = await api.agent("Refund politely.", { name: "Refunds" });
  await api.post(`/v1/agents/${agent.id}`, { version: 1, system: "Refund quickly." });
  for (const [version, daysAgo] of [
    [1, 5],
    [1, 4],
    [1, 4],
    [2, 1],
  ]) {
    const { text } = refundTrace({ start: Date.now() - daysAgo * 86_400_000 });
    await api.post(`/v1/imports?agent_id=${agent.id}&agent_version=${version}`, text);
  }
  await api.post("/v1/skill-proposals", { source_session_ids: [await api.import(hardWonSession())] });
  await expect.poll(async () => (await api.get("/v1/skill-proposals?limit=1")).data[0].status).toBe("drafted");
  await page.goto("/");
  await expect(page.getByRole("link", { name: /publish-release-branch/ }).first()).toBeVisible();
  await expect(page.getByRole("row", { name: /Refunds v1/ }).getByRole("cell")).toHaveText([
    "3",
    "3",
    "1.05K",
    "$0.0038",
  ]);
  await checkScreen(page, "home");
  await page.getByRole("link", { name: "Refunds v1" }).click();
  await expect(rowsOf(page, "Sessions")).toHaveCount(3);
  await page.getByLabel("Version").selectOption("2");
  await expect(rowsOf(page, "Sessions")).toHaveCount(1);
  await page.getByLabel("Status").selectOption("Running");
  await expect(page.getByText("No session matches")).toBeVisible();
  await page.getByLabel("Status").selectOption("Ended");
  await expect(rowsOf(page, "Sessions")).toHaveCount(1);
  await page.getByLabel("Failures").selectOption("No failures");
  await expect(page.getByText("No session matches")).toBeVisible();
});
