import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { runDocket, spawnDocket } from "../server/testing/processes";
import { button, checkScreen, dialog, region } from "./actions";
import { API_KEY, expect, test } from "./fixtures";

const state = (page) => page.getByRole("status", { name: "State of the run" });
const waiting = (page) => region(page, "What the run waits for");

test("a run waits for a runner, a person answers it, and its fork goes another way", async ({ page, api, docket }) => {
  const cwd = fs.mkdtempSync(path.join(os.tmpdir(), "docket-agents-"));
  expect((await runDocket(["new", "release", "--template", "human-loop"], {}, { cwd })).code).toBe(0);

  await page.goto("/agents");
  await button(page, "New agent").click();
  await dialog(page).getByLabel("Name").fill("Release");
  const harness = dialog(page).getByLabel("Harness");
  await harness.fill("My agent!");
  expect(await harness.evaluate((field) => field.validity.patternMismatch)).toBe(true);
  await harness.fill("release");
  await expect(harness).toHaveAccessibleDescription(/No runner offers this id/);
  await checkScreen(page, "new-agent-in-code");
  await button(page, "Create agent").click();
  await button(page, "Start a session").click();
  await dialog(page).getByLabel("Task").fill("Ship 2.0");
  await button(dialog(page), "Start").click();
  await expect(state(page)).toContainText("Waiting for a runner that offers the agent release");
  await expect(waiting(page)).toContainText("docket runner --agents src/agents");
  await checkScreen(page, "run-needs-runner");
  const parent = page.url();

  const listed = region(page, "Sessions").getByRole("link", { name: /^Ship 2\.0/ });
  await page.goto("/sessions?status=needs_runner");
  await expect(listed).toContainText("No runner");
  await page.goto("/");
  await page.getByRole("link", { name: /Ship 2\.0.*Needs a runner/ }).click();
  await waiting(page).getByRole("link").click();
  await button(page, "New runner key").click();
  await dialog(page).getByLabel("Name", { exact: true }).fill("Laptop");
  await expect(dialog(page).getByRole("checkbox", { checked: true })).toHaveAccessibleName(/runs:execute/);
  await button(dialog(page), "Create key").click();
  const key = await dialog(page).getByText(/^dk_/).textContent();
  await button(dialog(page), "Done").click();
  const env = { DOCKET_URL: docket.url, DOCKET_API_KEY: key, DOCKET_DATA_DIR: cwd };
  const runner = spawnDocket(["runner", "--agents", "src/agents", "--name", "laptop"], env, { cwd });
  try {
    await expect(page.getByRole("listitem").filter({ hasText: "laptop" })).toContainText(/release 1\.0\.0.*Alive/, {
      timeout: 60_000,
    });
    await checkScreen(page, "settings-runners");

    await page.goto("/");
    await page.getByRole("link", { name: /Ship 2\.0.*Needs an answer/ }).click();
    expect((await api.get("/v1/sessions?needs_runner=true&title=Ship")).data).toEqual([]);
    await expect(waiting(page)).toContainText('Go ahead with "Ship 2.0"?');
    await checkScreen(page, "run-question");
    await waiting(page).getByLabel("note").fill("Tests are green");
    const answers = [];
    page.on("request", (request) => request.url().includes("runs.answer") && answers.push(request));
    await button(waiting(page), "Approve").dblclick();
    await expect(state(page)).toContainText("The run stopped because its goal was met.");
    await expect(waiting(page)).toBeHidden();
    expect(answers).toHaveLength(1);
    await expect(region(page, "Answer")).toContainText("Approved: Ship 2.0");

    // One row holds the whole action.
    await button(region(page, "Trace"), /^approve /).click();
    await expect(page.getByRole("group", { name: "Receipts of approve" })).toContainText(
      /action\.selected.*human\.requested.*approval\.received.*action\.completed/,
    );
    await expect(region(page, "Details")).toContainText("action.selected");
    await button(page, "Step forward").click();
    await expect(region(page, "Details")).toContainText("human.requested");
    await page.keyboard.press("]");
    await expect(region(page, "Details")).toContainText("run.blocked");
    await page.keyboard.press("[");
    await expect(region(page, "Details")).toContainText("human.requested");
    await checkScreen(page, "run-trace");
    await button(page, "Fork here").click();
    await button(dialog(page), "Fork").click();
    await expect(state(page)).toContainText("has not been continued");
    await page.goto("/sessions?title=Ship+2.0");
    await listed.filter({ hasText: "Paused" }).click();
    await button(page, "Continue the fork").click();

    await button(waiting(page), "Answer with a receipt").click();
    const body = dialog(page).getByLabel("Body");
    const approving = await body.inputValue();
    await body.fill("{");
    await button(dialog(page), "Append the receipt").click();
    await expect(dialog(page).getByRole("alert")).toContainText("The body is not JSON");
    await body.fill(approving.replace("true", "false"));
    await button(dialog(page), "Append the receipt").click();
    await expect(state(page)).toContainText("goal was met");
    await checkScreen(page, "run-fork");

    await page.getByRole("link", { name: "Compare with its parent" }).click();
    await expect(page.getByText("Approved: Ship 2.0")).toBeVisible();
    await expect(page.getByText("Rejected: Ship 2.0")).toBeVisible();
    await expect(page.getByText("Their steps differ in 1 place.")).toBeVisible();
    await expect(page.getByRole("img", { name: "Another step" }).last().locator("..")).toHaveText(
      /^ApproveBy .+: Tests are green.*RejectBy /,
    );
    await checkScreen(page, "run-compare");

    await page.goto(parent);
    await expect(region(page, "Overview").getByRole("link", { name: /^After receipt/ })).toBeVisible();
    await button(page, "More actions").click();
    await page.getByRole("menuitem", { name: "Archive the session" }).click();
    await button(dialog(page), "Archive").click();
    await expect(state(page)).toContainText("archived");
  } finally {
    runner.child.kill();
    await runner.ended;
    fs.rmSync(cwd, { recursive: true });
  }
});

test("the trace shows an answer that no runner has seen yet", async ({ page, docket }) => {
  const cwd = fs.mkdtempSync(path.join(os.tmpdir(), "docket-agents-"));
  try {
    const env = { DOCKET_URL: docket.url, DOCKET_API_KEY: API_KEY, DOCKET_DATA_DIR: cwd };
    await runDocket(["new", "ask", "--template", "human-loop"], {}, { cwd });
    await runDocket(["run", "ask", "--problem", "Ship alone"], env, { cwd });
  } finally {
    fs.rmSync(cwd, { recursive: true });
  }
  await page.goto("/sessions");
  await page.getByRole("link", { name: /^Ship alone/ }).click();
  await expect(waiting(page)).toContainText("Go ahead");
  await page.keyboard.press("t");
  await expect(button(region(page, "Trace"), /^approve /)).toContainText("Waiting");
  await button(waiting(page), "Reject").click();
  await expect(button(region(page, "Trace"), /^approve /)).toContainText("Answered");
});

test("a newcomer runs the rule-based example from the empty screen", async ({ page }) => {
  // Other tests have added agents to the server that they share.
  await page.route("**/api/trpc/agents.summaries*", (route) =>
    route.fulfill({ json: { result: { data: { data: [], next_page: null } } } }),
  );
  await page.goto("/agents");
  await button(page, "Run the rule-based example").click();
  await expect(state(page)).toContainText("goal was met", { timeout: 60_000 });
  await page.unrouteAll();
  await expect(page.getByRole("main").getByText("Rule-based", { exact: true })).toBeVisible();
  await checkScreen(page, "run-example");
  await expect(region(page, "Timeline")).toContainText(/failed.*Assistant/);
  await page.keyboard.press("t");
  await expect(region(page, "Trace")).toContainText("task.completed");

  await page.goto("/agents");
  await page.getByRole("link", { name: /^CSV totals.*Rule-based/ }).click();
  await button(page, "Start a session").click();
  await button(dialog(page), "Start").click();
  await expect(button(region(page, "Timeline"), "Assistant")).toBeInViewport({ timeout: 60_000 });
  await checkScreen(page, "run-started");

  await page.goto("/sessions");
  await expect(page.getByRole("link", { name: /^Total the Amount.*Rule-based/ }).first()).toBeVisible();
});
