import clsx from "clsx";
import { Bot, Dot, GitMerge, UserRound, Wrench, Zap, type LucideIcon } from "lucide-react";
import { useEffect, useState, type ReactNode } from "react";
import type { Step } from "@/lib/contracts/runs";
import type { Session } from "@/lib/contracts/sessions";
import { formatDuration } from "@/lib/format";
import type { Selection } from "../session/use-selection";
import { Badge, type Tone } from "../ui/badge";
import { Button } from "../ui/button";
import { Notice } from "../ui/notice";
import { Failure, Loading } from "../ui/states";
import { Time } from "../ui/time";
import { useStepping } from "../ui/use-stepping";
import { VirtualList } from "../ui/virtual-list";
import { useSteps } from "./use-steps";

const ICONS: Record<string, LucideIcon> = { assistant: Bot, tool: Wrench, human: UserRound, merge: GitMerge };
const STATES: Partial<Record<string, [string, Tone]>> = {
  open: ["Unfinished", "accent"],
  waiting: ["Waiting", "warn"],
  failed: ["Failed", "bad"],
  superseded: ["Superseded", "neutral"],
};
const ROWS_AHEAD = 20;

function badgeOf({ state, receipts }: Step): [string, Tone] | undefined {
  const progress = receipts.findLast(({ type }) => /^(human\.(requested|responded)|action\.started)$/.test(type));
  // Only an answer reopens a step whose question no runner has gone past.
  if (state === "open" && progress?.type === "human.requested") return ["Answered", "accent"];
  return state ? STATES[state] : undefined;
}

interface StepRowProps {
  step: Step;
  /** The open receipt, if it is one of this step's. */
  current: number | null;
  onOpen(seq: number): void;
}

function StepRow({ step, current, onOpen }: StepRowProps): ReactNode {
  const { name, kind, state, summary, ts, duration_ms, receipts } = step;
  const Icon = kind === null ? Dot : (ICONS[kind] ?? Zap);
  const [first, last] = [receipts[0]!.seq, receipts.at(-1)!.seq];
  const badge = badgeOf(step);
  return (
    <div className={clsx("border-l-2", current === null ? "border-transparent" : "border-accent bg-accent-soft")}>
      <button
        type="button"
        aria-current={current !== null}
        onClick={() => onOpen(first)}
        className={clsx(
          "flex h-9 w-full items-center gap-2.5 pr-4 pl-3.5 text-left focus-visible:-outline-offset-2",
          current === null && "hover:bg-subtle",
        )}
      >
        <Icon className={state === "failed" ? "text-bad" : kind ? "text-accent" : "text-muted"} />
        <span className={clsx("max-w-[50%] shrink-0 truncate", kind ? "font-medium" : "font-mono text-xs text-muted")}>
          {name}
        </span>
        {badge && <Badge tone={badge[1]}>{badge[0]}</Badge>}
        <span className={clsx("flex-1 truncate", state === "failed" ? "text-bad" : "text-muted")}>{summary}</span>
        <span className="flex shrink-0 gap-3 text-[11px] text-muted tabular-nums">
          <span className="@max-md:hidden">{duration_ms !== null && formatDuration(duration_ms)}</span>
          <span className="min-w-12 text-right">#{first === last ? first : `${first}–${last}`}</span>
          <Time at={ts} style="clock" className="@max-xl:hidden" />
        </span>
      </button>
      {current !== null && receipts.length > 1 && (
        <div role="group" aria-label={`Receipts of ${name}`} className="flex flex-wrap gap-1 pr-4 pb-2.5 pl-10">
          {receipts.map(({ seq, type }) => (
            <Button key={seq} aria-pressed={seq === current} onClick={() => onOpen(seq)} className="font-mono">
              <span className="text-muted">{seq}</span> {type}
            </Button>
          ))}
        </div>
      )}
    </div>
  );
}

/** A run with the receipts of each action in one row. */
export function Trace({ session, selection }: { session: Session; selection: Selection }): ReactNode {
  const { receipt } = selection;
  const { items, error, hasMore, loadMore, retry } = useSteps(session, receipt ?? 0);
  const steps = items ?? [];
  const found = receipt === null ? -1 : steps.findIndex(({ receipts }) => receipts.some(({ seq }) => seq === receipt));
  const current = found < 0 ? null : found;
  const step = useStepping("step", steps.length, current, (index) =>
    selection.showReceipt(steps[index]!.receipts[0]!.seq),
  );
  const [hasBeenLive, setBeenLive] = useState(false);
  if (session.status === "running" && !hasBeenLive) setBeenLive(true);
  const [lastShown, setLastShown] = useState(0);
  useEffect(() => {
    if (lastShown >= steps.length - ROWS_AHEAD) loadMore();
  });
  if (!items) return error ? <Failure error={error} onRetry={retry} /> : <Loading />;
  return (
    <>
      {error && (
        <Notice tone="bad" banner actions={<Button onClick={retry}>Try again</Button>}>
          {error.message}
        </Notice>
      )}
      <VirtualList
        label="Trace"
        count={steps.length}
        rowHeight={36}
        current={current}
        followsEnd={current === null && (!hasMore || hasBeenLive)}
        onStep={step}
        onRange={(_, last) => setLastShown(last)}
        className="@container"
      >
        {(index) => (
          <StepRow
            step={steps[index]!}
            current={index === current ? receipt : null}
            onOpen={(seq) => selection.showReceipt(seq)}
          />
        )}
      </VirtualList>
    </>
  );
}
