import { z } from "zod";
import { limits } from "../limits";
import { contract, counter, download, id, label, pageOf, paging, principalRef, text, timestamp } from "./contract";
import { observationsFile } from "./observations";
import { packedFile, type Scenario } from "./project";
import { specId } from "./runs";

export const MAX_TRIALS = 20_000;

export { TARGET_PREFIX } from "../harness-ids";

export const trialOptions = {
  target: specId.optional().describe("The name of a runner's command target, in place of the agent's own harness."),
  commit: z
    .string()
    .regex(/^\w[\w./-]{0,199}$/, "must be a commit, branch or tag")
    .optional()
    .describe("For a command target. By default, its own."),
  live_tools: z
    .boolean()
    .default(false)
    .describe("Let calls that nothing answers, and external actions, run for real."),
};

const interval = z.tuple([z.number(), z.number()]);
export const counts = z.object({ planned: z.int(), passed: z.int(), failed: z.int(), errors: z.int() });
const progress = {
  finished: z.int().describe("How many trials ran to their end, whatever their result."),
  interrupted: z.int().describe("How many of the errors are trials that were under way when it was cancelled."),
  not_run: z.int().describe("How many of the errors are trials that never started, because it was stopped."),
};
const spending = {
  tokens: z.number().nullable(),
  cost_usd: z.number().nullable().describe("Null unless every model call has a price."),
  latency_ms: z.number().nullable().describe("The mean of its finished trials."),
};

const evaluation = z.object({
  id,
  type: z.literal("evaluation"),
  verdict: z.enum(["running", "passed", "failed"]),
  title: z.string().describe("The verdict in words. A failed one that was stopped is “Stopped early”."),
  headline: z.string(),
  trust: z.enum(["derived-from-receipts", "runner-executed", "unverified-caller-reported"]),
  trust_statement: z.string().describe("In words: how far the evidence can be trusted."),
  release_hash: z.string(),
  agent: z.object({ id: id.nullable(), version: counter.nullable(), name: z.string() }),
  is_draft: z.boolean().describe("It tested changes that no version holds."),
  target: z.string().nullable(),
  stopped: z.string().nullable().describe("Why it ended before all of its trials had run."),
  scenarios: z.object({ total: z.int(), passed: z.int(), flaky: z.int() }),
  trials: counts,
  ...progress,
  ...spending,
  requested_by: principalRef,
  created_at: timestamp,
  finished_at: timestamp.nullable(),
});
export type Evaluation = z.output<typeof evaluation>;

const check = z.object({
  passed: z.boolean(),
  message: z.string(),
  seq: counter.nullable().describe("The receipt that decided it."),
});
export type CheckResult = z.output<typeof check>;

export const trial = z.object({
  position: z.int(),
  scenario: z.string(),
  arm: z.enum(["with", "without", "offered"]).nullable(),
  state: z.enum(["pending", "running", "passed", "failed", "error"]),
  interrupted: z.boolean().describe("An error only because it was under way at a cancellation."),
  session_id: id.nullable(),
  checks: z.array(check).describe("For an error, its cause."),
  skill_loaded: z.boolean().nullable(),
  tool_calls: z.int().nullable(),
  ...spending,
});
export type Trial = z.output<typeof trial>;

const scenarioResult = z.object({
  name: z.string(),
  state: z.enum(["error", "failed", "running", "passed"]),
  trials: counts,
  ...progress,
  min_pass_rate: z.number(),
  rate: z.number().describe("Every error counts as not passed, even a trial that was interrupted or not run."),
  interval: interval.describe("Wilson, 95%, of `rate`."),
  cut_short: z
    .string()
    .nullable()
    .describe("If some of its trials never finished: the counts, to show in place of `rate`."),
  flaky: z.boolean().describe("The agent both passed and failed it."),
  judge_disagrees: z.boolean().describe("The grader both passed and failed one and the same answer."),
  problem: check
    .extend({ session_id: id.nullable() })
    .nullable()
    .describe("Its first error, or else its first failure. Being stopped is neither."),
  ...spending,
});
export type ScenarioResult = z.output<typeof scenarioResult>;

const means = z
  .object({ rate: z.number().nullable(), ...spending })
  .describe("For one trial, with every scenario weighing the same however many trials it had.");
export type Means = z.output<typeof means>;

const verdict = evaluation.extend({ means });
export type Verdict = z.output<typeof verdict>;

const direction = z.enum(["better", "worse"]).nullable();
const side = z.object({ passed: z.int(), trials: z.int() }).nullable();

const comparison = z.object({
  before: evaluation,
  after: evaluation,
  counts: z.object({ fixed: z.int(), broken: z.int(), unchanged: z.int(), not_comparable: z.int() }),
  headline: z.string().describe("The counts, which only describe."),
  claim: z.object({ change: z.enum(["better", "worse", "mixed", "none"]), p: z.number(), statement: z.string() }),
  scenarios: z
    .array(
      z.object({
        name: z.string(),
        kind: z.enum(["broken", "fixed", "unchanged", "not_comparable"]),
        claim: direction,
        before: side,
        after: side,
      }),
    )
    .describe("Those that differ in any way."),
  instructions: z.object({ before: z.string().nullable(), after: z.string().nullable() }),
  changes: z
    .array(z.object({ name: z.string(), before: z.string().nullable(), after: z.string().nullable() }))
    .describe(
      "What else differs: the settings, such as model and tools, and the skills' files. Null where it is absent.",
    ),
  means: z.object({ before: means, after: means }).describe("Over the scenarios that are the same in both."),
  tool_calls: z
    .object({ before: z.number().nullable(), after: z.number().nullable() })
    .describe("The mean of a trial, taken as `means` is. Null unless it is known for every trial."),
});
export type Comparison = z.output<typeof comparison>;

export const exportFormats = ["json", "markdown", "csv", "junit"] as const;

export const evalContracts = {
  start: contract({
    name: "evals.start",
    summary: "Run the scenarios of an agent's version, an unsaved draft or a project, as trials",
    access: "sessions:write",
    route: "POST /v1/evals",
    input: z.strictObject({
      agent_id: id.optional(),
      version: counter.optional(),
      system: text(limits.instructionCharacters)
        .optional()
        .describe("Unsaved instructions, in place of the version's."),
      files: z.array(packedFile).optional().describe("A project, which need not have been applied."),
      removed: z
        .array(z.string())
        .optional()
        .describe("Makes `files` an edit of `version`: these paths go, and the rest stays."),
      trials: z.int().min(1).max(100).optional().describe("In place of each scenario's own."),
      concurrency: z.int().min(1).max(32).default(4),
      max_tokens: z.int().min(1).default(20_000_000).describe("No trial starts once this many have been used."),
      max_cost_usd: z.number().positive().optional(),
      ...trialOptions,
    }),
    output: evaluation,
  }),
  upload: contract({
    name: "evals.upload",
    summary: "Record a caller's observations of a release, and confirm what can be confirmed of them",
    access: "sessions:write",
    route: "POST /v1/evals/observations",
    input: observationsFile,
    output: evaluation,
  }),
  list: contract({
    name: "evals.list",
    summary: "List evaluations, newest first",
    access: "sessions:read",
    route: "GET /v1/evals",
    input: z.strictObject({ ...paging, agent_id: id.optional() }),
    output: pageOf(evaluation),
  }),
  byVersion: contract({
    name: "evals.byVersion",
    summary:
      "The latest finished evaluation of each of an agent's last 200 evaluated versions. One that ran comes before one that was reported",
    access: "sessions:read",
    route: "GET /v1/agents/{id}/verdicts",
    input: z.strictObject({ id }),
    output: z.object({ data: z.array(verdict) }),
  }),
  get: contract({
    name: "evals.get",
    summary: "Read an evaluation's verdict and totals",
    access: "sessions:read",
    route: "GET /v1/evals/{id}",
    input: z.strictObject({ id }),
    output: evaluation.extend({ waiting: z.string().nullable().describe("What its trials wait for.") }),
  }),
  scenarios: contract({
    name: "evals.scenarios",
    summary: "List an evaluation's scenarios, failures first",
    access: "sessions:read",
    route: "GET /v1/evals/{id}/scenarios",
    input: z.strictObject({ id, ...paging }),
    output: pageOf(scenarioResult),
  }),
  trials: contract({
    name: "evals.trials",
    summary: "List the trials of one scenario, in an evaluation or a verification",
    access: "sessions:read",
    route: "GET /v1/evals/{id}/trials",
    input: z.strictObject({ id, scenario: label(200) }),
    output: z.object({ data: z.array(trial) }),
  }),
  cancel: contract({
    name: "evals.cancel",
    summary: "Stop an evaluation or a verification. Its unfinished trials count as errors",
    access: "sessions:write",
    route: "POST /v1/evals/{id}/cancel",
    input: z.strictObject({ id }),
    output: z.object({ id }),
  }),
  compare: contract({
    name: "evals.compare",
    summary: "Compare an evaluation with an earlier one, and tell a real change from noise",
    access: "sessions:read",
    route: "GET /v1/evals/{id}/compare/{before_id}",
    input: z.strictObject({ id, before_id: id }),
    output: comparison,
  }),
  export: contract({
    name: "evals.export",
    summary: "Download a report, or the receipts of an evaluation or a verification",
    access: "sessions:read",
    route: "GET /v1/evals/{id}/export",
    input: z.strictObject({ id, format: z.enum([...exportFormats, "receipts"]).default("json") }),
    output: download,
  }),
  digest: contract({
    name: "evals.digest",
    summary: "The digest of a range of a session's receipts, for an observation's `events`",
    access: "sessions:read",
    route: "GET /v1/sessions/{id}/digest",
    input: z.strictObject({ id, from_sequence: counter.default(1), to_sequence: counter.optional() }),
    output: z.object({ from_sequence: counter, to_sequence: counter, digest: z.string() }),
  }),
  addScenario: contract({
    name: "evals.addScenario",
    summary: "Turn a session into a scenario of its agent, as the agent's next version",
    access: "agents:write",
    route: "POST /v1/sessions/{id}/scenario",
    input: z.strictObject({ id, dry_run: z.boolean().default(false).describe("Only return the scenario.") }),
    output: z.object({
      agent_id: id,
      version: counter.nullable(),
      scenario: z.custom<Scenario>(),
      file: packedFile.describe("The scenario as a project holds it."),
    }),
  }),
};
