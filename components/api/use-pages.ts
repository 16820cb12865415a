import { keepPreviousData, useInfiniteQuery, type QueryKey } from "@tanstack/react-query";
import { useMemo } from "react";
import type { Page } from "@/lib/contracts/contract";
import { queryClient } from "./client";

export interface Pages<Item> {
  /** Undefined until the first page is here. */
  items: Item[] | undefined;
  error: Error | null;
  hasMore: boolean;
  loadMore(): void;
  retry(): void;
}

const pagesKey = (queryKey: QueryKey): QueryKey => ["pages", ...queryKey];

export function rememberFirstPage(queryKey: QueryKey, page: Page<unknown>): void {
  queryClient.setQueryData(pagesKey(queryKey), { pages: [page], pageParams: [undefined] });
}

/** A list that grows a page at a time. The key holds whatever `fetchPage` depends on. */
export function usePages<Item>(
  queryKey: QueryKey,
  fetchPage: (page: string | undefined) => Promise<Page<Item>>,
  refetchInterval: number | false = false,
): Pages<Item> {
  const query = useInfiniteQuery({
    queryKey: pagesKey(queryKey),
    queryFn: ({ pageParam }) => fetchPage(pageParam),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (last) => last.next_page,
    placeholderData: keepPreviousData,
    // Fetching again walks every loaded page, so a list that has been scrolled far holds still.
    refetchInterval: ({ state }) => (state.data?.pages.length === 1 ? refetchInterval : false),
  });
  return {
    items: useMemo(() => query.data?.pages.flatMap((page) => page.data), [query.data]),
    error: query.error,
    hasMore: query.hasNextPage,
    loadMore: () => void (query.hasNextPage && !query.isFetching && !query.isError && query.fetchNextPage()),
    retry: () => void (query.isFetchNextPageError ? query.fetchNextPage() : query.refetch()),
  };
}
