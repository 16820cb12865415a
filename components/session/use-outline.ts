import { useInfiniteQuery, type QueryKey } from "@tanstack/react-query";
import { useEffect, useMemo } from "react";
import type { Outline as OutlinePage } from "@/lib/contracts/sessions";
import { client, queryClient } from "../api/client";
import { FIRST_SCREEN } from "./first-screen";

export type Look = OutlinePage["looks"][number];
export type Timing = OutlinePage["timings"][number];

export interface Outline {
  /** By position, as far as they have been fetched. Undefined before the first page. */
  looks: Look[] | undefined;
  timings: Timing[];
  isComplete: boolean;
  error: Error | null;
  refetch(): unknown;
}

const limitAt = (from: number): number => (from === 0 ? FIRST_SCREEN.outline : 10_000);

const outlineKey = (id: string, timed: boolean): QueryKey => ["outline", id, timed];

export function rememberFirstOutline(id: string, page: OutlinePage): void {
  queryClient.setQueryData(outlineKey(id, false), { pages: [page], pageParams: [0] });
}

/** The shape of a whole timeline, without its text. It arrives a page at a time. */
export function useOutline(id: string, timed = false): Outline {
  const { data, error, refetch, hasNextPage, isFetching, fetchNextPage } = useInfiniteQuery({
    queryKey: outlineKey(id, timed),
    queryFn: ({ pageParam: from, signal }) =>
      client.sessions.outline.query({ id, from, limit: limitAt(from), timed }, { signal }),
    initialPageParam: 0,
    getNextPageParam: ({ events }, _, from) => (events.length === limitAt(from) ? from + events.length : null),
    refetchOnWindowFocus: false,
    structuralSharing: false,
    gcTime: 30_000,
  });
  useEffect(() => {
    if (!hasNextPage || isFetching || error) return;
    // The rows on screen go first.
    const timer = setTimeout(() => void fetchNextPage(), data?.pages.length === 1 ? 150 : 0);
    return () => clearTimeout(timer);
  }, [data, hasNextPage, isFetching, error, fetchNextPage]);
  const whole = useMemo(
    () => ({
      looks: data?.pages.flatMap(({ looks, events }) => events.map((index) => looks[index]!)),
      timings: data?.pages.flatMap(({ timings }) => timings) ?? [],
    }),
    [data],
  );
  return { ...whole, isComplete: data !== undefined && !hasNextPage, error, refetch };
}
