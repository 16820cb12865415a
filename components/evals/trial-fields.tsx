import type { ReactNode } from "react";
import { TARGET_PREFIX } from "@/lib/harness-ids";
import { useRefusal } from "../api/viewer";
import { useOffered } from "../run/use-offered";
import { CheckField, SelectField, TextField } from "../ui/fields";
import { Notice } from "../ui/notice";
import { RunnerCommand } from "./runner-command";

export function trialOptionsFrom(value: (name: string) => string): {
  target: string | undefined;
  commit: string | undefined;
  live_tools: boolean;
} {
  return {
    target: value("target") || undefined,
    commit: value("commit").trim() || undefined,
    live_tools: value("live") !== "",
  };
}

interface TrialFieldsProps {
  harness: string;
  /** Empty for the agent's own harness. */
  target: string;
  onTarget(target: string): void;
  /** The commit that is used unless another is named. */
  commit?: string | null;
  /** The agent's own harness cannot do the task. */
  needsTarget?: boolean;
}

/** Where trials run. */
export function TrialFields({ harness, target, onTarget, commit, needsTarget }: TrialFieldsProps): ReactNode {
  const { targets, lacksRunner } = useOffered();
  const needed = target ? TARGET_PREFIX + target : harness;
  const cannotGoLive = useRefusal("agents:write");
  return (
    <>
      <div className="grid gap-3 sm:auto-cols-fr sm:grid-flow-col">
        <SelectField label="Run with" name="target" value={target} onChange={(event) => onTarget(event.target.value)}>
          <option value="">{harness === "model" ? "The agent’s model" : `The agent’s code, ${harness}`}</option>
          {[...new Set([...targets, target])].filter(Boolean).map((name) => (
            <option key={name} value={name}>
              The command target {name}
            </option>
          ))}
        </SelectField>
        {target && (
          <TextField
            label="Commit, branch or tag"
            name="commit"
            placeholder={commit ?? "The target’s own"}
            maxLength={200}
          />
        )}
      </div>
      {lacksRunner(needed) ? (
        <Notice tone="warn">
          No runner offers {target || harness} now, so the trials will wait for one.
          <RunnerCommand target={target || null} />
        </Notice>
      ) : (
        !target && (
          <details open={needsTarget && targets.length === 0}>
            <summary className="text-xs text-muted">Start a command target, to use your own coding agent</summary>
            <RunnerCommand target="my-repo" />
          </details>
        )
      )}
      {!target && (
        <CheckField
          label="Use live tools"
          name="live"
          disabled={Boolean(cannotGoLive)}
          help={cannotGoLive ?? "Calls that nothing answers, and external actions, then run for real in every trial."}
        />
      )}
    </>
  );
}
