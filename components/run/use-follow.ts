import { useEffect, useEffectEvent, useState } from "react";
import type { Session } from "@/lib/contracts/sessions";
import { api, queryClient } from "../api/client";
import { createStore, useStore } from "../ui/store";

const REFRESH_MS = 150;
const STEADY_REFRESH_MS = 1000;
const LONGEST_PAUSE_MS = 2000;
const REOPEN_MS = 3000;

/** A reply as far as it has been written. */
export interface Preview {
  eventId: string;
  text: string;
  /** The offset that the next piece has, if none is missed. */
  next: number;
  /** The last receipt that was known when its latest piece came. */
  after: number;
}

interface Piece {
  event_id: string;
  offset: number;
  text: string;
}

const previews = createStore<Record<string, Preview | undefined>>({});

export const usePreview = (id: string): Preview | undefined => useStore(previews)[id];

function withPiece(known: Preview | undefined, { event_id, offset, text }: Piece, after: number): Preview {
  const before = offset > 0 && known?.eventId === event_id ? known : { text: "", next: 0 };
  // Pieces are not stored, so what was missed shows only once the reply is whole.
  const gap = offset === before.next ? "" : " … ";
  return { eventId: event_id, text: before.text + gap + text, next: offset + text.length, after };
}

const sleep = (milliseconds: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** Lets the page catch up, since the next round would cancel whatever is still on its way. */
async function pause(milliseconds: number): Promise<void> {
  const deadline = Date.now() + LONGEST_PAUSE_MS;
  await sleep(milliseconds);
  while (queryClient.isFetching() > 0 && Date.now() < deadline) await sleep(REFRESH_MS);
}

/** Fetches a session and its standing again, one round at a time, and less often while receipts keep coming. */
function refresher(id: string): () => Promise<void> {
  let [isBusy, isOwed] = [false, false];
  return async () => {
    isOwed = true;
    if (isBusy) return;
    isBusy = true;
    for (let round = 1; isOwed; await pause(Math.min(round++ * REFRESH_MS, STEADY_REFRESH_MS))) {
      isOwed = false;
      const keys = [api.sessions.get.queryKey({ id }), api.runs.get.queryKey({ id })];
      await Promise.all(keys.map((queryKey) => queryClient.invalidateQueries({ queryKey })));
    }
    isBusy = false;
  };
}

/** Keeps a run up to date while its tab is visible. Returns true while the connection is lost. */
export function useFollow({ id, totals }: Session): boolean {
  const [isLost, setLost] = useState(false);
  const receiptsShown = useEffectEvent(() => totals.receipts);
  useEffect(() => {
    const refresh = refresher(id);
    let seen = receiptsShown();
    let source: EventSource | undefined;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const show = (preview: Preview | undefined): void => previews.set({ ...previews.get(), [id]: preview });
    const close = (): void => {
      clearTimeout(timer);
      source?.close();
    };
    const open = (): void => {
      close();
      // A browser allows a server only six connections, across all of its tabs.
      if (document.hidden) return;
      source = new EventSource(`/v1/sessions/${id}/follow?after=${seen}`);
      source.addEventListener("open", () => setLost(false));
      source.addEventListener("changed", () => void refresh());
      source.addEventListener("receipt", ({ lastEventId }) => {
        seen = Number(lastEventId);
        void refresh();
      });
      source.addEventListener("preview", ({ data }) =>
        show(withPiece(previews.get()[id], JSON.parse(data as string) as Piece, seen)),
      );
      source.addEventListener("error", () => {
        setLost(true);
        // The browser reconnects by itself, unless it got an answer that is no stream, such as a proxy's 502.
        if (source?.readyState !== EventSource.CLOSED) return;
        timer = setTimeout(open, REOPEN_MS);
        // An ordinary request learns the reason, which may be that access has ended.
        void refresh();
      });
    };
    open();
    document.addEventListener("visibilitychange", open);
    return () => {
      document.removeEventListener("visibilitychange", open);
      close();
      show(undefined);
    };
  }, [id]);
  return isLost;
}
