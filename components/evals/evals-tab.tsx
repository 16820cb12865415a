import { ClipboardCheck } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { Agent } from "@/lib/contracts/agents";
import type { Evaluation, Verdict } from "@/lib/contracts/evals";
import { formatCount } from "@/lib/format";
import { BarChart } from "../ui/bar-chart";
import { Toolbar } from "../ui/page";
import { Empty } from "../ui/states";
import { EvalRows } from "./eval-list";
import { EvaluateButton } from "./evaluate-button";
import { measures, versionOf, wasStopped } from "./figures";
import { useVerdicts } from "./use-verdicts";

const isReported = ({ trust }: Evaluation): boolean => trust === "unverified-caller-reported";

/** Pointing at a version in one chart shows its figure in both. */
function VersionCharts({ verdicts }: { verdicts: Verdict[] }): ReactNode {
  const [pointed, setPointed] = useState<string | null>(null);
  const shown = verdicts.find(({ id }) => id === pointed) ?? verdicts.at(-1)!;
  const { rate, cost } = measures;
  const dearest = Math.max(...verdicts.map((each) => cost.of(each.means) ?? 0));
  const charts = [
    {
      measure: rate,
      top: 1,
      caveat:
        (wasStopped(shown) ? `${shown.title}: ` : "") +
        shown.headline +
        (isReported(shown) ? ", as a caller reported" : ""),
      fill: ({ verdict }: Evaluation) => (verdict === "passed" ? "bg-series-2" : "bg-series-bad"),
    },
    {
      measure: cost,
      top: dearest,
      caveat: cost.of(shown.means) === null && (shown.stopped ? "stopped early" : "no known price"),
      fill: () => "bg-series-1",
    },
  ];
  return (
    <div className="grid shrink-0 grid-cols-2 gap-3 border-b p-4">
      {charts.map(({ measure: { name, of, format }, top, caveat, fill }) => (
        <BarChart
          key={name}
          {...{ name, caveat }}
          heading={`${name} of ${versionOf(shown)}`}
          scale={name === cost.name && top > 0 && `highest ${format(top)}`}
          figure={format(of(shown.means))}
          by="version"
          columns={verdicts.map((each) => ({
            key: each.id,
            href: `/evals/${each.id}`,
            bars:
              of(each.means) === null
                ? []
                : [{ share: top && of(each.means)! / top, fill: isReported(each) ? "bg-series-rest" : fill(each) }],
          }))}
          ends={[versionOf(verdicts[0]!), versionOf(verdicts.at(-1)!)]}
          onPoint={setPointed}
        />
      ))}
    </div>
  );
}

export function EvalsTab({ latest }: { latest: Agent }): ReactNode {
  const verdicts = useVerdicts(latest.id) ?? [];
  const empty = (
    <Empty icon={ClipboardCheck} title="This agent has not been evaluated">
      {latest.scenarios.length > 0
        ? "Evaluate a version to see its pass rate, and what a later change fixes or breaks."
        : "It needs a scenario first. Write one under Project, or open one of its sessions and choose “Add as a scenario”."}
    </Empty>
  );
  return (
    <>
      <Toolbar>
        <h2 className="mr-auto pl-1 text-muted">
          v{latest.version} has {formatCount(latest.scenarios.length, "scenario")}
        </h2>
        <EvaluateButton look="primary" latest={latest} />
      </Toolbar>
      {verdicts.length > 0 && <VersionCharts verdicts={verdicts} />}
      <EvalRows agentId={latest.id} empty={empty} />
    </>
  );
}
