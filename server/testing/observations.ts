// What a caller uploads as the results of scenarios that it ran itself.
import type { Observation } from "../../lib/contracts/observations";

export function observed(name: string, passed = true, source: Partial<Observation["source_report"]> = {}): Observation {
  return {
    name,
    passed,
    cost_tokens: 120,
    latency_ms: 950,
    source_report: {
      kind: "checkfu-unverified-scenario-report",
      version: 1,
      target: { kind: "worker", name: "release-worker" },
      session: "sess_1",
      run: "run_1",
      events: { from_sequence: 1, to_sequence: 12, digest: `sha256:${"0".repeat(64)}` },
      ...source,
    },
  };
}

export function observationsOf(release_hash: string, scenarios: Observation[]): object {
  return { kind: "checkfu-agent-eval-observations", version: 1, release_hash, scenarios };
}
