import { useMutation } from "@tanstack/react-query";
import { Columns2, GitFork, Play, RefreshCw, WifiOff } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { toast } from "sonner";
import type { Run } from "@/lib/contracts/runs";
import type { Session } from "@/lib/contracts/sessions";
import { api } from "../api/client";
import type { Selection } from "../session/use-selection";
import { Badge } from "../ui/badge";
import { Button, buttonClass } from "../ui/button";
import { Notice } from "../ui/notice";
import { PinnedVersion } from "./pinned-version";
import { StateBadge } from "./state-badge";
import { useFollow } from "./use-follow";
import { compareHref, useInputRefusal, useRun } from "./use-run";
import { Waiting } from "./waiting";

function Continue({ session, run: { state } }: { session: Session; run: Run }): ReactNode {
  const resume = useMutation(api.runs.resume.mutationOptions({ onError: ({ message }) => toast.error(message) }));
  const blocked = useInputRefusal(session);
  if (state !== "paused" && state !== "blocked") return null;
  return (
    <Button
      look={state === "paused" ? "primary" : "plain"}
      icon={state === "paused" ? Play : RefreshCw}
      blocked={blocked}
      busy={resume.isPending}
      onClick={() => resume.mutate({ id: session.id })}
    >
      {state === "paused" ? "Continue the fork" : "Look again"}
    </Button>
  );
}

const lineClass = "flex min-h-10 shrink-0 flex-wrap items-center gap-x-2 gap-y-1 border-b py-1.5 pr-3 pl-4";

function ForkOrigin({ run: { session_id, fork }, selection }: { run: Run; selection: Selection }): ReactNode {
  if (!fork) return null;
  const left = fork.left_recording_at;
  return (
    <div className={lineClass}>
      <GitFork className="text-muted" />
      <p className="min-w-0 flex-1 basis-48">
        Forked from{" "}
        <Link href={`/sessions/${fork.session_id}${fork.at ? `?view=trace&receipt=${fork.at}` : ""}`} className="link">
          its parent
        </Link>{" "}
        after receipt {fork.at}.{" "}
        {left !== null && (
          <>
            It left the recording at{" "}
            <button type="button" className="link" onClick={() => selection.showReceipt(left, "trace")}>
              receipt {left}
            </button>
            , with a call that the parent never made.
          </>
        )}
      </p>
      <Link href={compareHref(fork.session_id, session_id, fork.at)} className={buttonClass()}>
        <Columns2 />
        Compare with its parent
      </Link>
    </div>
  );
}

/** What a run is doing and what it waits for, above every view of it. */
export function RunBar({ session, selection }: { session: Session; selection: Selection }): ReactNode {
  const isLost = useFollow(session);
  const { data: run, error, refetch } = useRun(session.id);
  if (!run && error) {
    return (
      <Notice tone="bad" banner actions={<Button onClick={() => void refetch()}>Try again</Button>}>
        {error.message}
      </Notice>
    );
  }
  if (!run) return <div className={lineClass} />;
  return (
    <>
      <div className={lineClass}>
        <p role="status" aria-label="State of the run" className="flex min-w-0 flex-1 basis-72 items-start gap-2">
          <StateBadge session={session} run={run} />
          <span className="min-w-0 wrap-anywhere">{run.explanation}</span>
        </p>
        {isLost && (
          <Badge tone="warn" icon={WifiOff}>
            Reconnecting
          </Badge>
        )}
        <PinnedVersion session={session} />
        <Continue session={session} run={run} />
      </div>
      {run.answer && (
        <section aria-label="Answer" className={lineClass}>
          <p className="line-clamp-3 wrap-anywhere">
            <span className="mr-2 text-muted">Answer</span>
            {run.answer}
          </p>
        </section>
      )}
      <ForkOrigin run={run} selection={selection} />
      <Waiting session={session} run={run} />
    </>
  );
}
