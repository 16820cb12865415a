import { keepPreviousData, skipToken, useQuery, type UseQueryResult } from "@tanstack/react-query";
import type { Agent } from "@/lib/contracts/agents";
import { withLineFeeds } from "@/lib/text/characters";
import { api, queryClient } from "../api/client";

/** Versions never change, so each is fetched once. The one before stays on screen while the next loads. */
export function useVersion(id: string, version: number | undefined): UseQueryResult<Agent, { message: string }> {
  const input = version === undefined ? skipToken : { id, version };
  return useQuery(api.agents.get.queryOptions(input, { staleTime: "static", placeholderData: keepPreviousData }));
}

/** Shows a version that is at hand, such as one just saved, without asking the server for it. */
export function rememberVersion(agent: Agent): void {
  const { id, version } = agent;
  queryClient.setQueryData(api.agents.get.queryKey({ id, version }), agent);
  queryClient.setQueryData(api.agents.head.queryKey({ id }), (head) => (head && head.version > version ? head : agent));
}

/** The instructions as the editor holds them. */
export function textOf(agent: Agent): string {
  return withLineFeeds(agent.system ?? "");
}
