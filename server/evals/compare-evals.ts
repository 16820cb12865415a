import { evalContracts, type Comparison } from "@/lib/contracts/evals";
import { DocketError } from "@/lib/errors";
import { formatCount, formatNumber } from "@/lib/format";
import { claimChange, OVERALL_LEVEL, type Change, type Tally } from "@/lib/statistics";
import { authorize } from "../access/actor";
import { read } from "../access/operation";
import { meansOf, meanToolCalls } from "./means";
import { findEvaluation, scenarioRows } from "./read-evals";
import { changesBetween, testedBy } from "./release-changes";
import { presentEvaluation, type ScenarioRow } from "./report";
import { RANKS } from "./trials/settle";

const ORDER = ["broken", "fixed", "unchanged", "not_comparable"];

const tallyOf = ({ passed, planned }: ScenarioRow): Tally => ({ passed, trials: planned });
const passes = ({ rank }: ScenarioRow): boolean => rank > RANKS.running;

function claimOf({ overall, p, each }: Change, errors: number): Comparison["claim"] {
  const directions = new Set([overall, ...each].filter((direction) => direction !== null));
  const change = directions.size === 2 ? "mixed" : ([...directions][0] ?? "none");
  const chance = p < 0.001 ? "p < 0.001" : `p = ${p.toPrecision(2)}`;
  const alone = each.filter(Boolean).length;
  const findings = [
    alone > 0 && `${formatCount(alone, "scenario")} changed by more than chance explains.`,
    overall
      ? `Over all scenarios it is ${overall}, by more than chance explains (${chance}).`
      : `Over all scenarios together, chance could explain the difference (${chance}; a claim takes ${OVERALL_LEVEL}).`,
    change === "none" && "No change is claimed. A small one would take more trials to show.",
    errors > 0 && `${formatCount(errors, "trial")} ended in an error, and count as not passed.`,
  ];
  return { change, p, statement: findings.filter(Boolean).join(" ") };
}

function compareScenarios(
  before: ScenarioRow[],
  after: ScenarioRow[],
): Pick<Comparison, "counts" | "headline" | "claim" | "scenarios"> & { shared: string[] } {
  const earlier = new Map(before.map((row) => [row.name, row]));
  const later = new Map(after.map((row) => [row.name, row]));
  const pairs = after.flatMap((row) =>
    earlier.get(row.name)?.digest === row.digest ? [[earlier.get(row.name)!, row] as const] : [],
  );
  const change = claimChange(pairs.map(([a, b]) => [tallyOf(a), tallyOf(b)]));
  const claims = new Map(pairs.map(([{ name }], index) => [name, change.each[index]!]));

  const rows = [...new Set([...earlier.keys(), ...later.keys()])].map((name): Comparison["scenarios"][number] => {
    const [a, b] = [earlier.get(name), later.get(name)];
    const kind = !claims.has(name)
      ? "not_comparable"
      : passes(a!) === passes(b!)
        ? "unchanged"
        : passes(b!)
          ? "fixed"
          : "broken";
    return { name, kind, claim: claims.get(name) ?? null, before: a ? tallyOf(a) : null, after: b ? tallyOf(b) : null };
  });
  const count = (kind: string): number => rows.filter((row) => row.kind === kind).length;
  const counts = {
    fixed: count("fixed"),
    broken: count("broken"),
    unchanged: count("unchanged"),
    not_comparable: count("not_comparable"),
  };
  const others = counts.not_comparable > 0 ? `, ${formatNumber(counts.not_comparable)} added, removed or edited` : "";
  return {
    shared: [...claims.keys()],
    counts,
    headline: `${formatNumber(counts.fixed)} fixed, ${formatNumber(counts.broken)} broken, ${formatNumber(counts.unchanged)} unchanged${others}`,
    claim: claimOf(
      change,
      pairs.flat().reduce((sum, row) => sum + row.errors, 0),
    ),
    scenarios: rows
      .filter(
        ({ kind, before: a, after: b }) => kind !== "unchanged" || a!.passed * b!.trials !== b!.passed * a!.trials,
      )
      .sort((a, b) => ORDER.indexOf(a.kind) - ORDER.indexOf(b.kind) || a.name.localeCompare(b.name, "en")),
  };
}

export const compareEvals = read(evalContracts.compare, async (context, { id, before_id }) => {
  const { db } = context;
  authorize(context.actor, "agents:read");
  const [before, after] = [await findEvaluation(context, before_id), await findEvaluation(context, id)];
  if (before.status === "running" || after.status === "running")
    throw new DocketError("conflict", "Both evaluations must have finished.");
  const stopped = before.stopped ?? after.stopped;
  if (stopped)
    throw new DocketError("conflict", `One of them was stopped early, so a difference would mean nothing. ${stopped}`);
  const [earlier, later] = [await testedBy(context, before), await testedBy(context, after)];
  const { shared, ...scenarios } = compareScenarios(await scenarioRows(db, before_id), await scenarioRows(db, id));
  const means = await meansOf(db, [before, after], shared);
  return {
    before: await presentEvaluation(db, before),
    after: await presentEvaluation(db, after),
    ...scenarios,
    instructions: { before: earlier.instructions, after: later.instructions },
    changes: await changesBetween(db, earlier, later),
    means: { before: means[0]!, after: means[1]! },
    tool_calls: { before: await meanToolCalls(db, before, shared), after: await meanToolCalls(db, after, shared) },
  };
});
