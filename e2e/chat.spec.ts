import { once } from "node:events";
import net from "node:net";
import { LLMock } from "@copilotkit/aimock";
import { button, checkScreen, dialog, region, replaceText } from "./actions";
import { expect, test } from "./fixtures";

const KEY = "dummy-model-key-0123456789";
const refund = {
  type: "custom",
  name: "refund",
  description: "Refunds an order.",
  input_schema: { type: "object", properties: { order: { type: "string" } } },
  permission_policy: { type: "always_ask" },
};

const usage = { input_tokens: 100, output_tokens: 10 };
const textOf = ({ content }) => (Array.isArray(content) ? content.map(({ text }) => text).join("") : (content ?? ""));
const calls = (order) => ({ toolCalls: [{ name: "refund", arguments: JSON.stringify({ order }) }] });

function reply({ messages }) {
  const [system, last] = [textOf(messages[0]), messages.at(-1)];
  if (/grade/i.test(system)) return { content: JSON.stringify({ pass: true, reason: "It names the order." }) };
  if (last.role === "tool") return { content: `The tool said: ${textOf(last)}` };
  if (textOf(last).startsWith("Refund")) return calls(system.includes("French") ? "B-2" : "A-1");
  if (textOf(last) === "The policy") return { content: `${"A clause. ".repeat(200)}The last clause.` };
  return { content: system.includes("French") ? "Bonjour." : "Good day." };
}

const mock = new LLMock({ port: 0 });
mock.addFixture({
  match: { predicate: ({ messages }) => textOf(messages.at(-1)) === "Tell a story" },
  response: { content: `Once upon a time ${"and then ".repeat(300)}the end.` },
  chunkSize: 9,
  latency: 200,
});
mock.addFixture({ match: { predicate: () => true }, response: (request) => ({ ...reply(request), usage }) });
test.beforeAll(() => mock.start());
test.afterAll(() => mock.stop());

/** A way to the server that can be cut, as a network is. */
async function relayTo(url) {
  const sockets = new Set();
  let isCut = false;
  const server = net.createServer((near) => {
    if (isCut) return near.destroy();
    const far = net.connect(Number(new URL(url).port), "127.0.0.1");
    for (const socket of [near, far]) sockets.add(socket.on("error", () => {}));
    near.pipe(far).pipe(near);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const cut = (value) => {
    isCut = value;
    if (isCut) for (const socket of sockets) socket.destroy();
  };
  return { url: `http://127.0.0.1:${server.address().port}`, cut, close: () => (cut(true), server.close()) };
}

const state = (page) => page.getByRole("status", { name: "State of the run" });
const waiting = (page) => region(page, "What the run waits for");
const conversation = (page) => region(page, "Conversation");

async function say(scope, text) {
  const box = scope.getByRole("textbox", { name: /^Message/ });
  await box.fill(text);
  await box.press("Enter");
  await expect(box).toHaveValue("");
}

const addProfile = (api) =>
  api.post("/v1/routing-profiles/chat", { provider: "anthropic", model: "mock", url: mock.url, secret: KEY });

test("an admin adds a model and a Connection, and tests them", async ({ page, api }) => {
  const agent = await api.agent("Be kind.", { model: "house" });
  await page.goto(`/agents/${agent.id}`);
  await button(page, "Start a session").click();
  await dialog(page).getByRole("link", { name: "Settings, Models" }).click();

  await button(page, "New profile").click();
  await dialog(page).getByLabel("Name").fill("house");
  await dialog(page).getByLabel("Model", { exact: true }).fill("mock");
  await dialog(page).getByLabel("Address").fill(mock.url);
  await dialog(page).getByLabel("API key").fill(KEY);
  await dialog(page).getByLabel("Input").fill("3");
  await expect(dialog(page).getByLabel("Output")).toHaveAttribute("required");
  await dialog(page).getByLabel("Output").fill("15");
  await checkScreen(page, "settings-profile");
  await button(dialog(page), "Save").click();

  await button(page, "Edit house").click();
  await expect(dialog(page).getByLabel("API key")).toHaveValue("");
  await button(dialog(page), "Save").click();
  await button(page, "Test connection to house").click();
  const row = page.getByRole("listitem").filter({ hasText: "house" });
  await expect(row.getByRole("status")).toBeVisible();
  await expect(row).toContainText("Key stored · $3 in and $15 out");
  await checkScreen(page, "settings-models");

  await button(page, "Connections").click();
  await button(page, "New Connection").click();
  await dialog(page).getByLabel("Name").fill("files");
  await dialog(page).getByLabel("Kind").selectOption("mcp_stdio");
  await button(dialog(page), "Save").click();
  await button(page, "Test connection to files").click();
  await expect(region(page, "Connections").getByRole("alert")).toContainText("runner");
  await checkScreen(page, "settings-connections");
  await button(page, "Remove files").click();
  await button(dialog(page), "Remove").click();
  await expect(button(page, "Remove files")).toBeHidden();
});

test("a chat streams, asks, stops, is graded, and forks onto a draft that was tried first", async ({ page, api }) => {
  await addProfile(api);
  const agent = await api.agent("Be kind.", { model: "chat", tools: [refund] });
  await page.goto(`/agents/${agent.id}`);
  await button(page, "Start a session").click();
  await dialog(page).getByLabel("First message").fill("Refund my order");
  await button(dialog(page), "Start").click();

  await expect(waiting(page)).toContainText('"order": "A-1"');
  await expect(conversation(page)).toContainText("Waiting for approval");
  await checkScreen(page, "chat-approval");
  const session = page.url();
  const sent = [];
  page.on("request", (request) => request.url().includes("events.send") && sent.push(request));
  await button(waiting(page), "Approve").dblclick();
  await expect(conversation(page)).toContainText(/ApprovedBy \w/);
  await expect(conversation(page)).toContainText("Waiting for its result");
  expect(sent).toHaveLength(1);
  await waiting(page).getByLabel("The tool’s result").fill("Refunded $20");
  await button(waiting(page), "Send the result").click();
  await expect(conversation(page).getByText("The tool said: Refunded $20")).toHaveCount(1);

  await say(page, "Refund it again");
  await waiting(page).getByLabel("Reason, if you deny it").fill("Once is enough");
  await button(waiting(page), "Deny").click();
  await expect(conversation(page)).toContainText("The tool said: Once is enough");
  // The call has no time of its own to contradict the denial's, and the reason shows once.
  await expect(conversation(page)).toContainText(/refundDenied[^:]*:"A-1"\}[^:]*Once is enoughDeniedBy [^:]+\.\d\d:/);
  await expect(conversation(page)).not.toContainText(/Refused|out0 ms/);
  await checkScreen(page, "chat-denied");

  await say(page, "The policy");
  await expect(conversation(page).getByText("The last clause.")).toBeInViewport();

  await say(page, "Tell a story");
  await expect(conversation(page).locator("[aria-busy]")).toContainText("and then and then");
  await button(page, "Interrupt").click();
  await expect(state(page)).toContainText("Idle");
  await expect(conversation(page).locator("[aria-busy]")).toBeHidden();
  await expect(conversation(page)).not.toContainText("the end.");

  await button(page, "Define an Outcome").click();
  await dialog(page).getByLabel("What to do").fill("Sum up the case");
  await dialog(page).getByLabel("Rubric").fill("Names the order");
  await button(dialog(page), "Start").click();
  await expect(region(page, "Overview")).toContainText(/Satisfied.*It names the order\./);
  await expect(conversation(page).getByText("Graded: satisfied")).toBeInViewport();
  await checkScreen(page, "chat");

  await page.goto(`/agents/${agent.id}`);
  await replaceText(page, "Answer in French.");
  await button(page, "Try the draft").click();
  await say(dialog(page), "Hello");
  await expect(region(page, "v1")).toContainText("Good day.");
  await expect(region(page, "Your draft")).toContainText("Bonjour.");
  await checkScreen(page, "try-draft");
  expect((await api.get(`/v1/agents/${agent.id}`)).version).toBe(1);
  await button(dialog(page), "Close").click();
  await button(page, "Review and save").click();
  await button(dialog(page), "Save as v2").click();
  await expect(dialog(page)).toBeHidden();

  await page.goto(session);
  await button(page, "v2 is newer").click();
  await expect(dialog(page)).toContainText(/Be kind\..*Answer in French\./);
  await button(dialog(page), "Close").click();
  await button(page, "Fork at this turn").first().click();
  await dialog(page).getByLabel("Version").selectOption("2");
  await button(dialog(page), "Fork").click();
  await expect(waiting(page)).toContainText('"order": "B-2"');
  await expect(page.getByRole("link", { name: "Pinned to v2" })).toBeVisible();
  await checkScreen(page, "chat-fork");
  await expect(page.getByText("It left the recording at")).toBeVisible();
  await button(page, "Interrupt").click();
  await expect(waiting(page)).toBeHidden();
  await button(page, /^receipt \d+$/).click();
  await expect(region(page, "Details")).toContainText("replay.diverged");
});

test("a page that loses its connection resumes after the last receipt it had", async ({ context, api, docket }) => {
  await addProfile(api);
  const agent = await api.agent("Be kind.", { model: "chat" });
  const { id } = await api.post("/v1/sessions", { agent: agent.id });
  const relay = await relayTo(docket.url);
  const page = await context.newPage();
  await page.addInitScript(() => {
    window.received = [];
    window.EventSource = class extends EventSource {
      constructor(url) {
        super(url);
        window.source = this;
        this.addEventListener("receipt", ({ lastEventId }) => window.received.push(Number(lastEventId)));
      }
    };
  });
  const send = (text) =>
    api.post(`/v1/sessions/${id}/events`, { events: [{ type: "user.message", content: [{ type: "text", text }] }] });
  const replies = conversation(page).getByText("Good day.");
  const setHidden = (value) =>
    page.evaluate((value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, value);

  await page.goto(`${relay.url}/sessions/${id}`);
  await expect(state(page)).toContainText("ready for its first message");
  await send("One");
  await expect(replies).toHaveCount(1);

  relay.cut(true);
  await expect(page.getByText("Reconnecting")).toBeVisible();
  await send("Two");
  await expect.poll(async () => (await api.get(`/v1/sessions/${id}/run`)).state).toBe("completed");
  relay.cut(false);
  await expect(replies).toHaveCount(2);
  await expect(page.getByText("Reconnecting")).toBeHidden();

  await setHidden(true);
  expect(await page.evaluate(() => window.source.readyState === EventSource.CLOSED)).toBe(true);
  await send("Three");
  await setHidden(false);
  await expect(replies).toHaveCount(3);
  await expect(state(page)).toContainText("finished its turn");

  const { count } = await api.get(`/v1/sessions/${id}/run`);
  const afterAdmission = Array.from({ length: count - 1 }, (_, index) => index + 2);
  await expect.poll(() => page.evaluate(() => window.received)).toEqual(afterAdmission);
  relay.close();
});
