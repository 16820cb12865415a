import type { Evaluation, Means } from "@/lib/contracts/evals";
import { formatCompact, formatCost, formatDuration } from "@/lib/format";
import type { Interval } from "@/lib/statistics";

type Counts = Evaluation["trials"];

export const finishedOf = ({ passed, failed, errors }: Counts): number => passed + failed + errors;

/** The API counts a trial that was interrupted or not run as an error. These are the errors without them. */
export const finishedCounts = ({ trials, finished }: Pick<Evaluation, "trials" | "finished">): Counts => ({
  ...trials,
  errors: finished - trials.passed - trials.failed,
});

export const wasStopped = ({ stopped, verdict }: Evaluation): boolean => stopped !== null && verdict === "failed";

/** Rounding never turns a near miss into 100%, or a rare pass into 0%. */
export function formatRate(rate: number | null): string {
  if (rate === null) return "–";
  const isEdge = rate < 1e-9 || rate > 1 - 1e-9;
  return `${isEdge ? Math.round(100 * rate) : Math.min(99, Math.max(1, Math.round(100 * rate)))}%`;
}

export const formatInterval = ([low, high]: Interval): string => `${formatRate(low)} to ${formatRate(high)}`;

export const formatSigned = (value: number): string =>
  Math.round(value) === 0 ? "0" : `${value > 0 ? "+" : "−"}${Math.abs(Math.round(value))}`;

/** Nothing when either is unknown, or when there is nothing to take a share of. */
export function formatChange(before: number | null, after: number | null): string {
  return before && after !== null ? `${formatSigned((100 * (after - before)) / before)}%` : "";
}

export const formatLatency = (milliseconds: number | null): string =>
  milliseconds === null ? "–" : formatDuration(milliseconds);

export function versionOf({ agent: { version }, is_draft }: Evaluation): string {
  return version === null ? "Unapplied project" : is_draft ? `Draft on v${version}` : `v${version}`;
}

export interface Measure {
  name: string;
  of(means: Means): number | null;
  format(value: number | null): string;
}

export const measures = {
  rate: { name: "Pass rate", of: ({ rate }) => rate, format: formatRate },
  cost: { name: "Cost per trial", of: ({ cost_usd }) => cost_usd, format: formatCost },
  tokens: { name: "Tokens per trial", of: ({ tokens }) => tokens, format: formatCompact },
  latency: { name: "Latency", of: ({ latency_ms }) => latency_ms, format: formatLatency },
} satisfies Record<string, Measure>;

export function receiptHref(sessionId: string, seq: number | null): string {
  return `/sessions/${sessionId}${seq === null ? "" : `?view=receipts&receipt=${seq}`}`;
}
