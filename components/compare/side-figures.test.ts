import { expect, test } from "vitest";
import { figuresOf } from "./side-figures";

const call = (failed) => ({ kind: "tool", name: "read", failed, sidechain: false });
const totals = { tool_calls: 1, input_tokens: 5, output_tokens: 1, cost_usd: null };
const fork = { failed_events: 2, totals, created_at: "2026-01-01T00:00:00Z", updated_at: "2026-01-01T00:00:01Z" };

test("beside a fork, calls and failures are those of the steps shown, and nothing else is set against the other side", () => {
  const looks = [call(true), call(true), call(false)];
  const comparable = (from) =>
    figuresOf(fork, { looks, from }).flatMap(({ name, value, isComparable }) =>
      isComparable ? `${name} ${value}` : [],
    );
  expect(comparable(0)).toEqual(["Failures 2", "Tool calls 3"]);
  expect(comparable(2)).toEqual(["Failures 0", "Tool calls 1"]);
  expect(figuresOf(fork).every(({ isComparable }) => isComparable)).toBe(true);
});
