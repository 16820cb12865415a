import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Bot, LoaderCircle, MessagesSquare } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import type { Session, TimelineEvent } from "@/lib/contracts/sessions";
import { formatCount } from "@/lib/format";
import { client } from "../api/client";
import { EventRow } from "../session/event-row";
import { Markdown } from "../ui/markdown";
import { Empty, Pending } from "../ui/states";
import { usePreview } from "./use-follow";
import { useRun } from "./use-run";

const SHOWN = 100;

interface Snapshot {
  events: TimelineEvent[];
  receipts: number;
  isRunning: boolean;
}

/** The timeline holds only the start of a long message. */
function useWholeMessage({ id, erased_receipts }: Session, event: TimelineEvent): TimelineEvent {
  const { kind, clipped, position, seq } = event;
  const content = useQuery({
    queryKey: ["message", id, seq, erased_receipts],
    queryFn: async () => (await client.sessions.event.query({ id, position })).fields[0]?.content ?? null,
    enabled: clipped && (kind === "user" || kind === "assistant"),
    staleTime: "static",
    gcTime: 30_000,
  }).data;
  return content ? { ...event, preview: content.text, clipped: content.length > content.text.length } : event;
}

function Row({ session, event, ...row }: { session: Session } & Parameters<typeof EventRow>[0]): ReactNode {
  return <EventRow event={useWholeMessage(session, event)} {...row} />;
}

/** The reply that is being written, until the stored events hold it or the turn has ended without it. */
function Reply({ id, snapshot: { events, receipts, isRunning } }: { id: string; snapshot: Snapshot }): ReactNode {
  const preview = usePreview(id);
  const isWriting =
    preview !== undefined &&
    (isRunning || receipts < preview.after) &&
    !events.some(({ kind, seq }) => kind === "assistant" && seq > preview.after);
  if (!isWriting && !isRunning) return null;
  return (
    <div aria-busy className="flex gap-2.5 py-2.5 pr-4 pl-4">
      {isWriting ? <Bot className="mt-0.5 text-accent" /> : <LoaderCircle className="mt-0.5 animate-spin text-muted" />}
      <div className="min-w-0 flex-1">
        <p className={isWriting ? "font-medium" : "text-muted"}>{isWriting ? "Assistant" : "Working"}</p>
        {isWriting && <Markdown kind="message" text={preview.text} className="mt-1 max-w-3xl" />}
      </div>
    </div>
  );
}

/** Keeps a scrolling area at its end as it grows, unless the reader has scrolled up. */
function stayAtEnd(area: HTMLElement): () => void {
  let [follows, top] = [true, 0];
  const onScroll = (): void => {
    const isAtEnd = area.scrollHeight - area.scrollTop - area.clientHeight < 24;
    follows = isAtEnd || (follows && area.scrollTop >= top);
    top = area.scrollTop;
  };
  const observer = new ResizeObserver(() => follows && area.scrollTo({ top: area.scrollHeight }));
  for (const element of [area, area.firstElementChild!]) observer.observe(element);
  area.addEventListener("scroll", onScroll);
  return () => {
    observer.disconnect();
    area.removeEventListener("scroll", onScroll);
  };
}

interface ConversationProps {
  label: string;
  session: Session;
  current?: number | null;
  onOpen(event: TimelineEvent): void;
  /** Goes beside the heading of a person's message. */
  actionsOfTurn?(event: TimelineEvent): ReactNode;
}

/** The end of a session's timeline, with whole messages and the reply that is being written. */
export function Conversation({ label, session, current, onOpen, actionsOfTurn }: ConversationProps): ReactNode {
  const { id, status, totals } = session;
  const query = useQuery({
    queryKey: ["conversation", id, totals.receipts, status],
    queryFn: async (): Promise<Snapshot> => {
      const from = Math.max(0, session.events - SHOWN);
      const { data } = await client.sessions.timeline.query({ id, from, limit: SHOWN });
      return { events: data, receipts: totals.receipts, isRunning: status === "running" };
    },
    placeholderData: keepPreviousData,
    staleTime: "static",
    gcTime: 1000,
  });
  const calls = useRun(id).data?.calls;
  const snapshot = query.data;
  if (!snapshot) return <Pending queries={[query]} />;
  const earlier = snapshot.events[0]?.position;
  if (earlier === undefined) {
    return (
      <Empty icon={MessagesSquare} title="No messages yet">
        Send a message, or define an Outcome for the agent to work towards.
      </Empty>
    );
  }
  return (
    <section
      ref={stayAtEnd}
      aria-label={label}
      tabIndex={0}
      className="@container relative min-h-0 flex-1 overflow-y-auto"
    >
      <div className="py-1">
        {earlier > 0 && (
          <p className="p-3 text-center">
            <Link href={`/sessions/${id}?event=${earlier - 1}`} className="link">
              {formatCount(earlier, "earlier event")} in the timeline
            </Link>
          </p>
        )}
        {snapshot.events.map((event) => (
          <Row
            key={event.position}
            {...{ session, event }}
            pending={status === "terminated" ? undefined : calls}
            isCurrent={event.position === current}
            actions={event.kind === "user" && actionsOfTurn?.(event)}
            onOpen={() => onOpen(event)}
          />
        ))}
        <Reply id={id} snapshot={snapshot} />
      </div>
    </section>
  );
}
