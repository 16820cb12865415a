import { expect, test } from "vitest";
import { finishedCounts } from "./figures";

test("trials that never finished are not drawn as errors", () => {
  const trials = { planned: 160, passed: 9, failed: 0, errors: 151 };
  expect(finishedCounts({ trials, finished: 10 })).toEqual({ ...trials, errors: 1 });
});
