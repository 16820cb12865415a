import type { ScenarioResult } from "./contracts/evals";

/** It was stopped before it had passed, failed or broken. The API gives it the state `error`. */
export const isUndecided = ({ state, trials, finished }: ScenarioResult): boolean =>
  state === "error" && finished === trials.passed + trials.failed;
