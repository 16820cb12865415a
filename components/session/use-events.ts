import type { TimelineEvent } from "@/lib/contracts/sessions";
import { client } from "../api/client";
import { rememberFirstWindow, useWindows, type Windows } from "../api/use-windows";
import { FIRST_SCREEN } from "./first-screen";

export function rememberFirstEvents(id: string, events: TimelineEvent[]): void {
  rememberFirstWindow(["timeline", id], FIRST_SCREEN.events, events);
}

/** The events on screen, of a list of positions, or of the whole timeline. */
export function useEvents(
  id: string,
  positions: (number | undefined)[] | null,
  startAt: number,
): Windows<TimelineEvent> {
  // Where the chosen events lie far apart, a window around each would fetch mostly others.
  const isSparse = positions !== null && (positions.at(-1) ?? 0) - (positions[0] ?? 0) > 20 * positions.length;
  return useWindows(
    ["timeline", id],
    async (from, limit) => (await client.sessions.timeline.query({ id, from, limit })).data,
    startAt,
    // The first window need not wait for the list.
    { ...(positions?.length && { placeOf: (index) => positions[index] }), size: isSparse ? 4 : FIRST_SCREEN.events },
  );
}
