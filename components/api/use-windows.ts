import { useQueries, type QueryKey } from "@tanstack/react-query";
import { useState } from "react";
import { queryClient } from "./client";

export interface Windows<Row> {
  rowAt(index: number): Row | undefined;
  /** Stays true once the row has been scrolled away from. */
  isLoaded(index: number): boolean;
  /** The first and last rows on screen, which `show` names. */
  shown: [number, number];
  show(first: number, last: number): void;
  error: Error | null;
  retry(): void;
}

interface Choice {
  /** For a list that shows only some rows of its source, or in another order: where each is in the source. */
  placeOf?(index: number): number | undefined;
  size?: number;
}

const windowKey = (queryKey: QueryKey, size: number, window: number): QueryKey => ["window", ...queryKey, size, window];

export function rememberFirstWindow(queryKey: QueryKey, size: number, rows: unknown[]): void {
  queryClient.setQueryData(windowKey(queryKey, size, 0), rows);
}

/** Random access to a long list of known length. Only the windows on screen are fetched. */
export function useWindows<Row>(
  queryKey: QueryKey,
  fetchRows: (from: number, limit: number) => Promise<Row[]>,
  startAt: number,
  { placeOf = (index) => index, size = 100 }: Choice = {},
): Windows<Row> {
  const windowOf = (index: number): number => Math.floor((placeOf(index) ?? NaN) / size);
  const keyOf = (window: number): QueryKey => windowKey(queryKey, size, window);
  const [first, setFirst] = useState(Math.max(0, startAt));
  const [last, setLast] = useState(first);
  const windows = [...new Set(Array.from({ length: last - first + 1 }, (_, n) => windowOf(first + n)))].filter(
    Number.isFinite,
  );
  const queries = useQueries({
    queries: windows.map((window) => ({
      queryKey: keyOf(window),
      queryFn: () => fetchRows(window * size, size),
      gcTime: 30_000,
    })),
  });
  const rows = queries.map(({ data }) => data);
  const failed = queries.find((query) => query.error && !query.data);
  return {
    rowAt: (index) => rows[windows.indexOf(windowOf(index))]?.[placeOf(index)! % size],
    isLoaded: (index) => queryClient.getQueryData(keyOf(windowOf(index))) !== undefined,
    shown: [first, last],
    show(from, to) {
      setFirst(from);
      setLast(to);
    },
    error: failed?.error ?? null,
    retry: () => void failed?.refetch(),
  };
}
