import { useQuery } from "@tanstack/react-query";
import { ArrowLeft } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import type { Evaluation, ScenarioResult, Trial } from "@/lib/contracts/evals";
import { formatCost, formatCount, formatDuration } from "@/lib/format";
import { api } from "../api/client";
import { Badge } from "../ui/badge";
import { Button } from "../ui/button";
import { Notice } from "../ui/notice";
import { Toolbar } from "../ui/page";
import { Pending } from "../ui/states";
import { VirtualList } from "../ui/virtual-list";
import { STATES } from "./badges";
import { Checks } from "./checks";
import { formatInterval, formatRate } from "./figures";

const ORDER: Trial["state"][] = ["error", "failed", "running", "passed", "pending"];

const placeOf = ({ state, interrupted }: Trial): number => (interrupted ? ORDER.length : ORDER.indexOf(state));

const wasNotRun = ({ state, session_id }: Trial): boolean => state === "error" && session_id === null;

function TrialRow({ trial, number }: { trial: Trial; number: number }): ReactNode {
  const { state, session_id, tool_calls, tokens, cost_usd, latency_ms } = trial;
  const figures = [
    tool_calls !== null && formatCount(tool_calls, "tool call"),
    tokens && formatCount(tokens, "token"),
    cost_usd && formatCost(cost_usd),
    latency_ms !== null && formatDuration(latency_ms),
  ];
  return (
    <div className="flex flex-col gap-2 border-b px-4 py-3">
      <div className="flex flex-wrap items-center gap-x-2">
        <h3 className="font-medium">Trial {number}</h3>
        {trial.interrupted ? (
          <Badge>Interrupted</Badge>
        ) : (
          <Badge tone={STATES[state].tone}>{STATES[state].label}</Badge>
        )}
        <span className="text-xs text-muted tabular-nums">{figures.filter(Boolean).join(" · ")}</span>
        {session_id && (
          <Link href={`/sessions/${session_id}`} prefetch={false} className="link ml-auto text-xs">
            Open the session
          </Link>
        )}
      </div>
      <Checks trial={trial} />
    </div>
  );
}

interface ScenarioPaneProps {
  evaluation: Evaluation;
  name: string;
  /** Undefined when a link names a scenario that lies beyond the loaded pages. */
  result: ScenarioResult | undefined;
  onBack(): void;
}

export function ScenarioPane({ evaluation: { id, verdict }, name, result, onBack }: ScenarioPaneProps): ReactNode {
  const query = useQuery(
    api.evals.trials.queryOptions({ id, scenario: name }, { refetchInterval: verdict === "running" && 1000 }),
  );
  const notRun = query.data?.data.filter(wasNotRun).length ?? 0;
  const trials = query.data?.data
    .map((trial, index) => ({ trial, number: index + 1 }))
    .filter(({ trial }) => !wasNotRun(trial))
    .sort((a, b) => placeOf(a.trial) - placeOf(b.trial));
  return (
    <>
      <Toolbar>
        <Button look="ghost" icon={ArrowLeft} hint="Back to the scenarios" onClick={onBack} className="lg:hidden" />
        <h2 className="mr-auto min-w-0 truncate pl-1 font-medium">{name}</h2>
        {result && !result.cut_short && result.finished > 0 && (
          <p className="px-1 text-xs text-muted tabular-nums">
            {formatRate(result.rate)} passed (95% interval: {formatInterval(result.interval)}). Required:{" "}
            {formatRate(result.min_pass_rate)}
          </p>
        )}
      </Toolbar>
      {result?.flaky && (
        <Notice tone="warn" banner>
          Flaky: the agent both passed and failed this scenario.
        </Notice>
      )}
      {result?.judge_disagrees && (
        <Notice tone="accent" banner>
          The judge both passed and failed one and the same answer. Make the rubric more exact.
        </Notice>
      )}
      {notRun > 0 && (
        <p className="border-b px-4 py-3 text-muted">
          {formatCount(notRun, "trial")} of this scenario {notRun === 1 ? "was" : "were"} not run.
        </p>
      )}
      {!trials ? (
        <Pending queries={[query]} />
      ) : trials.length === 0 ? (
        notRun === 0 && <p className="m-auto p-6 text-muted">This evaluation has no trials of that scenario.</p>
      ) : (
        <VirtualList label="Trials" count={trials.length} rowHeight={90}>
          {(index) => <TrialRow {...trials[index]!} />}
        </VirtualList>
      )}
    </>
  );
}
