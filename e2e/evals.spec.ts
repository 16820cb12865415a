import fs from "node:fs";
import { observationsOf, observed } from "../server/testing/observations";
import { button, checkScreen, region, replaceText } from "./actions";
import { expect, test } from "./fixtures";

const verdict = (page) => region(page, "Verdict");

async function downloaded(page, action) {
  const [download] = await Promise.all([page.waitForEvent("download"), action()]);
  return fs.readFileSync(await download.path(), "utf8");
}

test("the example goes from project to report and comparison with no key", async ({ page, api }) => {
  test.slow();
  const { agent_id, session_id } = await api.post("/v1/example", {});
  const scenario = {
    name: "no-wasted-calls",
    input: "Total the Amount column of january.csv",
    expect: { max_steps: 3 },
  };
  await api.post(`/v1/agents/${agent_id}/scenarios`, { version: 1, scenario });
  await page.goto(`/agents/${agent_id}?tab=evals`);
  await expect(page.getByText("This agent has not been evaluated")).toBeVisible();
  await page.keyboard.press("e");
  await expect(button(page, "Run 5 trials")).toBeVisible();
  await checkScreen(page, "evaluate");
  await button(page, "Run 5 trials").click();
  await expect(verdict(page)).toContainText(/Failed4 of 5 scenarios passed.*A runner executed the trials/, {
    timeout: 90_000,
  });
  await expect(verdict(page)).toContainText((await api.get(`/v1/agents/${agent_id}`)).release_hash);
  await expect(region(page, "Scenarios").getByRole("button").first()).toContainText(
    "no-wasted-calls0 of 1 · 0% (0% to 79%)",
  );
  await expect(page.getByText("0% passed (95% interval: 0% to 79%). Required: 100%")).toBeVisible();
  const receipt = region(page, "Trials").getByRole("link", { name: /^Receipt/ });
  await expect(receipt).toBeVisible();
  await checkScreen(page, "report");
  await button(page, "Export").click();
  const junit = await downloaded(page, () => page.getByRole("menuitem", { name: "Export as JUnit" }).click());
  expect(junit).toContain("<failure");
  await receipt.click();
  await expect(region(page, "Details")).toContainText("run.completed");

  await test.step("an unsaved draft that names the settings", async () => {
    await page.goto(`/agents/${agent_id}`);
    await replaceText(page, '# CSV totals\n\nStart with {"encoding":"windows-1252","delimiter":";","decimal":","}.\n');
    await button(page, "Evaluate the draft").click();
    await button(page, "Run 5 trials").click();
    await expect(verdict(page)).toContainText("Passed5 of 5 scenarios passed", { timeout: 60_000 });
    await button(page, "Compare").click();
    await expect(region(page, "Comparison")).toContainText(/^1 fixed, 0 broken, 4 unchangedWithin noise/);
    await expect(region(page, "Changes")).toContainText("windows-1252");
    await checkScreen(page, "comparison");
  });

  await test.step("a session becomes a scenario of the next version", async () => {
    await page.goto(`/sessions/${session_id}`);
    await button(page, "Add as a scenario").click();
    await expect(page.getByText("It is a scenario of v3")).toBeVisible();
    await page.goto(`/agents/${agent_id}?tab=history`);
    await expect(button(region(page, "Versions"), /^v2/)).toContainText("Failed 4/5");
    await button(page, "Evals").click();
    await expect(page.getByText("v3 has 6 scenarios")).toBeVisible();
    await expect(region(page, "Pass rate")).toContainText("Pass rate of v280%");
    await checkScreen(page, "agent-evals");
    await page.keyboard.type("ge");
    await page.waitForURL("**/evals");
    await expect(region(page, "Evaluations")).toContainText("Draft on v2");
    await checkScreen(page, "evals");
  });
});

test("a comparison shows a new skill, and marks what a caller reported", async ({ page, api }) => {
  test.slow();
  const example = await api.get(`/v1/agents/${(await api.post("/v1/example", {})).agent_id}`);
  // Other tests change the example's agent, so this one only borrows from it.
  const scenarios = example.scenarios.filter(({ name }) => name === "january");
  const { id: agent_id, release_hash } = await api.agent("Add.", {
    harness: example.harness,
    tools: example.tools,
    scenarios,
  });
  await api.post("/v1/evals/observations", observationsOf(release_hash, [observed("january")]));
  const content = "---\nname: rounding\ndescription: How to round a total.\n---\n\nRound to whole cents.\n";
  const files = [
    { path: "agent/skills/rounding/SKILL.md", encoding: "utf-8", content },
    { path: "agent/instructions.md", encoding: "utf-8", content: "Add up a column.\n" },
  ];
  const { id } = await api.post("/v1/evals", { agent_id, version: 1, files, removed: [] });
  await page.goto(`/evals/${id}`);
  await expect(verdict(page)).toContainText("Passed1 of 1", { timeout: 60_000 });
  await button(page, "Compare").click();
  await expect(page.getByLabel("Compare with")).toContainText(/v1, .*, passed, caller-reported/);
  await expect(region(page, "Changes")).toContainText("Add up a column.");
  await page.getByLabel("What differs").selectOption("Skill rounding, added");
  await expect(region(page, "Changes")).toContainText("Round to whole cents.");
  await expect(page.getByRole("row", { name: /^Tool calls per trial – \d/ })).toBeVisible();
  await checkScreen(page, "comparison-skill");
});

test("a cancelled report says once how many trials were not run", async ({ page, api }) => {
  const scenarios = ["first", "second"].map((name) => ({ name, input: "Hi", expect: { equals: "Hi" }, trials: 6 }));
  const agent = await api.agent("", { harness: "nobody-offers-this", scenarios });
  const { id } = await api.post("/v1/evals", { agent_id: agent.id, concurrency: 1 });
  await page.goto(`/evals/${id}`);
  await expect(region(page, "Trials").getByRole("link", { name: "Open the session" })).toBeVisible();
  await button(page, "Cancel the trials").click();
  await expect(verdict(page)).toContainText("Stopped earlyNo trial finished, 1 interrupted, 11 not run");
  await expect(region(page, "Scenarios")).not.toContainText("%");
  await expect(region(page, "Trials")).toContainText("Trial 1Interrupted");
  await expect(page.getByText("5 trials of this scenario were not run.")).toBeVisible();
  await expect(region(page, "Trials").getByRole("heading")).toHaveCount(1);
  await expect(button(region(page, "Scenarios"), /^second/)).toHaveText("secondNot run");
  await checkScreen(page, "report-cancelled");
  await page.getByRole("link", { name: "Open the agent" }).click();
  await expect(region(page, "Evaluations")).toContainText("Stopped early: No trial finished");
  await expect(
    page.getByRole("img", { name: "0 of 12 trials finished: 0 passed, 0 failed, 0 in error" }),
  ).toBeVisible();
});
