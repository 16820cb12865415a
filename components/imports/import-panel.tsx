import { CircleAlert, CircleCheck, CircleDashed, LoaderCircle, TriangleAlert, X } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import type { ImportResult } from "@/lib/contracts/sessions";
import { formatCount } from "@/lib/format";
import { Button } from "../ui/button";
import { VirtualList } from "../ui/virtual-list";
import { importQueue, isUnfinished, type ImportState, type QueuedImport } from "./import-queue";

const SHOWN_SKIPS = 5;
const dismiss = (): void => importQueue.set([]);

function Stored({ result: { added, session_ids, skipped, skipped_count } }: { result: ImportResult }): ReactNode {
  const isOne = session_ids.length === 1;
  return (
    <>
      {added === 0 ? "Nothing new" : formatCount(added, "new record")}
      {isOne ? ". " : ` in ${formatCount(session_ids.length, "session")}.`}
      {isOne && (
        <Link
          href={`/sessions/${session_ids[0]}`}
          onClick={() => importQueue.get().length === 1 && dismiss()}
          className="link"
        >
          Open the session
        </Link>
      )}
      {skipped.slice(0, SHOWN_SKIPS).map(({ line, reason }, index) => (
        <div key={index} className="text-warn">
          Line {line}: {reason}
        </div>
      ))}
      {skipped_count > SHOWN_SKIPS && (
        <div className="text-warn">And {formatCount(skipped_count - SHOWN_SKIPS, "more line")}.</div>
      )}
    </>
  );
}

function describe(state: ImportState): [ReactNode, ReactNode] {
  switch (state.step) {
    case "waiting":
      return [<CircleDashed className="text-muted" />, "Waiting"];
    case "sending":
      return [
        <LoaderCircle className="animate-spin text-muted" />,
        state.share < 1 ? `Sending, ${Math.floor(100 * state.share)}%` : "Storing…",
      ];
    case "done":
      return [
        state.result.skipped_count > 0 ? (
          <TriangleAlert className="text-warn" />
        ) : (
          <CircleCheck className="text-good" />
        ),
        <Stored result={state.result} />,
      ];
    case "refused":
      return [<CircleAlert className="text-bad" />, <span className="text-bad">{state.message}</span>];
  }
}

/** What needs attention comes first. */
function urgency({ state }: QueuedImport): number {
  return state.step === "done" && state.result.skipped_count > 0
    ? 2
    : { sending: 0, refused: 1, done: 3, waiting: 4 }[state.step];
}

export function ImportPanel({ imports }: { imports: QueuedImport[] }): ReactNode {
  const left = imports.filter(isUnfinished).length;
  const done = imports.filter(({ state }) => state.step === "done").length;
  const rows = imports.toSorted((a, b) => urgency(a) - urgency(b));
  const files = formatCount(imports.length, "file");
  return (
    <aside
      aria-label="Imports"
      className="floating fixed right-2 bottom-15 z-40! flex max-h-[50dvh] w-96 max-w-[calc(100vw-1rem)] flex-col overflow-hidden md:right-5 md:bottom-5"
    >
      <div className="flex h-10 shrink-0 items-center justify-between border-b pr-1.5 pl-3">
        <span role="status" className="font-medium">
          {left > 0 ? `Importing ${imports.length - left + 1} of ${files}` : `Imported ${done} of ${files}`}
        </span>
        {left === 0 ? (
          <Button look="ghost" icon={X} hint="Dismiss" onClick={dismiss} />
        ) : (
          left > 1 && (
            <Button
              look="ghost"
              onClick={() => importQueue.set(imports.filter(({ state }) => state.step !== "waiting"))}
            >
              Skip the rest
            </Button>
          )
        )}
      </div>
      <VirtualList label="Files" count={rows.length} rowHeight={54}>
        {(index) => {
          const { file, state } = rows[index]!;
          const [icon, text] = describe(state);
          return (
            <div className="flex gap-2.5 px-3 py-2 [&>svg]:mt-0.5">
              {icon}
              <div className="min-w-0">
                <div className="truncate">{file.name}</div>
                <div className="text-xs wrap-anywhere text-muted">{text}</div>
              </div>
            </div>
          );
        }}
      </VirtualList>
    </aside>
  );
}
