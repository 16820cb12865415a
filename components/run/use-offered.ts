import { useQuery } from "@tanstack/react-query";
import { EXAMPLE } from "@/lib/example";
import { TARGET_PREFIX } from "@/lib/harness-ids";
import { api } from "../api/client";

interface Offered {
  agents: string[];
  /** The names of command targets. */
  targets: string[];
  /** Whether work for a harness would wait for someone to start a runner. */
  lacksRunner(harness: string): boolean;
}

/** What the live runners offer. One that starts meanwhile appears by itself. */
export function useOffered(): Offered {
  const runners = useQuery(api.runners.list.queryOptions({}, { refetchInterval: 2000 })).data?.data;
  const ids = [...new Set(runners?.flatMap(({ alive, offers }) => (alive ? offers.agents.map(({ id }) => id) : [])))];
  return {
    agents: ids.filter((id) => !id.startsWith(TARGET_PREFIX)),
    targets: ids.flatMap((id) => (id.startsWith(TARGET_PREFIX) ? id.slice(TARGET_PREFIX.length) : [])),
    // The server starts the example's runner when there is work for it.
    lacksRunner: (harness) => runners !== undefined && !["model", EXAMPLE.harness, ...ids].includes(harness),
  };
}
