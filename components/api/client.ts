import { MutationCache, QueryCache, QueryClient } from "@tanstack/react-query";
import { createTRPCClient, httpLink, isTRPCClientError } from "@trpc/client";
import { createTRPCOptionsProxy } from "@trpc/tanstack-react-query";
import type { ErrorCode } from "@/lib/errors";
import type { Router } from "@/server/api/trpc/router";
import { createStore } from "../ui/store";
import { outlastOutage } from "./outage";

export const UNREACHABLE = "Docket’s server cannot be reached. Check that it is running, then try again.";

/** The server's reason for refusing. Null if it gave none, as when it could not be reached. */
export function codeOf(error: unknown): ErrorCode | null {
  return (isTRPCClientError<Router>(error) && error.data?.docketCode) || null;
}

/** True from a request that is refused for want of a sign-in until the person signs in again. */
export const signInExpired = createStore(false);

function onError(error: unknown): void {
  if (codeOf(error) === "unauthenticated") signInExpired.set(true);
  // The server gave no reason, so it may be away.
  if (!codeOf(error)) void outlastOutage();
}

export const queryClient: QueryClient = new QueryClient({
  queryCache: new QueryCache({ onError }),
  // Any write may change any list. Only what is on screen is fetched again, and never what is `static`.
  mutationCache: new MutationCache({ onError, onSettled: () => void queryClient.invalidateQueries() }),
  defaultOptions: {
    // The server may well be on this machine, so being offline says nothing.
    queries: { networkMode: "always", staleTime: 1000, retry: (failures, error) => failures < 1 && !codeOf(error) },
    mutations: { networkMode: "always" },
  },
});

export const client = createTRPCClient<Router>({
  links: [
    httpLink({
      url: "/api/trpc",
      fetch: (url, init) =>
        fetch(url, init as RequestInit).catch((cause: unknown) => Promise.reject(new Error(UNREACHABLE, { cause }))),
    }),
  ],
});

export const api = createTRPCOptionsProxy<Router>({ client, queryClient });
