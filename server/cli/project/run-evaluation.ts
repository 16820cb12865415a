import fs from "node:fs/promises";
import path from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import type { Evaluation, ScenarioResult } from "@/lib/contracts/evals";
import { messageOf } from "@/lib/errors";
import { isUndecided } from "@/lib/undecided";
import type { SourceFile } from "../../compiler/source-text";
import { call, linkTo, send } from "../client";
import { CliError, exitCodes } from "../errors";
import { printable, showProgress } from "../output";

export interface RunOptions {
  trials?: number;
  concurrency?: number;
  maxTokens?: number;
  maxCost?: number;
  timeout?: number;
  target?: string;
  commit?: string;
  liveTools?: boolean;
  agent?: string;
  junit?: string;
}

export interface Report {
  evaluation: Evaluation;
  scenarios: ScenarioResult[];
}

export const packed = (files: SourceFile[]): object[] =>
  files.map(({ path, bytes }) => ({ path, encoding: "base64", content: Buffer.from(bytes).toString("base64") }));

const OUTAGE_MS = 120_000;

type Progress = Evaluation & { waiting: string | null };

/** An evaluation outlasts a restart of the server, so the wait for it does too. */
async function progressOf(id: string, isCancelled: () => boolean): Promise<Progress> {
  for (const deadline = Date.now() + OUTAGE_MS; ; await setTimeout(1000)) {
    try {
      return await call<Progress>("GET", `/v1/evals/${id}`);
    } catch (error) {
      if (error instanceof CliError && error.exitCode !== exitCodes.transient) throw error;
      if (isCancelled() || Date.now() > deadline)
        throw new CliError(
          `${messageOf(error)} The evaluation goes on when the server is back, at ${linkTo(`/evals/${id}`)}`,
          exitCodes.transient,
        );
      showProgress("Waiting for the server");
    }
  }
}

async function untilFinished(id: string, timeoutSeconds = Infinity): Promise<void> {
  const deadline = Date.now() + 1000 * timeoutSeconds;
  let [isInterrupted, hasAsked, said] = [false, false, ""];
  const interrupt = (): void => void (isInterrupted = true);
  const isCancelled = (): boolean => isInterrupted || Date.now() > deadline;
  process.once("SIGINT", interrupt).once("SIGTERM", interrupt);
  for (let polls = 0; ; await setTimeout(Math.min(1000, 50 * ++polls))) {
    const { verdict, headline, waiting } = await progressOf(id, isCancelled);
    showProgress(verdict === "running" ? headline : "");
    if (verdict !== "running") return;
    // The example's runner takes a moment to start.
    if (waiting && waiting !== said && polls > 10) console.error(printable((said = waiting)));
    if (!isCancelled() || hasAsked) continue;
    hasAsked = await call("POST", `/v1/evals/${id}/cancel`).then(Boolean, () => false);
    if (hasAsked && !isInterrupted) console.error(`Cancelled at the time limit of ${timeoutSeconds} s.`);
  }
}

export async function fetchReport(id: string, { junit }: RunOptions): Promise<Report> {
  const route = `/v1/evals/${id}/export`;
  if (junit) {
    await fs.mkdir(path.dirname(junit), { recursive: true });
    await fs.writeFile(junit, await text(await send("GET", route, { query: { format: "junit" } })));
  }
  return call("GET", route);
}

/** Has the server run a project's scenarios, whether or not the project has been applied. */
export async function runEvaluation(files: SourceFile[], options: RunOptions): Promise<Report> {
  const { trials, concurrency, target, commit } = options;
  const budget = { max_tokens: options.maxTokens, max_cost_usd: options.maxCost };
  const json = {
    files: packed(files),
    agent_id: options.agent,
    trials,
    concurrency,
    target,
    commit,
    live_tools: options.liveTools,
    ...budget,
  };
  const { id } = await call<Evaluation>("POST", "/v1/evals", { json }).catch((error: unknown) => {
    // In CI, 1 must mean that a scenario did not pass.
    const isRefused = error instanceof CliError && error.exitCode === exitCodes.other;
    throw isRefused ? new CliError(error.message, exitCodes.usage, error.code) : error;
  });
  await untilFinished(id, options.timeout);
  return fetchReport(id, options);
}

export function describeReport({ evaluation, scenarios }: Report): string[] {
  const { title, headline, release_hash, trust_statement, stopped, id } = evaluation;
  // The headline counts the trials that never finished.
  const notable = scenarios.filter(
    ({ state, trials, finished, flaky, judge_disagrees }) =>
      (state !== "passed" && trials.passed < finished) || flaky || judge_disagrees,
  );
  return [
    `${title}: ${headline} for ${release_hash}`,
    ...notable.map((row) => {
      const { name, state, trials, cut_short, flaky, judge_disagrees, problem } = row;
      const notes = [
        cut_short ?? `${trials.passed} of ${trials.planned}`,
        flaky && "flaky",
        judge_disagrees && "the grader disagrees with itself",
      ];
      return `  ${isUndecided(row) ? "stopped early" : state}: ${name} (${notes.filter(Boolean).join(", ")}) ${problem?.message ?? ""}`.trimEnd();
    }),
    ...(stopped ? [stopped] : []),
    trust_statement,
    `The report is at ${linkTo(`/evals/${id}`)}`,
  ];
}
