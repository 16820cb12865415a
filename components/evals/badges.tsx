import clsx from "clsx";
import {
  CircleAlert,
  CircleCheck,
  CircleDashed,
  CircleStop,
  CircleX,
  LoaderCircle,
  type LucideIcon,
} from "lucide-react";
import type { ReactNode } from "react";
import type { Evaluation, ScenarioResult, Trial } from "@/lib/contracts/evals";
import { Badge, type Tone } from "../ui/badge";
import { wasStopped } from "./figures";

export const STATES: Record<Trial["state"], { label: string; tone: Tone; icon: LucideIcon; ink: string }> = {
  pending: { label: "Waiting", tone: "neutral", icon: CircleDashed, ink: "text-muted" },
  running: { label: "Running", tone: "neutral", icon: LoaderCircle, ink: "animate-spin text-muted" },
  passed: { label: "Passed", tone: "good", icon: CircleCheck, ink: "text-good" },
  failed: { label: "Failed", tone: "bad", icon: CircleX, ink: "text-bad" },
  error: { label: "Error", tone: "warn", icon: CircleAlert, ink: "text-warn" },
};

export function StateIcon({ state, className }: { state: Trial["state"]; className?: string }): ReactNode {
  const { label, icon: Icon, ink } = STATES[state];
  return <Icon role="img" aria-label={label} className={clsx(ink, className)} />;
}

export function StoppedIcon({ className }: { className?: string }): ReactNode {
  return <CircleStop role="img" aria-label="Stopped early" className={clsx("text-warn", className)} />;
}

export function VerdictIcon({ evaluation, className }: { evaluation: Evaluation; className?: string }): ReactNode {
  return wasStopped(evaluation) ? (
    <StoppedIcon className={className} />
  ) : (
    <StateIcon state={evaluation.verdict} className={className} />
  );
}

export function Reported({ evaluation }: { evaluation: Evaluation }): ReactNode {
  return (
    evaluation.trust === "unverified-caller-reported" && (
      <Badge tone="warn" title={evaluation.trust_statement}>
        Caller-reported
      </Badge>
    )
  );
}

export function VerdictBadge({ evaluation }: { evaluation: Evaluation }): ReactNode {
  const { title, verdict, headline, scenarios } = evaluation;
  const isStopped = wasStopped(evaluation);
  return (
    <span className="flex gap-1.5">
      <Badge tone={isStopped ? "warn" : STATES[verdict].tone} title={headline}>
        {isStopped ? title : `${title} ${scenarios.passed}/${scenarios.total}`}
      </Badge>
      <Reported evaluation={evaluation} />
    </span>
  );
}

export function Unsteady({ scenario }: { scenario: ScenarioResult }): ReactNode {
  return (
    <>
      {scenario.flaky && <Badge tone="warn">Flaky</Badge>}
      {scenario.judge_disagrees && <Badge tone="accent">Judge disagrees</Badge>}
    </>
  );
}
