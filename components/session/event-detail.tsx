import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { TimelineEvent } from "@/lib/contracts/sessions";
import { formatDuration } from "@/lib/format";
import { api } from "../api/client";
import { Badge } from "../ui/badge";
import { Properties } from "../ui/page";
import { Pending } from "../ui/states";
import { Time } from "../ui/time";
import { LazyEventContent } from "./content/lazy";
import { DetailPane } from "./detail-pane";
import { lookOf } from "./event-kinds";
import { EventActions, NoteList } from "./event-notes";
import { tokenRows } from "./token-rows";
import { useNotes } from "./use-notes";
import type { Selection } from "./use-selection";

function Facts({ event, selection }: { event: TimelineEvent; selection: Selection }): ReactNode {
  return (
    <Properties
      rows={{
        Time: <Time at={event.at} style="full" />,
        Duration: event.duration_ms !== null && formatDuration(event.duration_ms),
        ...(event.tokens && tokenRows(event.tokens)),
        Receipts: [...new Set([event.seq, event.result?.seq ?? event.seq])].map((seq) => (
          <button
            key={seq}
            type="button"
            aria-label={`Show receipt ${seq}`}
            onClick={() => selection.showReceipt(seq)}
            className="link mr-3 min-w-6 text-left"
          >
            #{seq}
          </button>
        )),
      }}
    />
  );
}

export function EventDetail({
  id,
  position,
  selection,
}: {
  id: string;
  position: number;
  selection: Selection;
}): ReactNode {
  const query = useQuery(api.sessions.event.queryOptions({ id, position }, { gcTime: 30_000 }));
  const event = query.data?.event;
  const notes = useNotes(id).filter((note) => note.position === position);
  return (
    <DetailPane
      key={position}
      title={event ? lookOf(event).label : "Event"}
      badge={event?.refused ? <Badge tone="warn">Denied</Badge> : event?.failed && <Badge tone="bad">Failed</Badge>}
      actions={event && <EventActions {...{ id, event, notes }} />}
      onClose={() => selection.showEvent(null)}
    >
      {query.data ? (
        <>
          <NoteList notes={notes} />
          <Facts event={query.data.event} selection={selection} />
          <LazyEventContent id={id} detail={query.data} />
        </>
      ) : (
        <Pending queries={[query]} />
      )}
    </DetailPane>
  );
}
