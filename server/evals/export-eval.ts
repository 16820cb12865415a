import {
  evalContracts,
  type Evaluation,
  type exportFormats,
  type ScenarioResult,
  type Trial,
} from "@/lib/contracts/evals";
import { DocketError } from "@/lib/errors";
import { visible } from "@/lib/text/characters";
import { isUndecided } from "@/lib/undecided";
import { longRead } from "../access/operation";
import { exportStream } from "../receipts/export";
import { readStream } from "../receipts/streams";
import { interruptedIn } from "./interruptions";
import { findEvaluation, scenarioRows } from "./read-evals";
import { presentEvaluation, presentScenario, presentTrial } from "./report";
import { findBatch } from "./trials/batch";

interface Report {
  evaluation: Evaluation;
  scenarios: ScenarioResult[];
  trials: Trial[];
}

const percent = (share: number): string => `${Math.round(100 * share)}%`;
const notesOf = ({ flaky, judge_disagrees, problem }: ScenarioResult): string =>
  [flaky && "Flaky.", judge_disagrees && "The grader disagrees with itself.", problem?.message]
    .filter(Boolean)
    .join(" ");

/** A spreadsheet would run text that begins like a formula, and turn some other text into a number or a date. */
function csvCell(value: string | number | boolean | null): string {
  if (typeof value !== "string") return String(value ?? "");
  const text = visible(value);
  return `"${/^\s*[=+\-@＝＋－＠\d.]|^[\t\r\n]/.test(text) ? "'" : ""}${text.replaceAll('"', '""')}"`;
}

function csv({ evaluation, scenarios }: Report): string {
  const header =
    "scenario state trials passed failed errors rate rate_low rate_high flaky judge_disagrees tokens cost_usd latency_ms problem session release_hash trust finished interrupted not_run".split(
      " ",
    );
  const rows = scenarios.map(
    ({
      name,
      state,
      trials,
      rate,
      interval,
      flaky,
      judge_disagrees,
      tokens,
      cost_usd,
      latency_ms,
      problem,
      ...row
    }) => [
      ...[
        name,
        state,
        trials.planned,
        trials.passed,
        trials.failed,
        trials.errors,
        rate,
        ...interval,
        flaky,
        judge_disagrees,
        tokens,
        cost_usd,
        latency_ms,
      ],
      ...[problem?.message ?? null, problem?.session_id ?? null, evaluation.release_hash, evaluation.trust],
      ...[row.finished, row.interrupted, row.not_run],
    ],
  );
  // The byte-order mark tells a spreadsheet that this is UTF-8.
  return `\ufeff${[header, ...rows].map((row) => `${row.map(csvCell).join(",")}\r\n`).join("")}`;
}

const literal = (text: string): string =>
  visible(text)
    .replace(/[\\`*_[\]<>|&#!~$@:]/g, "\\$&")
    .replace(/\s+/g, " ");

function markdown({ evaluation, scenarios }: Report): string {
  const { agent, title, headline, release_hash, trust_statement, stopped, is_draft } = evaluation;
  const rows = scenarios.map((row) => {
    const cited = row.problem?.session_id
      ? ` (\`${row.problem.session_id}\`${row.problem.seq ? `, receipt ${row.problem.seq}` : ""})`
      : "";
    const cells = row.cut_short
      ? [isUndecided(row) ? "stopped early" : row.state, row.cut_short, "–"]
      : [row.state, `${row.trials.passed} of ${row.trials.planned}`, row.interval.map(percent).join(" to ")];
    return `| ${literal(row.name)} | ${cells.join(" | ")} | ${literal(notesOf(row))}${cited} |`;
  });
  const version = agent.version === null ? "" : ` v${agent.version}`;
  return [
    `# ${title}: ${headline}\n`,
    `${literal(agent.name)}${version}${is_draft ? ", with unsaved changes" : ""}, release \`${release_hash}\`\n`,
    `${literal([trust_statement, stopped].filter(Boolean).join(" "))}\n`,
    "| Scenario | Result | Trials passed | 95% interval | Notes |\n| --- | --- | --- | --- | --- |",
    ...rows,
    "",
  ].join("\n");
}

const xml = (text: string): string =>
  visible(text)
    .replace(/[\ufffe\uffff]/g, "\ufffd")
    .replace(/[<>&"']/g, (character) => `&#${character.charCodeAt(0)};`);

function junit({ evaluation, scenarios }: Report): string {
  const count = (state: string): number => scenarios.filter((row) => row.state === state).length;
  const cases = scenarios.map((row) => {
    const tag = row.state === "error" ? "error" : "failure";
    const counts = row.cut_short
      ? `Stopped early: ${row.cut_short}`
      : `${row.trials.passed} of ${row.trials.planned} trials passed`;
    const message = `${counts}. ${notesOf(row)}`.trimEnd();
    const body =
      row.state === "passed" ? "" : `<${tag} message="${xml(message)}">${xml(row.problem?.session_id ?? "")}</${tag}>`;
    return `    <testcase classname="${xml(evaluation.agent.name)}" name="${xml(row.name)}" time="${((row.latency_ms ?? 0) / 1000).toFixed(3)}">${body}</testcase>`;
  });
  const properties = (["release_hash", "trust"] as const).map(
    (name) => `<property name="${name}" value="${evaluation[name]}"/>`,
  );
  return [
    '<?xml version="1.0" encoding="UTF-8"?>\n<testsuites>',
    `  <testsuite name="${xml(evaluation.agent.name)}" tests="${scenarios.length}" failures="${count("failed")}" errors="${count("error")}">`,
    `    <properties>${properties.join("")}</properties>`,
    ...cases,
    "  </testsuite>\n</testsuites>\n",
  ].join("\n");
}

const FORMATS: Record<
  (typeof exportFormats)[number],
  [extension: string, contentType: string, print: (report: Report) => string]
> = {
  json: ["json", "application/json", (report) => `${JSON.stringify(report, null, 2)}\n`],
  markdown: ["md", "text/markdown", markdown],
  csv: ["csv", "text/csv", csv],
  junit: ["xml", "application/xml", junit],
};

export const exportEval = longRead(evalContracts.export, async (context, { id, format }) => {
  const { db, services } = context;
  if (format === "receipts") {
    const stream = await readStream(db, (await findBatch(context, id)).streamId);
    return { filename: `${id}.jsonl`, contentType: "application/x-ndjson", chunks: exportStream(services, stream) };
  }
  const batch = await findEvaluation(context, id);
  if (batch.status === "running")
    throw new DocketError("conflict", "The evaluation has not finished, so there is no report yet.");
  const trials: Trial[] = [];
  while (format === "json" && trials.length < batch.planned) {
    await services.priority.giveWay();
    const page = await db.trial.findMany({
      where: { batchId: id, position: { gt: trials.length } },
      orderBy: { position: "asc" },
      take: 1000,
    });
    trials.push(...page.map(presentTrial));
    if (page.length === 0) break;
  }
  const [extension, contentType, print] = FORMATS[format];
  const interrupted = await interruptedIn(db, batch);
  const report = {
    evaluation: await presentEvaluation(db, batch),
    scenarios: (await scenarioRows(db, id)).map((row) => presentScenario(row, interrupted)),
    trials,
  };
  return { filename: `${id}.${extension}`, contentType, chunks: [print(report)] };
});
