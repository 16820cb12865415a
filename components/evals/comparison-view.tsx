import clsx from "clsx";
import Link from "next/link";
import { useState, type ReactNode } from "react";
import type { Comparison } from "@/lib/contracts/evals";
import { formatCount } from "@/lib/format";
import { Badge, type Tone } from "../ui/badge";
import { DiffView } from "../ui/diff-view";
import { Select } from "../ui/fields";
import { Notice } from "../ui/notice";
import { Scroll } from "../ui/page";
import { VirtualList } from "../ui/virtual-list";
import { FigureTable } from "./figure-table";
import { formatChange, formatSigned, measures, versionOf, type Measure } from "./figures";

type Row = Comparison["scenarios"][number];

const CLAIMS: Record<Comparison["claim"]["change"], [string, Tone]> = {
  better: ["Better.", "good"],
  worse: ["Worse.", "bad"],
  mixed: ["Mixed.", "warn"],
  none: ["Within noise.", "neutral"],
};

function kindOf({ kind, before, after }: Row): [string, Tone] {
  if (kind === "not_comparable") return [before ? (after ? "Edited" : "Removed") : "Added", "neutral"];
  return kind === "fixed" ? ["Fixed", "good"] : kind === "broken" ? ["Broken", "bad"] : ["Unchanged", "neutral"];
}

function Tally({ id, row, side }: { id: string; row: Row; side: "before" | "after" }): ReactNode {
  const tally = row[side];
  if (!tally) return "–";
  return (
    <Link
      href={`/evals/${id}?scenario=${encodeURIComponent(row.name)}`}
      prefetch={false}
      title={`Its trials ${side}`}
      className="link"
    >
      {tally.passed} of {tally.trials}
    </Link>
  );
}

function Pane({ title, children }: { title: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className="flex min-h-0 min-w-0 flex-col max-lg:max-h-96 max-lg:border-b">
      {typeof title === "string" ? (
        <h3 className="shrink-0 border-b px-4 py-2 text-xs font-medium text-muted">{title}</h3>
      ) : (
        <div className="shrink-0 overflow-x-auto border-b px-2 py-1 whitespace-nowrap">{title}</div>
      )}
      {children}
    </div>
  );
}

const labelOf = ({ name, before, after }: Comparison["changes"][number]): string =>
  before === null ? `${name}, added` : after === null ? `${name}, removed` : name;

function ReleaseChanges({
  comparison: { before, after, instructions, changes },
}: {
  comparison: Comparison;
}): ReactNode {
  const [chosen, setChosen] = useState("");
  const parts = [
    ...(instructions.before === instructions.after ? [] : [{ name: "Instructions", ...instructions }]),
    ...changes,
  ];
  if (parts.length === 0)
    return (
      <p className="px-4 py-3 text-muted">
        {before.release_hash === after.release_hash
          ? "Both evaluated the same release."
          : "The releases differ, but not in their instructions, model, tools or skills."}
      </p>
    );
  const shown = parts.find(({ name }) => name === chosen) ?? parts[0]!;
  const choice = (
    <div className="flex items-center gap-2">
      <Select label="What differs" value={shown.name} onChange={({ target }) => setChosen(target.value)}>
        {parts.map((part) => (
          <option key={part.name} value={part.name}>
            {labelOf(part)}
          </option>
        ))}
      </Select>
      <span className="text-xs text-muted">{formatCount(parts.length, "change")} in all</span>
    </div>
  );
  return (
    <Pane title={parts.length === 1 ? labelOf(shown) : choice}>
      {shown.before || shown.after ? (
        <DiffView key={shown.name} before={shown.before ?? ""} after={shown.after ?? ""} />
      ) : (
        <p className="m-auto p-6 text-muted">It is empty.</p>
      )}
    </Pane>
  );
}

const formatMean = (mean: number | null): string => mean?.toFixed(1) ?? "–";

export function ComparisonView({ comparison }: { comparison: Comparison }): ReactNode {
  const { before, after, headline, claim, counts, scenarios, means, tool_calls } = comparison;
  const [word, tone] = CLAIMS[claim.change];
  const reported = [before, after].filter(({ trust }) => trust === "unverified-caller-reported");
  const change = (measure: Measure): string => {
    const [was, now] = [measure.of(means.before), measure.of(means.after)];
    const isRate = measure === measures.rate && was !== null && now !== null;
    return isRate ? `${formatSigned(100 * (now - was))} points` : formatChange(was, now);
  };
  return (
    <Scroll label="Comparison" className="flex flex-col">
      <div className="grid shrink-0 items-start gap-x-8 gap-y-3 border-b p-4 lg:grid-cols-2">
        <div className="flex flex-col gap-2">
          <h2 className="text-xl font-medium tabular-nums">{headline}</h2>
          <Notice tone={tone}>
            <strong className="font-medium">{word}</strong> {claim.statement}
          </Notice>
          {reported.length > 0 && (
            <Notice tone="warn">
              The results of {reported.map(versionOf).join(" and ")} are a caller’s word. Docket did not run them.
            </Notice>
          )}
          {before.target !== after.target && (
            <Notice tone="warn">The two ran on different targets, which may itself explain a change.</Notice>
          )}
          <p className="text-xs text-muted">
            The counts only describe. The claim comes from a permutation test, at 5% over the whole report.
          </p>
        </div>
        <FigureTable
          label={counts.not_comparable > 0 ? "Mean of the scenarios in both" : "Mean of the scenarios"}
          sides={[versionOf(before), versionOf(after)]}
          rows={[
            ...Object.values(measures).map((each): [string, string, string, string] => [
              each.name,
              each.format(each.of(means.before)),
              each.format(each.of(means.after)),
              change(each),
            ]),
            [
              "Tool calls per trial",
              formatMean(tool_calls.before),
              formatMean(tool_calls.after),
              formatChange(tool_calls.before, tool_calls.after),
            ],
          ]}
        />
      </div>
      {scenarios.length === 0 && (
        <p className="shrink-0 border-b px-4 py-3 text-muted">Every scenario passed at the same rate.</p>
      )}
      <div
        className={clsx(
          "grid flex-1 max-lg:content-start lg:min-h-60 lg:grid-rows-1",
          scenarios.length > 0 && "lg:grid-cols-2 lg:divide-x",
        )}
      >
        {scenarios.length > 0 && (
          <Pane title="Scenarios that differ">
            <VirtualList label="Scenarios that differ" count={scenarios.length} rowHeight={37}>
              {(index) => {
                const row = scenarios[index]!;
                const [label, kindTone] = kindOf(row);
                return (
                  <div className="flex h-9 items-center gap-2 border-b px-4">
                    <Badge tone={kindTone}>{label}</Badge>
                    <span className="truncate">{row.name}</span>
                    {row.claim && (
                      <Badge title={`It is ${row.claim} by more than chance explains`}>Beyond chance</Badge>
                    )}
                    <span className="ml-auto shrink-0 text-xs text-muted tabular-nums">
                      <Tally id={before.id} row={row} side="before" /> → <Tally id={after.id} row={row} side="after" />
                    </span>
                  </div>
                );
              }}
            </VirtualList>
          </Pane>
        )}
        <ReleaseChanges comparison={comparison} />
      </div>
    </Scroll>
  );
}
