// The cost of one action early and late in a long run, through a real server and `docket run`.
// Usage: npx tsx bench/loop.ts [ACTIONS] [local|remote]. DATABASE_URL selects PostgreSQL.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { runDocket, serveDocket, spawnDocket } from "../server/testing/processes";

const [actions, execution] = [Number(process.argv[2] ?? 10_000), process.argv[3] ?? "local"];
const [WINDOW, LIMIT] = [100, 1.5];
if (!(actions >= 2 * WINDOW) || !["local", "remote"].includes(execution))
  throw new Error(`Give at least ${2 * WINDOW} actions, and then \`local\` or \`remote\`.`);

const agent = `import { action, defineAgent, receipt } from "docket/sdk";
export default defineAgent({
  id: "count",
  version: "1",
  receipts: { "task.requested": receipt(), counted: receipt() },
  view: ({ on }) => ({ wanted: Number(on("task.requested").last().prompt), n: on("counted").last()?.n ?? 0 }),
  actions: () => [
    action("add", {
      sideEffects: "receipt_only",
      execution: "${execution}",
      run: ({ view, emit }) => emit("counted", { n: view.n + 1 }),
    }),
  ],
  goal: ({ view }) => view.n >= view.wanted,
  maxIterations: Infinity,
});`;

const cwd = fs.mkdtempSync(path.join(os.tmpdir(), "docket-bench-"));
fs.mkdirSync(path.join(cwd, "src/agents"), { recursive: true });
fs.writeFileSync(path.join(cwd, "src/agents/count.agent.ts"), agent);
const env = {
  DATABASE_URL: process.env.DATABASE_URL,
  DOCKET_DATA_DIR: path.join(cwd, "data"),
  DOCKET_ADMIN_EMAIL: "bench@example.test",
  DOCKET_ADMIN_PASSWORD: "a bench password",
};

async function docket(...args: string[]): Promise<string> {
  const { code, stdout, stderr } = await runDocket(args, env, { cwd });
  if (code !== 0) throw new Error(stderr + stdout);
  return stdout;
}

/** The time at which each action of a new run completed. */
async function run(count: number): Promise<number[]> {
  const { runId } = JSON.parse(await docket("run", "count", "--problem", String(count))) as { runId: string };
  const { receipts } = JSON.parse(await docket("trace", runId, "--json")) as {
    receipts: { type: string; ts: number }[];
  };
  return receipts.filter(({ type }) => type === "action.completed").map(({ ts }) => ts);
}

const server = await serveDocket(env);
const runner = execution === "remote" ? spawnDocket(["runner"], env, { cwd }) : undefined;
try {
  while (runner && !runner.output.stderr.includes("Connected")) await new Promise((wake) => setTimeout(wake, 100));
  // A cold server would make the early actions look dear.
  await run(3 * WINDOW);
  const times = await run(actions + WINDOW / 2);
  const costAt = (n: number): number => (times[n + WINDOW / 2 - 1]! - times[n - WINDOW / 2 - 1]!) / WINDOW;
  const ratio = costAt(actions) / costAt(100);
  console.log(`The mean of the ${WINDOW} ${execution} actions around each point:`);
  for (const n of new Set([100, Math.round(actions / 2), actions]))
    console.log(`  at ${n}: ${costAt(n).toFixed(1)} ms`);
  console.log(`Ratio ${ratio.toFixed(2)}; the limit is ${LIMIT}.`);
  if (ratio > LIMIT) process.exitCode = 1;
} finally {
  runner?.child.kill();
  await runner?.ended;
  await server.stop();
  fs.rmSync(cwd, { recursive: true, force: true });
}
