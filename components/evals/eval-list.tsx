"use client";

import { ClipboardCheck } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { formatCost } from "@/lib/format";
import { client } from "../api/client";
import { usePages } from "../api/use-pages";
import { Badge } from "../ui/badge";
import { buttonClass } from "../ui/button";
import { PageHeader } from "../ui/page";
import { LinkList } from "../ui/paged-list";
import { Empty } from "../ui/states";
import { Time } from "../ui/time";
import { Reported, VerdictIcon } from "./badges";
import { finishedCounts, formatLatency, versionOf, wasStopped } from "./figures";
import { TrialBar } from "./progress";

export function EvalRows({ agentId, empty }: { agentId?: string; empty: ReactNode }): ReactNode {
  const pages = usePages(["evals", agentId], (page) => client.evals.list.query({ agent_id: agentId, page }), 3000);
  return (
    <LinkList
      label="Evaluations"
      noun="evaluation"
      {...{ pages, empty }}
      rowHeight={45}
      hrefOf={({ id }) => `/evals/${id}`}
    >
      {(evaluation) => (
        <div className="flex min-h-11 items-center gap-x-2.5 py-2 max-sm:flex-wrap">
          <VerdictIcon evaluation={evaluation} />
          {!agentId && <span className="truncate font-medium max-sm:max-w-[55%]">{evaluation.agent.name}</span>}
          <Badge>{versionOf(evaluation)}</Badge>
          {evaluation.target && <Badge title="Command target">{evaluation.target}</Badge>}
          <Reported evaluation={evaluation} />
          <span className="flex-1 basis-0 truncate text-muted max-sm:basis-full max-sm:pl-6.5">
            {wasStopped(evaluation) && `${evaluation.title}: `}
            {evaluation.headline}
            {evaluation.stopped && `. ${evaluation.stopped}`}
          </span>
          <div className="flex shrink-0 items-center text-right text-xs text-muted tabular-nums max-lg:hidden">
            <div className="w-20">
              <TrialBar trials={finishedCounts(evaluation)} />
            </div>
            <span title="Cost" className="w-16">
              {formatCost(evaluation.cost_usd)}
            </span>
            <span title="Mean latency" className="w-16">
              {formatLatency(evaluation.latency_ms)}
            </span>
          </div>
          <Time at={evaluation.created_at} className="w-40 shrink-0 text-right text-xs text-muted max-sm:hidden" />
        </div>
      )}
    </LinkList>
  );
}

export function EvalList(): ReactNode {
  const toAgents = (
    <Link href="/agents" className={buttonClass("primary")}>
      Go to agents
    </Link>
  );
  return (
    <>
      <PageHeader title="Evals" />
      <EvalRows
        empty={
          <Empty icon={ClipboardCheck} title="No evaluations yet" actions={toAgents}>
            An evaluation runs an agent’s scenarios and grades each trial from its receipts. Open an agent and choose
            “Evaluate”, or run <code className="font-mono text-xs">docket eval . --run</code> in a project.
          </Empty>
        }
      />
    </>
  );
}
