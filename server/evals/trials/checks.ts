// The deterministic checks of a trial, on what its receipts say.
import type { CheckResult } from "@/lib/contracts/evals";
import { LOAD_SKILL, type Checks } from "@/lib/contracts/project";
import type { Rubric } from "@/lib/contracts/verification";
import { formatCount, formatNumber } from "@/lib/format";
import { compilePattern } from "@/lib/json-schema-faults";
import { oneLine } from "@/lib/text/characters";
import { schemaBreach } from "../../platform/json-schema";
import { withinTimeLimit } from "../../platform/time-limit";
import { hasArguments } from "../../runs/recording";
import type { ToolCall, Turn } from "../../runs/transcript";
import { gistOfCall, gistOfFailure } from "../../sessions/timeline/previews";

const quoted = (text: string): string => `“${oneLine(text, 120)}”`;

/** Input and output tokens. Null if a model call did not report its own. */
function tokensIn(turns: Turn[]): number | null {
  if (turns.some(({ tokens, modelCalls }) => tokens.size < modelCalls.size)) return null;
  return turns.flatMap(({ tokens }) => [...tokens.values()]).reduce((sum, each) => sum + each, 0);
}

async function jsonBreach(schema: Record<string, unknown>, answer: string): Promise<string | undefined> {
  let value: unknown;
  try {
    value = JSON.parse(answer);
  } catch {
    return "it is not JSON";
  }
  return schemaBreach(schema, value);
}

async function checkAnswer(checks: Checks, answer: Turn["answer"], lastSeq: number): Promise<CheckResult[]> {
  const {
    equals,
    contains = [],
    not_contains = [],
    matches = [],
    not_matches = [],
    ignore_case = false,
    json_schema,
  } = checks;
  const { text = "", seq = lastSeq } = answer ?? {};
  const fold = (each: string): string => (ignore_case ? each.toLowerCase() : each).normalize();
  const found = (isFound: boolean, wanted: boolean, yes: string, no: string): CheckResult => ({
    passed: isFound === wanted,
    seq,
    message: `The answer ${isFound ? yes : no}.`,
  });
  const holds = (wanted: boolean) => (phrase: string) =>
    found(
      fold(text).includes(fold(phrase)),
      wanted,
      `contains ${quoted(phrase)}`,
      `does not contain ${quoted(phrase)}`,
    );
  const fits = (wanted: boolean) => (pattern: string) => {
    const isFound = withinTimeLimit(`The pattern ${quoted(pattern)}`, () =>
      compilePattern(pattern, ignore_case).test(text),
    );
    return found(isFound, wanted, `matches ${quoted(pattern)}`, `does not match ${quoted(pattern)}`);
  };
  const breach = json_schema && (await jsonBreach(json_schema, text));
  const results = [
    ...(equals === undefined
      ? []
      : [found(fold(text.trim()) === fold(equals.trim()), true, `is ${quoted(equals)}`, `is not ${quoted(equals)}`)]),
    ...[
      ...contains.map(holds(true)),
      ...not_contains.map(holds(false)),
      ...matches.map(fits(true)),
      ...not_matches.map(fits(false)),
    ],
    ...(json_schema
      ? [found(!breach, true, "fits the schema", `does not fit the schema: ${oneLine(breach ?? "", 200)}`)]
      : []),
  ];
  // Silence would pass every check on what an answer must not hold.
  return results.length > 0 && !answer ? [{ passed: false, seq, message: "There is no answer." }] : results;
}

type CallCheck = NonNullable<Checks["tools_called"]>[number];

async function callsLike(
  { name, arguments: wanted, arguments_schema }: CallCheck,
  calls: ToolCall[],
): Promise<ToolCall[]> {
  const found: ToolCall[] = [];
  for (const call of calls)
    if (
      call.name === name &&
      hasArguments(call.input, wanted) &&
      !(arguments_schema && (await schemaBreach(arguments_schema, call.input)))
    )
      found.push(call);
  return found;
}

const describeCall = ({ name, arguments: wanted, arguments_schema }: CallCheck): string =>
  `${name}${wanted ? ` with ${oneLine(JSON.stringify(wanted), 120)}` : arguments_schema ? " with fitting arguments" : ""}`;

/** Throws when a check cannot be decided, which makes the trial an error. */
export async function applyChecks(checks: Checks, turns: Turn[], lastSeq: number): Promise<CheckResult[]> {
  const calls = turns.flatMap((turn) => turn.calls);
  const results = await checkAnswer(checks, turns.at(-1)?.answer, lastSeq);
  for (const wanted of checks.tools_called ?? []) {
    const found = await callsLike(wanted, calls);
    const passed = wanted.times === undefined ? found.length > 0 : found.length === wanted.times;
    const seq = (found.at(-1) ?? calls.find(({ name }) => name === wanted.name))?.seq ?? lastSeq;
    const how =
      found.length === 0
        ? "was not called"
        : `was called ${formatCount(found.length, "time")}${passed ? "" : `, not ${wanted.times}`}`;
    results.push({ passed, seq, message: `${describeCall(wanted)} ${how}.` });
  }
  for (const unwanted of checks.tools_not_called ?? []) {
    const [found] = await callsLike(unwanted, calls);
    results.push({
      passed: !found,
      seq: found?.seq ?? lastSeq,
      message: `${describeCall(unwanted)} was ${found ? "called, and must not be" : "not called"}.`,
    });
  }
  const within = (used: number, limit: number, noun: string): void =>
    void results.push({
      passed: used <= limit,
      seq: lastSeq,
      message: `It took ${formatCount(used, noun)}, and the limit is ${formatNumber(limit)}.`,
    });
  if (checks.max_steps)
    within(calls.length + turns.reduce((sum, turn) => sum + turn.modelCalls.size, 0), checks.max_steps, "step");
  if (checks.max_tokens) {
    const tokens = tokensIn(turns);
    if (tokens === null) throw new Error("A model call did not report its tokens, so `max_tokens` cannot be checked");
    within(tokens, checks.max_tokens, "token");
  }
  return results;
}

/** A failed call as a rubric names it. */
export function describeFailure({ name, input, result }: ToolCall): Rubric["avoid"][number] {
  return {
    tool: oneLine(name, 200),
    call: oneLine(gistOfCall(input), 300),
    error: oneLine(gistOfFailure(result?.text ?? ""), 300),
  };
}

/** Paths and numbers differ between two runs of one failure. What is left of a bare exit code says nothing. */
function essence(error: string): string | undefined {
  const rest = error
    .replace(/^Exit code \d+:?|\S*[/\\]\S*|\d+/g, "")
    .replace(/\s+/g, " ")
    .trim();
  return rest.length >= 12 ? rest : undefined;
}

/** The calls that do the task. A skill in context saves the call that loads it, which is no merit of its text. */
export const taskCalls = (turns: Turn[]): ToolCall[] =>
  turns.flatMap((turn) => turn.calls).filter(({ name }) => name !== LOAD_SKILL);

export function applyRubric(
  { avoid, must_succeed, max_tool_calls }: Rubric,
  turns: Turn[],
  lastSeq: number,
): CheckResult[] {
  const calls = taskCalls(turns);
  const repeated = calls.find((call) => {
    if (!call.result?.failed) return false;
    const { tool, call: gist, error } = describeFailure(call);
    return avoid.some(
      (known) =>
        known.tool === tool &&
        (known.call === gist || (essence(error) !== undefined && essence(error) === essence(known.error))),
    );
  });
  const answer = turns.at(-1)?.answer;
  const results: CheckResult[] = [
    {
      passed: Boolean(answer),
      seq: answer?.seq ?? lastSeq,
      message: answer ? "It finished with an answer." : "It gave no answer.",
    },
  ];
  if (avoid.length > 0)
    results.push({
      passed: !repeated,
      seq: repeated?.seq ?? lastSeq,
      message: repeated ? `It repeated a failed call of ${oneLine(repeated.name, 80)}.` : "It repeated no failed call.",
    });
  for (const tool of must_succeed) {
    const worked = calls.find(({ name, result }) => name === tool && result && !result.failed);
    results.push({
      passed: Boolean(worked),
      seq: worked?.seq ?? lastSeq,
      message: `${oneLine(tool, 80)} ${worked ? "worked" : "never worked"}.`,
    });
  }
  if (max_tool_calls !== null)
    results.push({
      passed: calls.length <= max_tool_calls,
      seq: lastSeq,
      message: `It made ${formatCount(calls.length, "tool call")}, and the limit is ${max_tool_calls}.`,
    });
  return results;
}
