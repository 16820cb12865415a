import { expect, test } from "vitest";
import { finishedCounts, measures } from "./figures";

test("trials that never finished are neither charted as a pass rate nor drawn as errors", () => {
  const trials = { planned: 160, passed: 9, failed: 0, errors: 151 };
  const stopped = { trials, finished: 10, stopped: "The budget of 200 tokens was spent." };
  expect(measures.rate.of(stopped)).toBeNull();
  expect(finishedCounts(stopped)).toEqual({ ...trials, errors: 1 });
  expect(measures.rate.of({ trials, finished: 160, stopped: null })).toBe(9 / 160);
});
