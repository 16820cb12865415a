import clsx from "clsx";
import { ImageIcon } from "lucide-react";
import { lazy, Suspense, type ReactNode } from "react";
import type { Note } from "@/lib/contracts/notes";
import type { PendingCall } from "@/lib/contracts/runs";
import type { TimelineEvent } from "@/lib/contracts/sessions";
import { formatCompact, formatCount, formatDuration } from "@/lib/format";
import { Badge } from "../ui/badge";
import { patiently } from "../ui/on-demand";
import { Time } from "../ui/time";
import { isMessage, lookOf } from "./event-kinds";
import { NoteBadges } from "./note-badges";

// The parser is a tenth of the page's code, so a message is readable as plain text until it has come.
const Markdown = lazy(async () => ({ default: (await patiently(() => import("../ui/markdown"))).Markdown }));

function whyNoResult(name: string | null, pending: PendingCall[] | undefined): string {
  if (!pending) return "No result";
  const needs = new Set(pending.filter((call) => call.name === name).map((call) => call.needs));
  if (needs.size === 0) return "No result yet";
  // A row does not know its call's id, so two calls of one tool cannot be told apart.
  if (needs.size > 1) return "Waiting for an answer";
  return needs.has("confirmation") ? "Waiting for approval" : "Waiting for its result";
}

function Outcome({
  event: { name, result, failed, images },
  pending,
}: Pick<EventRowProps, "event" | "pending">): ReactNode {
  if (failed) return <p className="verbatim line-clamp-3 text-bad">{result?.preview || "Failed with no message"}</p>;
  return (
    <p className="truncate text-xs text-muted">
      {!result ? whyNoResult(name, pending) : result.preview || (images > 0 ? "An image" : "Empty result")}
    </p>
  );
}

function Message({ event: { kind, preview, clipped } }: { event: TimelineEvent }): ReactNode {
  const text = clipped ? `${preview}…` : preview;
  return (
    <div className={clsx("mt-1 max-w-3xl", kind === "user" && "rounded-lg border bg-subtle px-3 py-2")}>
      <Suspense fallback={<div className="markdown whitespace-pre-line">{text}</div>}>
        <Markdown kind="message" text={text} />
      </Suspense>
      {clipped && <p className="mt-1 text-xs text-accent">Open for the rest</p>}
    </div>
  );
}

interface EventRowProps {
  event: TimelineEvent;
  /** The calls that wait for a person, in a run that can still go on. */
  pending?: PendingCall[] | undefined;
  notes?: Note[];
  isCurrent?: boolean;
  actions?: ReactNode;
  onOpen(): void;
}

export function EventRow({ event, pending, notes = [], isCurrent = false, actions, onOpen }: EventRowProps): ReactNode {
  const { kind, failed, tokens, duration_ms } = event;
  const { icon: Icon, label } = lookOf(event);
  const hasBody = isMessage(event);
  const isFault = failed && kind !== "tool";
  // A run dates a call from when it began. One that was denied never did, and the denial below it has the time.
  const hasBegun = !event.refused || duration_ms !== 0;
  return (
    // The whole row takes a click, unless it follows a link or ends a selection. The button serves the keyboard.
    <div
      onClick={({ target }) =>
        !(target as Element).closest("a, button") && getSelection()?.isCollapsed !== false && onOpen()
      }
      className={clsx(
        "flex cursor-pointer gap-2.5 border-l-2 pr-4 pl-3.5",
        hasBody ? "py-2.5" : "py-1.5",
        isCurrent
          ? "border-accent bg-accent-soft"
          : failed
            ? "border-transparent bg-bad-soft"
            : "border-transparent hover:bg-subtle",
      )}
    >
      <Icon className={clsx("mt-0.5", failed ? "text-bad" : hasBody ? "text-accent" : "text-muted")} />
      <div className="min-w-0 flex-1">
        <div className="flex items-center gap-2">
          <button
            type="button"
            aria-current={isCurrent}
            onClick={onOpen}
            className={clsx(
              "max-w-[60%] shrink-0 truncate rounded-xs font-medium focus-visible:outline-offset-2",
              !hasBody && kind !== "tool" && !failed && "text-muted",
            )}
          >
            {label}
            {failed && <span className="sr-only"> failed</span>}
          </button>
          {actions}
          <NoteBadges notes={notes} />
          {event.refused && <Badge tone="warn">Denied</Badge>}
          {event.sidechain && <Badge>Subagent</Badge>}
          {event.images > 0 && <Badge icon={ImageIcon}>{formatCount(event.images, "image")}</Badge>}
          <span className={clsx("flex-1 truncate", kind === "tool" ? "font-mono text-xs" : "text-muted")}>
            {!hasBody && !isFault && event.preview}
          </span>
          <span className="flex shrink-0 gap-3 text-[11px] text-muted tabular-nums">
            {tokens && (
              <span className="@max-xl:hidden">
                {formatCompact(tokens.input_tokens)} in · {formatCompact(tokens.output_tokens)} out
              </span>
            )}
            {hasBegun && duration_ms !== null && formatDuration(duration_ms)}
            {hasBegun && (
              <Time at={event.at} style="clock" className={hasBody ? "@max-2xs:hidden" : "@max-lg:hidden"} />
            )}
          </span>
        </div>
        {hasBody && event.preview && <Message event={event} />}
        {kind === "tool" && <Outcome event={event} pending={pending} />}
        {isFault && <p className="verbatim text-bad">{event.preview}</p>}
      </div>
    </div>
  );
}
