import { SearchX } from "lucide-react";
import { useMemo, type ReactNode } from "react";
import type { Session } from "@/lib/contracts/sessions";
import { useRun } from "../run/use-run";
import { Button } from "../ui/button";
import { Empty, Pending } from "../ui/states";
import type { EventFilter } from "./event-filters";
import { EventRow } from "./event-row";
import { OverviewStrip } from "./overview-strip";
import { useEvents } from "./use-events";
import { useNotes } from "./use-notes";
import type { Outline } from "./use-outline";
import type { Selection } from "./use-selection";
import { WindowedRows } from "./windowed-rows";

export interface EventListProps {
  session: Session;
  selection: Selection;
  filter: EventFilter;
  outline: Outline;
}

export function NoEventMatches({ filter }: { filter: EventFilter }): ReactNode {
  return (
    <Empty
      icon={SearchX}
      title="No event matches"
      actions={<Button onClick={() => filter.set(null)}>Clear the filters</Button>}
    />
  );
}

const SPAN_FORMATS = ["otlp", "docket"];

export function Timeline({ session, selection, filter, outline }: EventListProps): ReactNode {
  const { id, events, source } = session;
  const { looks } = outline;
  const { passes } = filter;
  const { event: chosen } = selection;
  // A whole transcript need not wait for its outline.
  const isWhole = !filter.isActive && (filter.spans || !SPAN_FORMATS.includes(source.format));
  const positions = useMemo(
    () =>
      isWhole ? null : [...(looks ?? []).keys()].filter((position) => position === chosen || passes(looks![position]!)),
    [isWhole, looks, passes, chosen],
  );
  const positionAt = (index: number): number | undefined => (positions ? positions[index] : index);
  const index = chosen === null ? -1 : (positions?.indexOf(chosen) ?? chosen);
  const windows = useEvents(id, positions, index);
  const notes = useNotes(id);
  const pending = useRun(session.run && session.status !== "terminated" ? id : undefined).data?.calls;
  const count = positions?.length ?? events;

  if (count === 0) return outline.isComplete ? <NoEventMatches filter={filter} /> : <Pending queries={[outline]} />;
  return (
    <>
      <OverviewStrip
        looks={looks}
        count={events}
        failures={session.failed_events}
        shown={windows.shown.map(positionAt)}
        current={chosen}
        onChoose={(position) => selection.showEvent(position)}
      />
      <WindowedRows
        key={`${filter.kind} ${filter.tool}`}
        label="Timeline"
        noun="event"
        count={count}
        rowHeight={52}
        windows={outline.error ? { ...windows, error: outline.error, retry: outline.refetch } : windows}
        current={index < 0 ? null : index}
        followsEnd={session.run !== null && chosen === null}
        goTo={(next) => selection.showEvent(positionAt(next)!)}
      >
        {(event) => (
          <EventRow
            event={event}
            pending={pending}
            notes={notes.filter(({ position }) => position === event.position)}
            isCurrent={event.position === chosen}
            onOpen={() => selection.showEvent(event.position)}
          />
        )}
      </WindowedRows>
    </>
  );
}
