import { performance } from "node:perf_hooks";
import { expect, test } from "vitest";
import { maskSecrets } from "./mask-secrets";

test("a scan leaves nothing behind that would slow the next", async () => {
  const key = `ghp_${"a1B2".repeat(9)}`;
  expect(await maskSecrets(`use ${key} here`)).not.toContain(key);
  expect(performance.getEntriesByType("mark")).toEqual([]);
});
