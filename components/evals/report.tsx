import clsx from "clsx";
import { CircleDashed } from "lucide-react";
import Link from "next/link";
import { useQueryState } from "nuqs";
import type { ReactNode } from "react";
import type { Evaluation, ScenarioResult } from "@/lib/contracts/evals";
import { formatCompact, formatCost, formatCount } from "@/lib/format";
import { visible } from "@/lib/text/characters";
import { isUndecided } from "@/lib/undecided";
import type { Pages } from "../api/use-pages";
import { CopyButton } from "../ui/copy";
import { Notice } from "../ui/notice";
import { ChoiceList } from "../ui/paged-list";
import { SplitView } from "../ui/split-view";
import { Time } from "../ui/time";
import { Reported, StateIcon, StoppedIcon, Unsteady, VerdictIcon } from "./badges";
import { finishedCounts, finishedOf, formatInterval, formatLatency, formatRate } from "./figures";
import { CancelTrials, TrialBar, Waiting } from "./progress";
import { ScenarioPane } from "./scenario-pane";

type Followed = Evaluation & { waiting: string | null };

function Verdict({ evaluation, className }: { evaluation: Followed; className: string }): ReactNode {
  const { id, verdict, headline, release_hash, agent, trials, tokens, cost_usd, latency_ms, stopped } = evaluation;
  return (
    <section aria-label="Verdict" className={clsx("flex shrink-0 flex-col gap-2 border-b p-4", className)}>
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <VerdictIcon evaluation={evaluation} className="size-5!" />
        <h2 className="text-xl font-medium">{evaluation.title}</h2>
        <p className="text-base text-muted tabular-nums">{headline}</p>
        <Reported evaluation={evaluation} />
        <div className="ml-auto">{verdict === "running" && <CancelTrials id={id} needs="sessions:write" />}</div>
      </div>
      {verdict === "running" && <TrialBar trials={finishedCounts(evaluation)} />}
      <Waiting {...evaluation} />
      {stopped && <Notice tone="warn">{stopped} No unfinished trial counts as passed.</Notice>}
      <p className="max-w-4xl">{evaluation.trust_statement}</p>
      <div className="flex flex-wrap items-center gap-x-4 text-xs text-muted tabular-nums">
        <span className="flex items-center gap-1">
          Release
          <code title={release_hash} className="w-[19ch] truncate font-mono">
            {release_hash}
          </code>
          <CopyButton text={release_hash} what="the release hash" />
        </span>
        <span>{formatCount(trials.planned, stopped ? "planned trial" : "trial")}</span>
        {tokens !== null && <span>{formatCompact(tokens)} tokens</span>}
        {cost_usd !== null && <span>{formatCost(cost_usd)}</span>}
        {latency_ms !== null && <span>{formatLatency(latency_ms)} a trial</span>}
        <span>
          {evaluation.requested_by.name}, <Time at={evaluation.created_at} />
        </span>
        {agent.id && (
          <Link href={`/agents/${agent.id}?tab=evals`} className="link">
            Open the agent
          </Link>
        )}
      </div>
    </section>
  );
}

function ScenarioRow({ row }: { row: ScenarioResult }): ReactNode {
  const { name, state, trials, not_run, rate, interval, cut_short, problem } = row;
  const wasRun = not_run < trials.planned;
  const tally =
    finishedOf(trials) === 0
      ? "No trial has finished"
      : `${trials.passed} of ${finishedOf(trials)} · ${formatRate(rate)} (${formatInterval(interval)})`;
  return (
    <>
      <span className="flex w-full items-center gap-2">
        {!wasRun ? (
          <CircleDashed className="text-muted" />
        ) : isUndecided(row) ? (
          <StoppedIcon />
        ) : (
          <StateIcon state={state} />
        )}
        <span className="flex-1 truncate font-medium">{name}</span>
        <Unsteady scenario={row} />
      </span>
      <span className="pl-6 text-xs text-muted tabular-nums">{wasRun ? (cut_short ?? tally) : "Not run"}</span>
      {problem && <span className="truncate pl-6 text-xs">{visible(problem.message)}</span>}
    </>
  );
}

export function Report({
  evaluation,
  scenarios,
}: {
  evaluation: Followed;
  scenarios: Pages<ScenarioResult>;
}): ReactNode {
  const [chosen, setChosen] = useQueryState("scenario");
  const name = chosen ?? scenarios.items?.[0]?.name;
  const list = (
    <ChoiceList
      label="Scenarios"
      noun="scenario"
      pages={scenarios}
      rowHeight={62}
      empty={null}
      isChosen={(row) => row.name === name}
      onChoose={(row) => void setChosen(row.name)}
    >
      {(row) => <ScenarioRow row={row} />}
    </ChoiceList>
  );
  return (
    <>
      <Verdict evaluation={evaluation} className={chosen ? "max-lg:hidden" : ""} />
      <SplitView list={list} showing={chosen ? "detail" : "list"}>
        {name && (
          <ScenarioPane
            key={name}
            {...{ evaluation, name }}
            result={scenarios.items?.find((row) => row.name === name)}
            onBack={() => void setChosen(null)}
          />
        )}
      </SplitView>
    </>
  );
}
