import { useMutation } from "@tanstack/react-query";
import { Square } from "lucide-react";
import type { ReactNode } from "react";
import { toast } from "sonner";
import type { Evaluation } from "@/lib/contracts/evals";
import type { Permission } from "@/lib/roles";
import { api } from "../api/client";
import { useRefusal } from "../api/viewer";
import { Quoting } from "../project/diagnostics";
import { Button } from "../ui/button";
import { useCommands } from "../ui/commands";
import { Notice } from "../ui/notice";
import { finishedOf } from "./figures";
import { RunnerCommand } from "./runner-command";

const FILLS = { passed: "bg-series-2", failed: "bg-series-bad", errors: "bg-series-3" } as const;

export function TrialBar({ trials }: { trials: Evaluation["trials"] }): ReactNode {
  return (
    <div
      role="img"
      aria-label={`${finishedOf(trials)} of ${trials.planned} trials finished: ${trials.passed} passed, ${trials.failed} failed, ${trials.errors} in error`}
      className="flex h-1.5 w-full overflow-hidden rounded-full bg-selected"
    >
      {(["passed", "failed", "errors"] as const).map((state) => (
        <div
          key={state}
          className={`${FILLS[state]} transition-[width]`}
          style={{ width: `${(100 * trials[state]) / Math.max(1, trials.planned)}%` }}
        />
      ))}
    </div>
  );
}

export function CancelTrials({ id, needs }: { id: string; needs: Permission }): ReactNode {
  const cancel = useMutation(api.evals.cancel.mutationOptions({ onError: ({ message }) => toast.error(message) }));
  const blocked = useRefusal(needs);
  const run = (): void => cancel.mutate({ id });
  useCommands("Trials", [{ label: "Cancel the trials", blocked, run }]);
  return (
    <Button
      look="danger"
      icon={Square}
      hint="No unfinished trial counts as passed"
      blocked={blocked}
      busy={cancel.isPending || cancel.isSuccess}
      onClick={run}
    >
      Cancel the trials
    </Button>
  );
}

export function Waiting({ waiting, target }: { waiting: string | null; target: string | null }): ReactNode {
  return (
    waiting && (
      <Notice tone="warn">
        <Quoting text={waiting} />
        <RunnerCommand target={target} />
      </Notice>
    )
  );
}
