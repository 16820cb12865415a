import { useQuery } from "@tanstack/react-query";
import { GitCompareArrows, LoaderCircle } from "lucide-react";
import Link from "next/link";
import { useQueryState } from "nuqs";
import type { ReactNode } from "react";
import type { Evaluation } from "@/lib/contracts/evals";
import { formatTime } from "@/lib/format";
import { api } from "../api/client";
import { Select } from "../ui/fields";
import { Toolbar } from "../ui/page";
import { Empty, Pending } from "../ui/states";
import { ComparisonView } from "./comparison-view";
import { versionOf } from "./figures";

/** A draft follows the version that it is based on. Failing a version before it, the evaluation before it. */
function previousOf(evaluation: Evaluation, verdicts: Evaluation[], others: Evaluation[]): Evaluation | undefined {
  const limit = (evaluation.agent.version ?? 0) + Number(evaluation.is_draft);
  return (
    verdicts.findLast(({ agent, stopped }) => !stopped && agent.version! < limit) ??
    others.find(({ created_at }) => created_at < evaluation.created_at)
  );
}

function Compared({ id, beforeId }: { id: string; beforeId: string }): ReactNode {
  const query = useQuery(api.evals.compare.queryOptions({ id, before_id: beforeId }));
  return query.data ? <ComparisonView comparison={query.data} /> : <Pending queries={[query]} />;
}

export function Compare({ evaluation }: { evaluation: Evaluation }): ReactNode {
  const { id, agent } = evaluation;
  const [against, setAgainst] = useQueryState("against");
  const recent = useQuery(api.evals.list.queryOptions({ agent_id: agent.id ?? undefined, limit: 100 }));
  const byVersion = useQuery(api.evals.byVersion.queryOptions({ id: agent.id ?? "" }, { enabled: agent.id !== null }));
  if (evaluation.verdict === "running")
    return <Empty icon={LoaderCircle} title="It can be compared once it has finished" />;
  if (evaluation.stopped)
    return (
      <Empty icon={GitCompareArrows} title="It was stopped early, so it cannot be compared">
        {evaluation.stopped}
      </Empty>
    );
  if (!recent.data || (agent.id && !byVersion.data))
    return <Pending queries={agent.id ? [recent, byVersion] : [recent]} />;

  const verdicts = byVersion.data?.data ?? [];
  const others = [
    ...new Map([...recent.data.data, ...verdicts.toReversed()].map((each) => [each.id, each])).values(),
  ].filter(
    (each) =>
      each.id !== id &&
      each.verdict !== "running" &&
      !each.stopped &&
      (agent.id !== null || each.agent.name === agent.name),
  );
  const beforeId = against ?? previousOf(evaluation, verdicts, others)?.id;
  return (
    <>
      {others.length > 0 && (
        <Toolbar>
          <span className="pl-1 text-muted">Against</span>
          <Select label="Compare with" value={beforeId ?? ""} onChange={({ target }) => void setAgainst(target.value)}>
            {!others.some((each) => each.id === beforeId) && (
              <option value={beforeId ?? ""}>{beforeId ?? "Choose an evaluation"}</option>
            )}
            {others.map((each) => (
              <option key={each.id} value={each.id}>
                {versionOf(each)}, {formatTime(each.created_at, "date")}, {each.verdict}
                {each.trust === "unverified-caller-reported" && ", caller-reported"}
              </option>
            ))}
          </Select>
          {beforeId && (
            <Link href={`/evals/${beforeId}`} className="link text-xs">
              Open its report
            </Link>
          )}
        </Toolbar>
      )}
      {beforeId ? (
        <Compared id={id} beforeId={beforeId} />
      ) : (
        <Empty icon={GitCompareArrows} title="There is no earlier evaluation">
          Evaluate another version or a draft, to see what the change fixes and breaks.
        </Empty>
      )}
    </>
  );
}
